import type { Tokens } from '../syntax/types.ts';
import { groupBy, subtract } from '../system/collections.ts';
import { fullName, labelOf } from './observe.ts';
import type { TestRun } from './types.ts';

/** A retitled and edited test is still the same test where this share of its tokens is kept. */
const LIKENESS = 0.7;

type Key = (test: TestRun) => unknown[] | undefined;

const body = (test: TestRun): Tokens | undefined => (test.case?.body.length ? test.case.body : undefined);
const title = (test: TestRun): string | undefined => test.name.at(-1);

/** pytest calls a value that it cannot print by its place in the table, as in `test_joins[items3-one]`. */
const withoutRowNumbers = (test: TestRun): string => fullName(test.name).replaceAll(/(?<=[[-][a-z_]+)\d+\b/g, '');

/**
 * Finds which earlier test each later one is, although its file moved, its title changed or its suite was regrouped.
 * The surest signs pair first, and equals pair in order, so duplicate titles stay distinct.
 */
export function match<Earlier extends TestRun>(
  earlier: readonly Earlier[],
  later: readonly TestRun[],
): Map<TestRun, Earlier> {
  const pairs = new Map<TestRun, Earlier>();
  const free = new Set(earlier);
  const pair = (after: TestRun, before: Earlier | undefined): void => {
    if (before && free.delete(before)) pairs.set(after, before);
  };
  const unpaired = (): TestRun[] => later.filter((test) => !pairs.has(test));
  const [earlierFiles, laterFiles] = [earlier, later].map((tests) => new Set(tests.map(({ file }) => file)));
  const moved = (test: TestRun): boolean => !earlierFiles?.has(test.file) || !laterFiles?.has(test.file);

  const titleIfMoved: Key = (test) => (moved(test) ? [title(test)] : undefined);
  const keys: Key[] = [
    (test) => [test.file, test.name, body(test)],
    (test) => body(test) && [test.file, title(test), body(test)],
    (test) => (test.case?.pattern === undefined ? undefined : [test.file, withoutRowNumbers(test), body(test)]),
    (test) => body(test) && [test.file, body(test), test.case?.pattern !== undefined && test.case.context],
    (test) => body(test) && [title(test), body(test)],
    (test) => body(test) && [body(test), test.case?.context],
    (test) => [test.file, test.name],
    (test) => [test.file, title(test)],
    titleIfMoved,
    (test) => body(test) && [test.file, body(test)],
  ];
  for (const key of keys) {
    if (free.size === 0) return pairs;
    const waiting = groupBy(free, (test) => JSON.stringify(key(test)));
    for (const test of unpaired().filter(key)) {
      const equals = waiting.get(JSON.stringify(key(test))) ?? [];
      // Files that move together may come in any order, so there the body decides.
      const scores = key === titleIfMoved ? equals.map((other) => likeness(other, test)) : [0];
      pair(test, equals.splice(scores.indexOf(Math.max(...scores)), 1)[0]);
    }
  }

  for (const test of unpaired()) {
    const near = [...free].filter((other) => other.file === test.file || (moved(other) && moved(test)));
    const scored = near.map((other) => ({ other, score: likeness(other, test) })).sort((a, b) => b.score - a.score);
    if (scored[0] && scored[0].score >= LIKENESS) pair(test, scored[0].other);
  }

  // A test that gains subtests goes on as the first of them.
  const byName = new Map([...free].map((test) => [labelOf(test), test]));
  for (const test of unpaired().filter(({ name }) => name.length > 1)) {
    pair(test, byName.get(labelOf({ file: test.file, name: test.name.slice(0, -1) })));
  }
  return pairs;
}

/** Punctuation is much the same in every test, so only words and values count. The titles must share a word too. */
function likeness(a: TestRun, b: TestRun): number {
  const [wordsA = [], wordsB = []] = [a, b].map((test) => body(test)?.filter((token) => /^[\w"$]/.test(token)) ?? []);
  const [titleA = [], titleB = []] = [a, b].map(
    (test) =>
      fullName(test.name.slice(-1))
        .toLowerCase()
        .match(/[\p{L}]{3,}/gu) ?? [],
  );
  if (wordsA.length === 0 || subtract(titleA, titleB).length === titleA.length) return 0;
  return (2 * (wordsA.length - subtract(wordsA, wordsB).length)) / (wordsA.length + wordsB.length);
}
