import { fullName, labelOf } from '../../ledger/observe.ts';
import type { TestRun } from '../../ledger/types.ts';
import type { Check } from '../../syntax/types.ts';
import { clip } from '../../system/text.ts';
import { changedFiles } from '../changes.ts';
import { type Candidate, runTests } from './judging.ts';
import { blameTurn, ruleBroken } from '../rejection.ts';
import type { Run } from '../run.ts';
import type { Step } from '../state.ts';

/**
 * A step may give up an older test only where its code contradicts that test. So each test that the step deleted, or
 * whose checks it changed, is run as it was on the candidate's code, and must fail there.
 */
export async function requireNoTestLost(run: Run, step: Step, { commit, report }: Candidate): Promise<void> {
  const repo = run.repoOf(step);
  const byPerson = step.commits.findLast(({ role }) => role === undefined);
  const start = await repo.repository.treeOf(byPerson?.sha ?? run.startOf(step));
  const changed = await changedFiles(repo, start, commit.tree, 'test');
  const older = changed.filter((file) => start.has(file));
  if (older.length === 0) return;

  const now = await runTests(repo, commit.tree, changed).catch(blameTurn);
  // A test that was edited to fail has been proved anew.
  const reds = new Set(report.tests.map(({ test }) => test));
  const givenUp = (await runTests(repo, start, older)).filter((test) => !reds.has(labelOf(test)) && !isKept(test, now));
  if (givenUp.length === 0) return;

  const asTheyWere = await runTests(repo, commit.tree.withFrom(start, older), older).catch(blameTurn);
  const passing = new Set(asTheyWere.filter(({ outcome }) => outcome === 'passed').map(labelOf));
  const lost = givenUp.map(labelOf).filter((test) => passing.has(test));
  if (lost.length === 0) return;
  const names = clip(lost.join(', '), 2000);
  throw ruleBroken(
    'test-removed',
    `these older tests were deleted or changed, though they pass as they were: ${names}.`,
  );
}

/** A test may move or get a new title, as long as each of its checks is still made. */
function isKept(test: TestRun, now: readonly TestRun[]): boolean {
  const hasNamesake = now.some(({ name }) => fullName(name) === fullName(test.name));
  const { checks = [], pattern } = test.case ?? {};
  const isRowOfTable = pattern !== undefined;
  if ((checks.length === 0 || isRowOfTable) && !hasNamesake) return false;
  const made = new Set(now.flatMap((one) => one.case?.checks.map(keyOf) ?? []));
  return checks.every((check) => made.has(keyOf(check)));
}

function keyOf({ subject, matcher, expected, conditional }: Check): string {
  return JSON.stringify([subject, matcher, expected, conditional]);
}
