import type { Outcomes } from '../replay/outcomes.ts';
import { mayUse, names } from '../replay/selection.ts';
import { outlineOf } from '../syntax/index.ts';
import { sameTokens } from '../syntax/kit/tokens.ts';
import type { Edits } from '../history/edits.ts';
import { codeOf } from './observe.ts';
import type { TestRun } from './types.ts';

/**
 * The nearest thing to a test that a commit changes. `context`: hooks, helpers and constants in its file. `file`: its
 * file, where the syntax does not show the test. `unseen`: support that it may use, for all that its trace says.
 */
export type Edit = 'body' | 'context' | 'import' | 'file' | 'support' | 'unseen' | undefined;

export async function editOf(
  before: TestRun,
  after: TestRun,
  edits: Edits,
  outcomes: readonly Outcomes[],
): Promise<Edit> {
  return (await editInFile(before, after, edits)) ?? supportEdit(after.file, edits, outcomes);
}

/** What a commit changes of a test within the test's own file. */
export async function editInFile(before: TestRun, after: TestRun, edits: Edits): Promise<Edit> {
  if (edits.before.entry(before.file)?.oid === edits.after.entry(after.file)?.oid) return undefined;
  if (!before.case || !after.case) return 'file';
  if (!sameTokens(before.case.body, after.case.body)) return 'body';
  if (!sameTokens(before.case.context, after.case.context)) return 'context';
  return before.file === after.file && (await importsChanged(after, edits)) ? 'import' : undefined;
}

/** Whether the tests in a file use support that the commit changes. */
export function supportEdit(
  file: string,
  edits: Edits,
  outcomes: readonly Outcomes[],
): 'support' | 'unseen' | undefined {
  const traces = outcomes.flatMap(({ files }) => files.get(file)?.unit.trace ?? []);
  const isNewTest = (path: string): boolean =>
    edits.testing.some((one) => one.path === path && one.kind === 'test' && !one.before);
  // A new file that does not compile yet reports no tests.
  const isTestFile = (path: string): boolean =>
    isNewTest(path) || outcomes.some(({ files }) => files.get(path)?.tests.length);
  const others = edits.testing.filter(({ path, kind }) => kind !== 'harness' && path !== file);
  // In a compiled package every test file is read with the rest, which does not make it their support.
  const sameUnit = (path: string): boolean =>
    outcomes.some(({ files }) => files.has(path) && files.get(path)?.unit === files.get(file)?.unit);
  if (others.some(({ path }) => !(isTestFile(path) && sameUnit(path)) && traces.some((trace) => names(trace, path))))
    return 'support';
  const support = others.filter(({ kind }) => kind === 'support');
  return support.some(({ path }) => traces.some((trace) => mayUse(trace, path))) ? 'unseen' : undefined;
}

/** Whether a name that the test uses now comes from another module. */
async function importsChanged(test: TestRun, edits: Edits): Promise<boolean> {
  const { file } = test;
  const used = new Set(codeOf(test));
  const [earlier, later] = await Promise.all([outlineOf(edits.before, file), outlineOf(edits.after, file)]);
  const bound = (name: string, from: string): boolean =>
    earlier?.imports.some((one) => one.from === from && one.names.includes(name)) ?? false;
  return (
    later?.imports.some(({ from, names: all }) => all.some((name) => used.has(name) && !bound(name, from))) ?? false
  );
}
