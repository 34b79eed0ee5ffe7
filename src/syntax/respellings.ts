import { groupBy } from '../system/collections.ts';
import type { SourceFile } from './declaration-diff.ts';
import { isWord } from './kit/tokens.ts';
import type { Outline, Tokens } from './types.ts';

/** The words that gave way to others, in tests that changed in nothing else. They show a rename that a rewrite hides. */
export function respellingsIn(files: readonly SourceFile[]): Map<string, string> {
  const codeOf = (outline: Outline | undefined): Tokens[] =>
    outline?.tests.map(({ body, context }) => [...body, ...context]) ?? [];
  const onlyIn = (some: readonly Tokens[], others: readonly Tokens[]): Tokens[] => {
    const known = new Set(others.map((tokens) => tokens.join(' ')));
    return some.filter((tokens) => !known.has(tokens.join(' ')));
  };
  const [earlier, later] = [files.flatMap(({ before }) => codeOf(before)), files.flatMap(({ after }) => codeOf(after))];
  const heirs = groupBy(onlyIn(later, earlier), shapeOf);
  return new Map(
    onlyIn(earlier, later).flatMap((tokens) => {
      const heir = heirs.get(shapeOf(tokens))?.shift() ?? [];
      return heir.flatMap((word, at) => (word === tokens[at] ? [] : [[tokens[at] ?? '', word] as const]));
    }),
  );
}

function shapeOf(tokens: Tokens): string {
  return tokens.map((token) => (isWord(token) ? '' : token)).join(' ');
}
