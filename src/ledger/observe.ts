import type { Tree } from '../git/tree.ts';
import type { Outcomes } from '../replay/outcomes.ts';
import type { FileResult, TestName, TestResult } from '../runners/result-types.ts';
import { outlineOf } from '../syntax/index.ts';
import type { Outline, TestCase } from '../syntax/types.ts';
import { groupBy, remember } from '../system/collections.ts';
import type { TestRun } from './types.ts';

export function fullName(name: TestName): string {
  return name.join(' > ');
}

/** How reports name a test. */
export function labelOf({ file, name }: Pick<TestRun, 'file' | 'name'>): string {
  return fullName([file, ...name]);
}

/** A test's own tokens, and those that it uses from its file. */
export function codeOf({ case: source }: TestRun): string[] {
  return [...(source?.body ?? []), ...(source?.context ?? [])];
}

export function isFailing({ outcome }: TestRun): boolean {
  return outcome === 'failed' || outcome === 'hidden';
}

export function isMarked(test: TestCase | undefined): test is TestCase {
  return test?.marker === 'skip' || test?.marker === 'expected-failure';
}

/** The tests of one file: those that the runner reported, and those that its failure hides. */
export async function observe({ tree, files }: Outcomes, file: string): Promise<TestRun[]> {
  const result = files.get(file);
  return result ? sight(tree, result, await outlineOf(tree, file)) : [];
}

/** Joins a runner's results to the cases in the syntax. */
export function sight(tree: Tree, { file, tests, failure }: FileResult, outline: Outline | undefined): TestRun[] {
  const cases = outline?.tests.filter(({ shadowed }) => !shadowed) ?? [];
  const bound = bind(tests, cases, !failure);
  const counts = new Map<string, number>();
  const see = (name: TestName, found: Pick<TestRun, 'case' | 'outcome' | 'failure'>): TestRun => {
    const nth = counts.get(fullName(name)) ?? 0;
    counts.set(fullName(name), nth + 1);
    return { tree, file, name, nth, ...found, ...(failure?.unhandled && { besideUnhandled: true }) };
  };

  const reported = tests.map((test) => {
    const source = bound.get(test);
    // A runner reports an expected failure as a pass, but it guards nothing.
    const outcome = source?.marker === 'expected-failure' ? 'skipped' : test.status;
    return see(test.name, { case: source, outcome, failure: test.failure });
  });
  const seen = new Set(bound.values());
  // Some runners say nothing of the tests in a skipped suite.
  const skipped = cases.filter((source) => !seen.has(source) && source.marker === 'skip');
  if (!failure)
    return [...reported, ...skipped.map((source) => see(source.name, { case: source, outcome: 'skipped' }))];

  const hidden = cases
    .filter((source) => !seen.has(source) && source.body.length > 0)
    .map((source) => see(source.name, { case: source, outcome: 'hidden', failure }));
  const mayHoldTests =
    !outline || outline.brokenAt !== undefined || outline.declarations.some(({ kind }) => kind === 'statement');
  const whole = hidden.length === 0 && (mayHoldTests || tests.length > 0);
  return [...reported, ...hidden, ...(whole ? [see([], { case: undefined, outcome: 'failed', failure })] : [])];
}

/** By the whole name, then by the pattern of a table, then by the title, and last by order. */
function bind(tests: readonly TestResult[], cases: readonly TestCase[], complete: boolean): Map<TestResult, TestCase> {
  const bound = new Map<TestResult, TestCase>();
  const unbound = (): TestResult[] => tests.filter((test) => !bound.has(test));
  const unused = (): TestCase[] => {
    const used = new Set(bound.values());
    return cases.filter((source) => !used.has(source));
  };
  const bindBy = (candidates: TestCase[], key: (name: TestName) => string | undefined): void => {
    const waiting = groupBy(candidates, ({ name }) => key(name));
    for (const test of unbound()) {
      const source = waiting.get(key(test.name))?.shift();
      if (source) bound.set(test, source);
    }
  };

  bindBy(
    cases.filter(({ pattern }) => pattern === undefined),
    fullName,
  );
  const tables = cases.filter(({ pattern }) => pattern !== undefined);
  // Cases of one pattern that give as many results as they are ran once each, as under a helper that makes a suite.
  for (const alike of groupBy(tables, ({ pattern }) => pattern).values()) {
    if (alike.length === 1) continue;
    const rows = unbound().filter((test) => alike.some((source) => matchesTable(source, test.name)));
    if (rows.length !== alike.length) continue;
    for (const source of alike) for (const row of rows.splice(0, 1)) bound.set(row, source);
  }
  let latest = 0;
  for (const test of unbound()) {
    // Rows come in the order of their tables, which tells apart two tables with one title.
    const fits = (source: TestCase): boolean => matchesTable(source, test.name);
    const source = tables.slice(latest).find(fits) ?? tables.find(fits);
    if (!source) continue;
    bound.set(test, source);
    latest = tables.indexOf(source);
  }
  // A plugin may give rows, as in `test_fee[trio]`, to a test whose own file shows none.
  const plain = groupBy(unused(), ({ name }) => fullName(name));
  for (const test of unbound()) {
    const [source] = plain.get(fullName(test.name).replace(/(?<=\w)\[.*\]$/s, '')) ?? [];
    if (source) bound.set(test, source);
  }
  bindBy(unused(), (name) => name.at(-1)?.trim());
  if (complete && unbound().length === unused().length) bindBy(unused(), () => '');
  return bound;
}

const patterns = new WeakMap<TestCase, RegExp>();

export function matchesTable(source: TestCase, name: TestName): boolean {
  const { pattern } = source;
  return pattern !== undefined && remember(patterns, source, () => new RegExp(pattern, 's')).test(fullName(name));
}
