import { localName } from '../cycle/local-judge.ts';
import { startOf } from '../cycle/start.ts';
import { defaultBranch } from '../git/history.ts';
import type { Repository } from '../git/repository.ts';
import { remoteHead, type NewCommits, commitsNotIn } from '../git/upstream.ts';

export interface Push {
  /** The ref on the remote, in short. */
  name: string;
  head: string;
  /** Commits whose history is not new. */
  from: string[];
  /** The commit that gives the policy. */
  base: string | null;
  toDefault: boolean;
}

/** What is known here of the remote's default branch. */
interface Target {
  name: string | undefined;
  /** Its tip when it was last fetched. */
  fetched: string | undefined;
  /** That, or else the tip of the local default branch. */
  tip: string | undefined;
}

/** The refs that bring new commits, from the lines that git gives pre-push. `remote` is a name or a URL. */
export async function pushesOf(repository: Repository, remote: string, input: string): Promise<Push[]> {
  const target = await targetOn(repository, remote);
  const byHead = new Map<string, Push>();
  for (const line of input.split('\n').filter(Boolean)) {
    const push = await readPush(repository, target, line);
    // Where one commit goes to several refs, the default branch asks the most of it.
    if (push && !byHead.get(push.head)?.toDefault) byHead.set(push.head, push);
  }
  return [...byHead.values()];
}

async function targetOn(repository: Repository, remote: string): Promise<Target> {
  const local = await defaultBranch(repository);
  const name = (await remoteHead(repository, remote)) ?? (local && localName(local));
  const fetched = name === undefined ? undefined : await repository.findCommit(`refs/remotes/${remote}/${name}`);
  const tip = fetched ?? (local === undefined ? undefined : await repository.findCommit(local));
  return { name, fetched, tip };
}

async function readPush(repository: Repository, target: Target, line: string): Promise<Push | undefined> {
  // The local ref comes first, and may be an expression with spaces in it.
  const [id = '', ref = '', theirId = ''] = line.trim().split(' ').slice(-3);
  // A deletion names no commit, nor does a tag of a file. Notes are commits, but not of the project.
  const head = ref.startsWith('refs/notes/') ? undefined : await repository.findCommit(id);
  if (head === undefined) return undefined;

  const theirs = await repository.findCommit(theirId);
  const toDefault = target.name !== undefined && ref === `refs/heads/${target.name}`;
  const { size, from } = await newCommits(repository, target, { head, theirs, toDefault });
  if (size === 0) return undefined;
  const defaultTip = toDefault ? (theirs ?? target.fetched) : target.tip;
  return { name: ref.replace(/^refs\/(heads|tags)\//, ''), head, from, base: defaultTip ?? from[0] ?? null, toDefault };
}

async function newCommits(
  repository: Repository,
  target: Target,
  { head, theirs, toDefault }: { head: string; theirs: string | undefined; toDefault: boolean },
): Promise<NewCommits> {
  // Work in progress on the remote's other branches was let through, so it is new to the default branch.
  const published = toDefault ? `--remotes=*/${target.name}` : '--remotes';
  const unpublished = await commitsNotIn(repository, head, [published, ...(theirs ? [theirs] : [])]);
  if (unpublished.size === 0 || unpublished.from.length > 0) return unpublished;

  // The remote has none of this history, so only what is known here can say where the new work begins.
  const defaultTip = target.tip && !toDefault ? [target.tip] : [];
  return commitsNotIn(repository, head, [...(startOf(repository) ?? []), ...defaultTip]);
}
