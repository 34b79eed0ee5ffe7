import { oncePerVersion } from '../git/per-version.ts';
import { type Habits, habitsOf, type Sign, type SignKind } from './habits.ts';
import { withSyntax } from './index.ts';
import { copyTree } from './kit/copy.ts';
import { findPhrases, type Leaf, leavesOf, throughBrackets } from './kit/phrases.ts';

/** What the habits of its language find in a file, in the order of the source. */
export const signsOf = oncePerVersion((text, file): Sign[] | Promise<Sign[]> => {
  const habits = habitsOf(file);
  return habits && text !== '' ? readSigns(habits, file, text) : [];
});

export async function readSigns(habits: Habits, file: string, text: string): Promise<Sign[]> {
  const signs = await withSyntax(file, text, (root) => {
    const leaves = Object.keys(habits.phrases).length > 0 ? leavesOf(copyTree(root, text, (node) => node)) : [];
    return [...phrased(habits, leaves, text), ...(habits.read?.(root, text, file) ?? [])];
  });
  return (signs ?? []).sort((a, b) => a.span[0] - b.span[0]);
}

function phrased({ phrases }: Habits, leaves: readonly Leaf[], text: string): Sign[] {
  const tokens = leaves.map(({ token }) => token);
  return (Object.keys(phrases) as SignKind[]).flatMap((kind) =>
    findPhrases(tokens, phrases[kind] ?? [], (index) => leaves[index]?.node.line).flatMap(([start, end]) => {
      const close = throughBrackets(tokens, end);
      const [first, last, closing] = [start, end - 1, close - 1].map((index) => leaves[index]?.node);
      if (!first || !last || !closing) return [];
      const written = text.slice(first.start, last.end).replaceAll(/\s+/g, ' ');
      const name = kind === 'file' ? pathIn(tokens.slice(start, close)) : written.replace(/[([{]$/, '');
      return name ? { kind, name, line: first.line, span: [first.start, closing.end] as const } : [];
    }),
  );
}

/** The strings of a call, less a mode such as `"rb"` and the values of named arguments. */
function pathIn(tokens: readonly string[]): string {
  const isPart = (token: string, index: number): boolean =>
    token.startsWith('"') && tokens[index - 1] !== '=' && !/^"[rwabt+]{1,3}"$/.test(token);
  return tokens
    .filter(isPart)
    .map((token) => token.slice(1, -1))
    .join('/');
}
