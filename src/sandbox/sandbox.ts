import { type Confinement, UNCONFINED } from '../system/process.ts';

/** Absolute files and folders. One that does not exist when a process starts is left out. */
export interface Access {
  readonly read?: readonly string[];
  readonly write?: readonly string[];
  /** Folders that each process finds empty and may write to. What the user has there stays hidden. */
  readonly empty?: readonly string[];
}

/**
 * What a branch's code may see and write. The system's own folders and the toolchains on `PATH` can always be read.
 * A checkout's sandbox can also write to the checkout, its temp folders and the branch's build cache.
 * The user's home and working tree cannot be opened as a whole, except by the policy: name the folders inside them.
 */
export interface Sandbox extends Confinement {
  /** Opens paths to every process that starts in this sandbox from now on: linked dependencies, a toolchain. */
  allow(access: Access): void;
  /** A wider sandbox, for one process. This one stays as it is. */
  with(access: Access): Sandbox;
  /**
   * A sandbox for an install that other branches will use. It has the toolchains and `access`, but not the checkout or
   * the build cache, so the result depends only on the files that were put in its folder.
   */
  forInstall(access: Access): Sandbox;
  /**
   * A sandbox, for one process, that shows `checkout` at `FIXED_PLACE` too, and starts the process there. It is for
   * tools that cache by path. Where the system cannot do that, the process starts in the checkout itself.
   */
  atFixedPlace(checkout: string): Sandbox;
  canRead(path: string): boolean;
  /** A program's error, followed by a note on each path in it that the sandbox denies. */
  explain(error: string): string;
}

/** See `Sandbox.atFixedPlace`. Each confined process has a `/tmp` of its own, so any number can use it at once. */
export const FIXED_PLACE = '/tmp/tdd-checkout/repo';

/** Runs everything as it is. */
export const NO_SANDBOX: Sandbox = {
  ...UNCONFINED,
  allow() {},
  with: () => NO_SANDBOX,
  forInstall: () => NO_SANDBOX,
  atFixedPlace: () => NO_SANDBOX,
  canRead: () => true,
  explain: (error) => error,
};
