import { createTwoFilesPatch, diffLines } from 'diff';
import type { Tree } from '../git/tree.ts';
import type { Kind } from '../history/kinds.ts';
import { filterAsync } from '../system/promises.ts';
import type { Repo, Run } from './run.ts';
import type { Step } from './state.ts';

/** A step that adds and removes no more lines of source than this is small. */
const SMALL_STEP_LINES = 40;

/** The files of one kind that differ between two trees. */
export function changedFiles({ judge }: Repo, before: Tree, after: Tree, kind: Kind): Promise<string[]> {
  return filterAsync(
    before.changedPaths(after),
    async (file) => (await judge.kinds.ofChange(before, after, file)) === kind,
  );
}

export async function isSmall(run: Run, step: Step): Promise<boolean> {
  const [before, after] = await Promise.all([run.startTreeOf(step), run.treeOf(step)]);
  let lines = 0;
  for (const file of await changedFiles(run.repoOf(step), before, after, 'source')) {
    const parts = diffLines(...(await textsOf(before, after, file)));
    for (const part of parts) lines += part.added || part.removed ? part.count : 0;
  }
  return lines <= SMALL_STEP_LINES;
}

/** A unified diff of two trees, which need not be committed. */
export async function patchBetween(before: Tree, after: Tree): Promise<string> {
  const patches = before.changesTo(after).map(async ({ path }) => {
    const [earlier, later] = await textsOf(before, after, path);
    if (`${earlier}${later}`.includes('\0')) return `The binary file ${path} differs.\n`;
    const patch = createTwoFilesPatch(`a/${path}`, `b/${path}`, earlier, later, undefined, undefined, { context: 3 });
    return patch.slice(patch.indexOf('--- '));
  });
  return (await Promise.all(patches)).join('');
}

/** Both versions of a file. One that is absent is empty. */
export async function textsOf(before: Tree, after: Tree, file: string): Promise<[string, string]> {
  return [(await before.text(file)) ?? '', (await after.text(file)) ?? ''];
}
