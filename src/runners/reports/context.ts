import path from 'node:path';
import type { Tree } from '../../git/tree.ts';
import type { TestFile } from './test-files.ts';

/** Where a report was made. */
export interface ReportContext {
  readonly tree: Tree;
  /** The absolute path of the checkout. */
  readonly root: string;
  readonly dir: string;
  readonly files: readonly TestFile[];
}

/** The file of the tree that a path names: an absolute one, or one from the project or the root. */
export function fileNamed(
  hint: string | undefined,
  { tree, root, dir }: Omit<ReportContext, 'files'>,
): string | undefined {
  if (!hint) return undefined;
  const name = hint.replace(/^file:\/\/|::.*$/g, '');
  return [dir, '.']
    .map((from) => path.relative(root, path.resolve(root, from, name)).replaceAll(path.sep, '/'))
    .find((file) => tree.has(file));
}

/** The file of a class or module, such as `com.acme.CartTest$Refunds`, `tests.test_cart.TestRefunds` or `Shop\CartTest`. */
export function fileOfClass(className: string | undefined, { files }: ReportContext): string | undefined {
  const parts = (className ?? '').replace(/\$.*/, '').split(/[.\\]|::/);
  const prefixes = parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join('/'));
  // Node calls every class `test`.
  for (const ending of [...prefixes, parts.at(-1) ?? ''].filter((text) => !['', 'test', 'tests'].includes(text))) {
    const found = files.filter((file) => `/${file.path.replace(/(\.(test|spec))?\.\w+$/, '')}`.endsWith(`/${ending}`));
    if (found.length === 1) return found[0]?.path;
  }
  return undefined;
}

/** The test file whose text holds a title. `previous` comes first. */
export function fileWithText(
  title: string,
  previous: string | undefined,
  { files }: ReportContext,
): string | undefined {
  const holding = files.length === 1 ? files : files.filter(({ text }) => title !== '' && text.includes(title));
  return (holding.find((file) => file.path === previous) ?? holding[0])?.path;
}

/** The first test file that some output names. */
export function fileMentioned(text: string, { files, dir }: ReportContext): string | undefined {
  return files.find((file) => text.includes(path.posix.relative(dir, file.path)))?.path;
}
