import type { Tree } from '../git/tree.ts';
import type { TestRun } from '../ledger/types.ts';
import { languageOf } from '../syntax/index.ts';
import { applyEdits, contains } from '../syntax/spans.ts';
import type { Check } from '../syntax/types.ts';

/** In these languages `0` may stand where a check stood. */
const LANGUAGES = ['javascript', 'python'];

/** The tree with the other checks of a test taken out. Undefined where that cannot be written. */
export async function withOnlyChecks(tree: Tree, test: TestRun, kept: readonly Check[]): Promise<Tree | undefined> {
  const { file, case: source } = test;
  if (!source || !LANGUAGES.includes(languageOf(file)?.name ?? '')) return undefined;
  const text = (await tree.text(file)) ?? '';
  // A check such as `with pytest.raises(…):` guards the code below it, and so it stays.
  const opensBlock = (end: number): boolean => /^\s*(?::|as\b)/.test(text.slice(end, end + 8));
  const edits = source.checks.flatMap(({ span }) => {
    const isOther = span && contains(source.span, span) && kept.every((check) => check.span?.[0] !== span[0]);
    return isOther && !opensBlock(span[1]) ? { span, text: '0' } : [];
  });
  return tree.with([[file, applyEdits(text, edits)]]);
}
