import type { Exit, Invocation } from '../system/process.ts';
import type { Backend } from './backend.ts';
import { denialsIn, mentionsDenial } from './denials.ts';
import { followLinks } from './links.ts';
import { type Access, FIXED_PLACE, type Sandbox } from './sandbox.ts';
import { type Boundary, isShown, modeAt, type View, viewOf } from './view.ts';

export interface Setup {
  readonly backend: Backend;
  /** The absolute path of the backend's program. */
  readonly program: string;
  readonly boundary: Boundary;
  /** What every process gets: the system and the toolchains. */
  readonly basics: Access;
}

/** A sandbox that does confine. */
export class Confined implements Sandbox {
  private readonly setup: Setup;
  private readonly parent: Confined | undefined;
  /** By their JSON, since a runner may allow the same for every tree. */
  private readonly allowed = new Map<string, Access>();
  private fixed: string | undefined;

  constructor(setup: Setup, parent?: Confined) {
    this.setup = setup;
    this.parent = parent;
  }

  allow(access: Access): void {
    this.allowed.set(JSON.stringify(access), access);
  }

  with(access: Access): Sandbox {
    const wider = new Confined(this.setup, this);
    wider.allow(access);
    return wider;
  }

  forInstall(access: Access): Sandbox {
    return new Confined(this.setup).with(access);
  }

  atFixedPlace(checkout: string): Sandbox {
    const moved = new Confined(this.setup, this);
    moved.fixed = checkout;
    return moved;
  }

  wrap(invocation: Invocation): Invocation {
    const { backend, program } = this.setup;
    const view = this.view();
    // An install has no checkout, and so no `HOME` or temp folder of its own, but it must be able to write to both.
    const lacking = [invocation.env['HOME'], invocation.env['TMPDIR']].flatMap((folder) =>
      folder?.startsWith('/') && !this.shows(view, folder) ? folder : [],
    );
    return backend.wrap(program, invocation, lacking.length === 0 ? view : this.view({ empty: lacking }));
  }

  readExit(exit: Exit): Exit {
    return this.setup.backend.readExit(exit);
  }

  askToStop(pid: number): void {
    this.setup.backend.askToStop(pid);
  }

  canRead(path: string): boolean {
    return this.shows(this.view(), path);
  }

  explain(error: string): string {
    if (!mentionsDenial(error)) return error;
    const notes = denialsIn(error, this.view()).filter((note) => !error.includes(note));
    return notes.length === 0 ? error : [error.trimEnd(), ...notes].join('\n');
  }

  private shows({ mounts }: View, path: string): boolean {
    return isShown(modeAt(mounts, followLinks(path)?.path ?? path));
  }

  private view(more: Access = {}): View {
    const view = viewOf(this.setup.boundary, [this.setup.basics, ...this.accesses(), more]);
    // The policy may have opened the real `/tmp`, where nothing of ours may be left.
    return modeAt(view.mounts, FIXED_PLACE) === 'empty' ? { ...view, fixed: this.fixed } : view;
  }

  private accesses(): Access[] {
    return [...(this.parent?.accesses() ?? []), ...this.allowed.values()];
  }
}
