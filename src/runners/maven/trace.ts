import { posix } from 'node:path';
import type { Tree } from '../../git/tree.ts';
import { isWithin } from '../../system/folders.ts';
import { reachOf, type Vocabulary } from '../compiled/reach.ts';
import { JVM_CODE } from '../jvm/results.ts';
import type { Trace } from '../result-types.ts';
import { closureOf, type Module } from './poms.ts';

const JVM: Vocabulary = {
  opens: /\b(File\w*|Paths?)\b|"file:/,
  strays: /"[^"\n]*\.\.[/\\"]|\bgetParent(File)?\(/,
  spawns: /\bProcessBuilder\b|\.exec\(/,
};

/** What a module's result depends on: its `src`, that of the modules that it is built from, and what those could open. */
export async function traceOf(
  tree: Tree,
  module: Module,
  reactor: readonly Module[],
  isBuilt: boolean,
): Promise<Trace> {
  const closure = closureOf(module, reactor);
  const lists = closure.map((one) => posix.join(one.dir, 'src'));
  const isOthersTest = (file: string): boolean =>
    closure.some((one) => one !== module && isWithin(one.testFolder, file));
  const files = lists.flatMap((folder) => tree.paths(folder)).filter((file) => !isOthersTest(file));
  const loads = files.filter((file) => JVM_CODE.test(file));
  const reach = await reachOf(tree, loads, JVM);
  // Any edit can stop a module from compiling, so no result is carried over one, whatever its coverage.
  const known = { loads, reads: files, lists };
  if (reach === 'subprocess') return { ...known, beyond: reach };
  if (reach === 'tree' || !isBuilt || closure.some(({ isUnusual }) => isUnusual)) return { ...known, beyond: 'tree' };
  // A library or a plugin may open a data file anywhere.
  if (reach === 'nothing') return { ...known, beyond: 'data' };
  return { loads, reads: [...files, ...tree.paths(module.dir)], lists: [...lists, module.dir], beyond: 'data' };
}
