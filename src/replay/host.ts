import path from 'node:path';
import type { Policy } from '../config/schema.ts';
import type { Repository } from '../git/repository.ts';
import { taggedVersion } from '../git/timeline.ts';
import type { Tree } from '../git/tree.ts';
import { buildCacheOf, storeFolder } from '../runners/store.ts';
import { storeLimit, trimWhenDue } from '../runners/store-limit.ts';
import type { Host } from '../runners/types.ts';
import { findSandbox } from '../sandbox/availability.ts';
import { objectFolders } from '../sandbox/boundary.ts';
import { branchAt } from '../sandbox/branch.ts';
import { openSandbox, TURNED_OFF } from '../sandbox/open.ts';
import { isCi } from '../system/ci.ts';
import { testEnv } from './environment.ts';

export interface HostOptions {
  /** The commit that git gives as `HEAD` in a checkout. */
  head: string | null;
  /** See `Host.base`. Without it, the head is the user's own, and is trusted as a base is. */
  base?: Tree;
  /** Where results are kept between processes, if anywhere. */
  cacheDir: string | undefined;
  /** False runs everything unconfined. */
  sandbox?: boolean | undefined;
  /** The work is the user's own, as in a hook, whichever branch is checked out. */
  ownWork?: boolean | undefined;
  note(message: string): void;
}

export interface OpenedHost {
  readonly host: Host;
  /** Keeps the store within its limit. Call it once the runners have stopped. */
  close(): void;
  /** Why nothing is confined, where that is so. */
  readonly unconfined: string | undefined;
  /**
   * The branch, where it is not the user's own. Its code may have meddled with any run of its audit, the base's
   * included, so those results must serve no other branch.
   */
  readonly foreignBranch: string | undefined;
}

/** The machine as the runners see it, with the sandbox and the build cache for the branch at `options.head`. */
export async function openHost(repository: Repository, policy: Policy, options: HostOptions): Promise<OpenedHost> {
  const [branch, found] = await Promise.all([
    branchAt(repository, options.head),
    options.sandbox === false ? undefined : findSandbox(),
  ]);
  const isOwn = options.ownWork === true || branch.isCheckedOut || isCi();
  const [store, limit] = [storeFolder(), storeLimit()];
  const places = { repository, store, cacheDir: options.cacheDir };
  const { sandbox, unconfined } = found ? openSandbox(found, places, policy, isOwn) : TURNED_OFF;
  const head = await repository.treeOf(options.head);
  let tagged: Promise<string | undefined> | undefined;
  const host: Host = {
    userRoot: repository.root,
    base: options.base ?? head,
    head,
    store,
    buildCache: buildCacheOf(repository.commonDir, branch.name),
    sandbox: sandbox.with({ read: objectFolders(path.join(repository.commonDir, 'objects')) }),
    env: testEnv(policy),
    timeouts: policy.timeouts,
    hasPrepare: policy.prepare !== undefined,
    app: policy.app,
    taggedVersion: () => (tagged ??= taggedVersion(repository, options.head)),
    note: options.note,
  };
  const close = (): void => trimWhenDue(store, limit);
  return { host, close, unconfined, foreignBranch: isOwn ? undefined : branch.name };
}
