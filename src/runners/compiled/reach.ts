import type { Tree } from '../../git/tree.ts';
import { remember } from '../../system/collections.ts';
import type { Trace } from '../result-types.ts';

// Nothing records what a compiled test opens, so its code is searched for the means to open anything.

/** The words by which a language's code uses files. */
export interface Vocabulary {
  readonly opens: RegExp;
  /** With `opens`: it may leave the folder of its package, or read code. */
  readonly strays: RegExp;
  readonly spawns: RegExp;
}

/** `package`: any file in the folders of the packages that it is built from. */
export type Reach = 'nothing' | 'package' | Extract<Trace['beyond'], 'tree' | 'subprocess'>;

const known = new WeakMap<Vocabulary, Map<string, Promise<(keyof Vocabulary)[]>>>();

/** What a program that is built from these files may read when it runs. */
export async function reachOf(tree: Tree, files: readonly string[], vocabulary: Vocabulary): Promise<Reach> {
  const byBlob = remember(known, vocabulary, () => new Map<string, Promise<(keyof Vocabulary)[]>>());
  const meansIn = (file: string): Promise<(keyof Vocabulary)[]> =>
    remember(byBlob, tree.entry(file)?.oid ?? '', async () => {
      const text = (await tree.text(file)) ?? '';
      return (['opens', 'strays', 'spawns'] as const).filter((means) => vocabulary[means].test(text));
    });
  const means = new Set((await Promise.all(files.map(meansIn))).flat());
  if (means.has('spawns')) return 'subprocess';
  if (!means.has('opens')) return 'nothing';
  return means.has('strays') ? 'tree' : 'package';
}
