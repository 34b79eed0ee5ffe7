import type { Tree } from '../git/tree.ts';
import { type Filling, withFaults } from '../syntax/faults.ts';
import { nodeAround } from '../syntax/kit/walk.ts';
import { applyEdits } from '../syntax/spans.ts';
import { withTraps } from '../syntax/traps.ts';
import type { Check, Span } from '../syntax/types.ts';
import { groupBy } from '../system/collections.ts';
import type { SourceFunction } from '../history/functions.ts';

/** The new text of each file in which `functions` are stubbed. Undefined where one of them cannot be. */
export async function stubbedFiles(
  tree: Tree,
  functions: readonly SourceFunction[],
  filling: Filling,
  asked: readonly Check[],
): Promise<[path: string, text: string][] | undefined> {
  const files: [string, string][] = [];
  for (const [path, group] of groupBy(functions, ({ file }) => file)) {
    const text = (await tree.text(path)) ?? '';
    const stubbed = await withFaults(path, text, (root, faults) => {
      const edits = group.map((fn) => faults.stub(nodeAround(root, fn.span), { path, fn, filling, asked }));
      if (!edits.every((some) => some !== undefined)) return undefined;
      const faulty = applyEdits(text, edits.flat());
      return faults.lenient?.(faulty, path) ?? faulty;
    });
    if (stubbed === undefined) return undefined;
    files.push([path, stubbed]);
  }
  return files;
}

/** `tree`, with a throw where each of `places` begins. Undefined where one cannot be set. */
export async function trapped(tree: Tree, places: readonly { file: string; span: Span }[]): Promise<Tree | undefined> {
  const files: [string, string][] = [];
  for (const [path, group] of groupBy(places, ({ file }) => file)) {
    const spans = group.map(({ span }) => span);
    const text = await withTraps(path, (await tree.text(path)) ?? '', spans);
    if (text === undefined) return undefined;
    files.push([path, (await withFaults(path, text, (_, faults) => faults.lenient?.(text, path))) ?? text]);
  }
  return tree.with(files);
}
