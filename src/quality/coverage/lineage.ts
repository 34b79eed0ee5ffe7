import type { CommitFacts } from '../../trail/facts.ts';
import { type FunctionChange, functionChanges, functionsIn, type SourceFunction } from '../../history/functions.ts';
import { unique } from '../../system/collections.ts';

export interface Version extends FunctionChange {
  readonly commit: CommitFacts;
}

/** A function at the head, and the commits that added or changed it, the latest first. */
export interface Lineage {
  readonly fn: SourceFunction;
  readonly versions: readonly [Version, ...Version[]];
}

/** The functions at the head that the range added or changed, followed back through moves and renames. */
export async function lineagesOf(commits: readonly CommitFacts[], head: CommitFacts): Promise<Lineage[]> {
  const history = await Promise.all(
    commits.toReversed().map(async (commit) => {
      const changes = await functionChanges(commit.edits);
      return new Map(changes.map((change) => [change.after.key, { ...change, commit }]));
    }),
  );
  const files = unique(history.flatMap((versions) => [...versions.values()].map(({ after }) => after.file)));
  const functions = (await Promise.all(files.map((file) => functionsIn(head.tree, file)))).flat();
  return functions.flatMap((fn) => {
    const [latest, ...earlier] = follow(fn, history).filter(({ changed }) => changed);
    return latest ? [{ fn, versions: [latest, ...earlier] }] : [];
  });
}

function follow(fn: SourceFunction, history: readonly ReadonlyMap<string, Version>[]): Version[] {
  const versions: Version[] = [];
  let key = fn.key;
  for (const commit of history) {
    const version = commit.get(key);
    if (!version) continue;
    versions.push(version);
    if (!version.before) break;
    key = version.before.key;
  }
  return versions;
}
