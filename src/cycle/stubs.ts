import type { Judge } from '../audit/judge.ts';
import type { Position } from '../git/commit-change.ts';
import { listCommits } from '../git/history.ts';
import { applyChange, mergeFile } from '../git/merge.ts';
import { loadRevisions, type Revision } from '../history/revision.ts';
import { isCode } from '../model/paths.ts';

/**
 * The content of a file in which a kept change conflicts with the head, with the change in place of the reds' stubs.
 * Undefined where it also conflicts with other work, which must not be undone.
 */
export async function overStubs(
  judge: Judge,
  head: Position,
  kept: Revision,
  file: string,
): Promise<Buffer | undefined> {
  const { repository } = judge;
  const before = kept.parents[0].tree;
  const [ours, base, theirs] = await Promise.all([head.tree, before, kept.tree].map((tree) => tree.bytes(file)));
  if (!isCode(file) || !ours || !theirs) return undefined;

  let withoutStubs = head.tree;
  for (const red of await redsThatChanged(judge, head, kept, file)) {
    const beforeRed = red.tree.withFrom(red.parents[0].tree, [file]);
    const undone = await applyChange(repository, red.tree, beforeRed, withoutStubs);
    if (!undone) return undefined;
    withoutStubs = undone;
  }
  const onlyStubsConflict = await applyChange(repository, before, before.withFrom(kept.tree, [file]), withoutStubs);
  return onlyStubsConflict && mergeFile(repository, [ours, base ?? Buffer.alloc(0), theirs], ['--theirs']);
}

/** The latest first, back to the rollback. The judge decides what is a red, since a subject may not say. */
async function redsThatChanged(judge: Judge, head: Position, kept: Revision, file: string): Promise<Revision[]> {
  const commits = await listCommits(judge.repository, ['--no-merges', head.sha, '--not', kept.sha]);
  const original = kept.parents[0].tree.entry(file)?.oid;
  const reds: Revision[] = [];
  for (const commit of (await loadRevisions(judge.repository, commits)).toReversed()) {
    const { tree, parents, message } = commit;
    const [parent] = parents;
    const version = tree.entry(file)?.oid;
    if (version === parent.tree.entry(file)?.oid) continue;
    if (version === original || parent.sha === null) break;
    const { report } = await judge.pending({ tree: tree.id, parents: [parent.sha], message });
    if (report.commits[0]?.phase === 'red') reds.push(commit);
  }
  return reds;
}
