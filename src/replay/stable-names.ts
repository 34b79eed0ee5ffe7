import { posix } from 'node:path';
import type { Tree } from '../git/tree.ts';
import { isCode } from '../model/paths.ts';
import type { FileResult, UnitResult } from '../runners/result-types.ts';
import { literally } from '../syntax/kit/names.ts';
import { groupBy } from '../system/collections.ts';

const QUOTE_LIMIT = 60;

/**
 * Some tests are named after their own line, as `cart_test.go:42`, `total (line 42)` or Sybil's `line:42`, and any
 * edit above them would make them new tests. Such a name gets the text of that line in place of its number.
 */
export async function withStableNames(result: UnitResult, tree: Tree): Promise<UnitResult> {
  return { ...result, files: await Promise.all(result.files.map((file) => renamed(file, tree))) };
}

async function renamed(result: FileResult, tree: Tree): Promise<FileResult> {
  const place = new RegExp(
    `(${literally(posix.basename(result.file))}:|\\(line |^line[: ]|\\[line:)(\\d+)(?:[:-]\\d+)?`,
    'g',
  );
  const titles = result.tests.flatMap(({ name }) => name);
  const places = titles.flatMap((title) => [...title.matchAll(place)]);
  if (places.length === 0) return result;

  const source = (await tree.text(result.file)) ?? '';
  const lines = source.split('\n').map((line) => line.trim().slice(0, QUOTE_LIMIT));
  // Code that writes such a title itself means some other line, as of a fixture.
  const isOwnLine = (start: string): boolean => !isCode(result.file) || !source.includes(start);
  const numbers = places.filter(([, start = '']) => isOwnLine(start)).map(([, , line]) => Number(line));
  const inOrder = [...new Set(numbers)].filter((line) => line <= lines.length).sort((a, b) => a - b);
  const labels = new Map<number, string>();
  for (const [quote, alike] of groupBy(inOrder, (line) => lines[line - 1])) {
    alike.forEach((line, index) => labels.set(line, index === 0 ? `"${quote}"` : `"${quote}" #${index + 1}`));
  }
  const relabel = (text: string, start: string, line: string): string =>
    labels.has(Number(line)) && isOwnLine(start) ? `${start}${labels.get(Number(line))}` : text;
  const tests = result.tests.map((test) => ({
    ...test,
    name: test.name.map((title) => title.replace(place, relabel)),
  }));
  return { ...result, tests };
}
