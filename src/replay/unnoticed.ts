import type { Tree } from '../git/tree.ts';
import type { UnitResult } from '../runners/result-types.ts';
import { languageOf } from '../syntax/index.ts';
import { applyEdits } from '../syntax/spans.ts';
import { remember, unique } from '../system/collections.ts';
import { foldersOf } from '../system/folders.ts';
import type { Difference } from './module-diff.ts';
import { hasFailure } from './outcomes.ts';

const answers = new WeakMap<object, Map<string, Promise<unknown>>>();

/**
 * Whether a run could not have noticed that a module gained or lost whole functions, short of entering one: nothing
 * that it loaded names them, or takes the module as a whole and might list them.
 */
export async function goesUnnoticed(
  result: UnitResult,
  file: string,
  differences: readonly Difference[],
  tree: Tree,
): Promise<boolean> {
  const names = differences.flatMap(({ extra }) => extra?.name ?? []);
  if (names.length === 0) return true;
  const modules = languageOf(file)?.modules;
  // A failure may be for want of the function, and a loader that lists a folder takes whole modules.
  if (!modules || hasFailure(result) || foldersOf(file).some((folder) => result.trace.lists.includes(folder)))
    return false;

  const units = result.files.map((own) => own.file);
  const loaded = unique([...units, ...result.trace.loads]);
  const known = remember(answers, tree.objects, () => new Map<string, Promise<unknown>>());
  const ask = <T>(path: string, question: string, answer: (text: string) => T): Promise<T> =>
    remember(known, `${tree.entry(path)?.oid} ${question}`, async () =>
      answer((await tree.text(path)) ?? ''),
    ) as Promise<T>;

  const words = new RegExp(`(?<![\\w$])(?:${names.join('|').replaceAll('$', '\\$')})(?![\\w$])`);
  const outside = (text: string): string =>
    applyEdits(
      text,
      differences.map(({ after }) => ({ span: after, text: ' ' })),
    );
  const mentions = loaded.map((path) =>
    path === file
      ? ask(path, JSON.stringify(differences), (text) => words.test(outside(text)))
      : ask(path, words.source, (text) => words.test(text)),
  );
  if ((await Promise.all(mentions)).includes(true)) return false;
  const uses = loaded.map((path) => ask(path, ` uses ${path}`, (text) => [path, modules.uses(text, path)] as const));
  return !modules.mayList(file, new Map(await Promise.all(uses)), new Set([...units, ...result.trace.lists]));
}
