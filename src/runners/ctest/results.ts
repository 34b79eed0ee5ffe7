import { looksLikeTest } from '../../model/paths.ts';
import { outlineOf } from '../../syntax/index.ts';
import type { TestCase } from '../../syntax/types.ts';
import { groupBy } from '../../system/collections.ts';
import { failureAt, inTree } from '../cold/failure.ts';
import { completed } from '../compiled/results.ts';
import type { ReportedCase } from '../reports/types.ts';
import type { Failure, FileResult, TestName, TestResult } from '../result-types.ts';
import type { Project, Workspace } from '../types.ts';
import type { Program } from './build.ts';

/** A test as CTest lists it. It has no command where its program is missing. */
export interface Registered {
  readonly name: string;
  readonly command?: readonly string[];
}

export interface CtestRun {
  readonly programs: readonly Program[];
  readonly registered: readonly Registered[];
  readonly cases: readonly ReportedCase[];
  /** GoogleTest's own reports, which tell apart the tests that one CTest test runs. */
  readonly googleTests: readonly ReportedCase[];
}

interface Declared {
  readonly file: string;
  readonly test: TestCase;
}

/** What is known of one test. Without a name, of all in the file that have no result. */
interface PartialResult extends Omit<TestResult, 'name'> {
  readonly file: string;
  readonly name?: TestName;
}

const ASSERTION = /Assertion|Failure|FAILED|ERROR: (CHECK|REQUIRE)|^\S+:\d+\n/;
const NO_REPORT: Failure = { kind: 'exception', message: 'The program ended before GoogleTest wrote its report.' };

export async function fileResults(run: CtestRun, project: Project, workspace: Workspace): Promise<FileResult[]> {
  const { programs, registered, cases, googleTests } = run;
  const declared = new Map<Program | undefined, Declared[]>();
  for (const program of programs) declared.set(program, await declaredIn(program, workspace));
  const all = [...declared.values()].flat();
  const outcomeOf = ({ status, error, output }: ReportedCase): Omit<PartialResult, 'file'> => {
    // CTest leaves a failure empty, and reports what the test printed.
    const text = error?.text || output || error?.message || '';
    const kind = ASSERTION.test(text) ? 'assertion' : 'exception';
    return { status, ...(error && { failure: failureAt(kind, text, '', project, workspace) }) };
  };

  const inner = googleTests.map((one): PartialResult => {
    const name = [one.className ?? '', one.title ?? ''].map((part) => part.replace(/^DISABLED_/, ''));
    const file = inTree(one.file, project, workspace) ?? all.find((each) => isNamed(each, name.join('.')))?.file;
    return { file: file ?? project.dir, name, ...outcomeOf(one) };
  });
  const unbuilt = programs.flatMap((program) => {
    const { sources, failure } = program;
    const files = sources.filter((file) => looksLikeTest(file) || all.some((each) => each.file === file));
    return failure ? files.map((file): PartialResult => ({ file, status: 'failed', failure })) : [];
  });
  const outer = cases.flatMap((one): PartialResult[] => {
    const { name = '', command } = registered.find((test) => test.name === one.title) ?? {};
    const program = programs.find(({ path }) => command?.includes(path));
    if (!command || program?.failure) return [];
    const own = declared.get(program) ?? [];
    if (own.some(({ test }) => test.name[0] !== 'main')) return spread(name, outcomeOf(one), own, inner);
    const named = [...(program?.sources ?? []), ...command.flatMap((word) => inTree(word, project, workspace) ?? [])];
    // A plain program keeps the name that it has while it does not build, unless CTest runs it in several ways.
    const [main] = own;
    const isOnly = registered.filter((test) => test.command?.includes(program?.path ?? '')).length === 1;
    const file = main?.file ?? named.find(looksLikeTest) ?? project.dir;
    return [{ file, name: main && isOnly ? main.test.name : [name], ...outcomeOf(one) }];
  });

  const results = [...groupBy([...inner, ...unbuilt, ...outer], ({ file }) => file)].map(([file, parts]) => {
    const failure = parts.find(({ name }) => !name)?.failure;
    const tests = merged(parts);
    const isDeclared = all.some((each) => each.file === file);
    return isDeclared
      ? completed(workspace.tree, file, tests, failure)
      : [{ file, tests, ...(failure && { failure }) }];
  });
  return (await Promise.all(results)).flat();
}

/** What the outcome of one CTest test says of the tests that its program declares. */
function spread(
  name: string,
  outcome: Omit<PartialResult, 'file'>,
  own: readonly Declared[],
  inner: readonly PartialResult[],
): PartialResult[] {
  const named = own.find((each) => isNamed(each, name));
  if (named) return [{ file: named.file, name: named.test.name, ...outcome }];
  if (outcome.failure) return own.map(({ file }) => ({ file, ...outcome }));
  if (outcome.status === 'skipped' || inner.some(({ file }) => own.some((each) => each.file === file))) return [];
  // Only GoogleTest's tests have a suite.
  if (own.some(({ test }) => test.name.length > 1))
    return own.map(({ file }) => ({ file, status: 'failed', failure: NO_REPORT }));
  return own.filter(({ test }) => !test.marker).map(({ file, test }) => ({ file, name: test.name, ...outcome }));
}

/** One result for each name: the first failure, or else the first result. */
function merged(parts: readonly PartialResult[]): TestResult[] {
  const tests = parts.flatMap(({ file: _file, name, ...outcome }) => (name ? { name, ...outcome } : []));
  const byName = groupBy(tests, ({ name }) => name.join('.'));
  return [...byName.values()].flatMap((same) => same.find(({ failure }) => failure) ?? same.slice(0, 1));
}

async function declaredIn({ sources }: Program, { tree }: Workspace): Promise<Declared[]> {
  const found = sources.map(async (file) =>
    ((await outlineOf(tree, file))?.tests ?? []).map((test) => ({ file, test })),
  );
  return (await Promise.all(found)).flat();
}

/** As `gtest_discover_tests`, `catch_discover_tests` and `doctest_discover_tests` name it. */
function isNamed({ test }: Declared, registered: string): boolean {
  return test.pattern === undefined && test.name.join('.') === registered;
}
