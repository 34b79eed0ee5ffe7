import type { Tree } from '../../git/tree.ts';
import { functionsIn, outermost } from '../../history/functions.ts';
import { fullName, isMarked, labelOf } from '../../ledger/observe.ts';
import type { TestRun } from '../../ledger/types.ts';
import { hollowTests } from '../../quality/stub-run/index.ts';
import { collapseSpace } from '../../system/names.ts';
import { changedFiles } from '../changes.ts';
import { type Candidate, deletesTests, OLDER_TEST_RULES, propose, requirePass } from './judging.ts';
import { type HeldOut, pendingIn, requireRunnable, withHeldOut } from './held-out.ts';
import { type Message, passingTestsMessage, redMessage } from '../messages.ts';
import { requireNoTestLost } from './older-tests.ts';
import { blameTurn, Rejection, ruleBroken } from '../rejection.ts';
import type { Run } from '../run.ts';
import type { Step } from '../state.ts';

/** What a tester's work turned out to be. A `removal` only deletes the tests of behaviour that is to go. */
export interface GatedTests {
  readonly kind: 'red' | 'removal' | 'already-met';
  readonly candidate: Candidate;
  readonly heldOut: HeldOut;
}

const NOTHING_FAILS = `your tests pass on the code as it is. If they miss a part of the contract, test that part. \
If they cover all of it, write them again, and answer with "alreadyMet": true.`;

/** Judges the first tests of a step. With `saysMet`, the tester has said that they rightly pass at once. */
export async function gateFirstTests(
  run: Run,
  step: Step,
  visible: Tree,
  heldOut: HeldOut,
  saysMet = false,
): Promise<GatedTests> {
  const red = await proposeTests(run, step, visible, redMessage(step));
  if (red.commit.phase === 'red') {
    requireTitles(step, requireSound(red));
    await requireRunnable(run.repoOf(step), visible, heldOut);
    return { kind: 'red', candidate: red, heldOut };
  }
  // With no visible red there is nothing to hold back from the implementer.
  if (pendingIn(visible, heldOut).length > 0)
    return gateFirstTests(run, step, withHeldOut(visible, heldOut), {}, saysMet);

  const body = 'The code already does this, so these tests pass at once. They keep it so.';
  const passing = requireSound(await proposeTests(run, step, visible, passingTestsMessage(step, step.title, body)));
  const tests = newTestsIn(passing);
  if (deletesTests(passing)) return { kind: 'removal', candidate: passing, heldOut: {} };

  const isMet = tests.length > 0 && (saysMet || (await testEarlierSteps(run, step, visible, tests)));
  if (!isMet) throw ruleBroken('never-red', NOTHING_FAILS);
  requireTitles(step, passing);
  await requireNoTestLost(run, step, passing);
  return { kind: 'already-met', candidate: passing, heldOut: {} };
}

export function proposeTests(run: Run, step: Step, tree: Tree, message: Message): Promise<Candidate> {
  return propose(run, step, tree, { ...message, role: 'tester' });
}

/** The rules for any commit of the tester's. Only the green can show whether it rightly gave up an older test. */
export function requireSound(candidate: Candidate): Candidate {
  requirePass(candidate, ({ severity, rule }) => severity === 'review' && OLDER_TEST_RULES.includes(rule));
  // The audit accepts a skipped test as a red, but the implementer may not edit tests, so the marker would stay.
  const marked = candidate.commit.moves.find(({ before, after }) => isMarked(after?.case) && !isMarked(before?.case));
  if (!marked?.after) return candidate;
  const message = `${labelOf(marked.after)} is skipped or marked as expected to fail. Write it as a plain test.`;
  throw new Rejection('gate', message, { rules: ['test-disabled'] });
}

/** The tests that a commit adds or edits, and that pass. */
export function newTestsIn({ commit }: Candidate): TestRun[] {
  return commit.moves.flatMap(({ event, edited, after }) =>
    after?.outcome === 'passed' && (event === 'added' || edited) ? after : [],
  );
}

/** Which of `tests` still pass once the functions in `files` are replaced by stubs. */
export async function passingOnStubs(
  run: Run,
  step: Step,
  tree: Tree,
  files: readonly string[],
  tests: readonly TestRun[],
): Promise<TestRun[]> {
  const functions = outermost((await Promise.all(files.map((file) => functionsIn(tree, file)))).flat());
  const { hollow, unchecked } = await hollowTests(run.repoOf(step).judge.replay, tree, functions, tests).catch(
    blameTurn,
  );
  if (unchecked) run.skip('stub-run', unchecked, step);
  return hollow.map(({ test }) => test);
}

/** Whether any of these tests needs the source that the run's earlier steps wrote. */
async function testEarlierSteps(run: Run, step: Step, tree: Tree, tests: readonly TestRun[]): Promise<boolean> {
  const repo = run.repoOf(step);
  const base = await repo.repository.treeOf(repo.state.base);
  const files = await changedFiles(repo, base, await run.startTreeOf(step), 'source');
  return files.length > 0 && (await passingOnStubs(run, step, tree, files, tests)).length < tests.length;
}

function requireTitles({ testTitles }: Step, { commit }: Candidate): void {
  const names = commit.moves.flatMap(({ after }) =>
    after ? [collapseSpace(after.name.at(-1) ?? ''), fullName(after.name)] : [],
  );
  const lacking = testTitles.filter((title) => !names.includes(title)).map((title) => `"${title}"`);
  if (lacking.length > 0) throw new Rejection('gate', `No test has the required title ${lacking.join(' or ')}.`);
}
