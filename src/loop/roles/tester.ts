import { builtIn, type Sections } from '../../agents/prompts.ts';
import type { Tree } from '../../git/tree.ts';
import { attempt, type Tries, withRetries } from '../turns/attempt.ts';
import { carryBack } from '../barrier/carry.ts';
import { stripBodies } from '../barrier/strip.ts';
import { commandsOnStrippedCode } from '../turns/commands.ts';
import { accept, type Candidate } from '../gates/judging.ts';
import { type HeldOut, pendingIn, requireRunnable, takeHeldOut, withHeldOut } from '../gates/held-out.ts';
import { passingTestsMessage, redMessage } from '../messages.ts';
import { requireNoTestLost } from '../gates/older-tests.ts';
import { moveOn } from '../transitions.ts';
import { blameTurn, Rejection } from '../rejection.ts';
import type { Run } from '../run.ts';
import type { Step } from '../state.ts';
import { gateFirstTests, proposeTests, requireSound } from '../gates/tests.ts';
import { briefOf, findingsOf } from './brief.ts';
import { readWorkAnswer, type WorkAnswer } from './work-answer.ts';

/** What one turn of the tester leaves, carried over to the real code. */
export interface WrittenTests {
  readonly visible: Tree;
  readonly heldOut: HeldOut;
  readonly answer: WorkAnswer;
}

/** Writes the step's red, or the tests that a review asks for. */
export function tester(run: Run, step: Step): Promise<void> {
  return step.findings.length > 0 ? writeFollowUp(run, step) : writeFirstTests(run, step);
}

/** Prepares the tester's checkout of `shown`, and returns a function that gives it one turn there. */
export async function prepareTester(
  run: Run,
  step: Step,
  shown: Tree,
  task: Sections,
): Promise<(tries: Tries) => Promise<WrittenTests>> {
  const repo = run.repoOf(step);
  const head = await run.treeOf(step);
  const stripped = await stripBodies(repo.judge, shown);
  const commands = await commandsOnStrippedCode(run, repo, stripped.tree);
  const frozen = run.state.mode === 'tests' ? step.testFiles : [];
  const mayEdit = { kinds: ['test', 'support', 'source', 'exempt'], frozen } as const;
  const sections = {
    ...(await briefOf(run, step)),
    'This project is strict': repo.judge.policy.strict ? builtIn('strict') : '',
    "A person's tests, which you may not edit": frozen.join('\n'),
    ...task,
  };

  return async (tries) => {
    const work = await attempt(run, step, { role: 'tester', sections, stripped, mayEdit, commands }, tries);
    const answer = readWorkAnswer(work.text);
    const written = await carryBack(repo.judge, stripped, work.tree).catch(blameTurn);
    const named = [...pendingIn(head, step.heldOut), ...answer.heldOut];
    return { ...(await takeHeldOut(repo, head, written, named)), answer };
  };
}

async function writeFirstTests(run: Run, step: Step): Promise<void> {
  const head = await run.treeOf(step);
  const write = await prepareTester(run, step, head, {});
  const gated = await withRetries(run, step, 'tester', async (tries) => {
    const { visible, heldOut, answer } = await write(tries);
    if (head.equals(withHeldOut(visible, heldOut))) throw new Rejection('no-change', 'No test was written.');
    return gateFirstTests(run, step, visible, heldOut, answer.alreadyMet);
  });

  await accept(run, step, gated.candidate);
  step.heldOut = gated.heldOut;
  if (gated.kind !== 'already-met') return moveOn(run, step, 'approval', 'red');
  run.skip('implementation', 'The code already meets this step, so its tests are kept as they are.', step);
  moveOn(run, step, 'review', 'green');
}

async function writeFollowUp(run: Run, step: Step): Promise<void> {
  const head = await run.treeOf(step);
  const task = { 'What the review found': `${builtIn('follow-up')}\n${findingsOf(step)}` };
  const write = await prepareTester(run, step, head, task);
  const gated = await withRetries(run, step, 'tester', async (tries) => {
    const written = await write(tries);
    const isUnchanged = head.equals(withHeldOut(written.visible, written.heldOut));
    return isUnchanged ? undefined : gateFollowUp(run, step, written);
  });

  if (gated) {
    await accept(run, step, gated.candidate);
    Object.assign(step.heldOut, gated.heldOut);
    step.findings = step.findings.filter(({ kind }) => kind === 'design');
  }
  // Findings that led to no test go on to the refactorer.
  if (gated?.candidate.commit.phase === 'red') moveOn(run, step, 'approval', 'red');
  else moveOn(run, step, step.findings.length > 0 ? 'refactorer' : 'review');
}

/** Tests for missing behaviour are a new red. Tests for a gap in the checks pass at once. */
async function gateFollowUp(
  run: Run,
  step: Step,
  written: WrittenTests,
): Promise<{ candidate: Candidate; heldOut: HeldOut }> {
  const { visible, heldOut, answer } = written;
  const summary = answer.summary ?? 'cover what the review found';
  const red = await proposeTests(run, step, visible, redMessage(step, summary));
  if (red.commit.phase === 'red') {
    requireSound(red);
    await requireRunnable(run.repoOf(step), visible, heldOut);
    return { candidate: red, heldOut };
  }
  if (pendingIn(visible, heldOut).length > 0) {
    return gateFollowUp(run, step, { answer, visible: withHeldOut(visible, heldOut), heldOut: {} });
  }
  const message = passingTestsMessage(step, summary, 'A review found a gap in the tests. The code was right already.');
  const candidate = requireSound(await proposeTests(run, step, visible, message));
  await requireNoTestLost(run, step, candidate);
  return { candidate, heldOut };
}
