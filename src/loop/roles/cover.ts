import { builtIn } from '../../agents/prompts.ts';
import { labelOf } from '../../ledger/observe.ts';
import { attempt, withRetries } from '../turns/attempt.ts';
import { commandsOnRealCode } from '../turns/commands.ts';
import { accept, type Candidate, describeFailures } from '../gates/judging.ts';
import { passingTestsMessage } from '../messages.ts';
import { requireNoTestLost } from '../gates/older-tests.ts';
import { moveOn } from '../transitions.ts';
import { Rejection, ruleBroken } from '../rejection.ts';
import type { Run } from '../run.ts';
import type { Step } from '../state.ts';
import { newTestsIn, passingOnStubs, proposeTests, requireSound } from '../gates/tests.ts';
import { briefOf, findingsOf } from './brief.ts';

const MAY_EDIT = { kinds: ['test', 'support'], frozen: [] } as const;

/** The tester, under `--cover`. It must test the code as it is, so the code is not hidden from it. */
export async function cover(run: Run, step: Step): Promise<void> {
  const real = await run.treeOf(step);
  const sections = {
    'Tests for existing code': builtIn('cover'),
    ...(await briefOf(run, step)),
    'What the review found': findingsOf(step),
  };
  const commands = await commandsOnRealCode(run, run.repoOf(step), real);
  const message = passingTestsMessage(step, step.title, 'These tests pin down what the code does today.');
  const candidate = await withRetries(run, step, 'tester', async (tries) => {
    const { tree } = await attempt(run, step, { role: 'tester', sections, mayEdit: MAY_EDIT, commands }, tries);
    if (!real.equals(tree)) return requireCover(run, step, await proposeTests(run, step, tree, message));
    if (step.commits.length > 0) return undefined;
    throw new Rejection('no-change', 'No test was written.');
  });
  if (candidate) await accept(run, step, candidate);
  step.findings = [];
  moveOn(run, step, 'review', 'green');
}

async function requireCover(run: Run, step: Step, candidate: Candidate): Promise<Candidate> {
  const { tree, opened } = requireSound(candidate).commit;
  if (opened.length > 0) {
    const message = 'Tests for existing code must pass, and some fail.';
    throw new Rejection('gate', message, { rules: ['open-red'], detail: `${message}\n\n${describeFailures(opened)}` });
  }
  const tests = newTestsIn(candidate);
  if (tests.length === 0) throw new Rejection('gate', 'The runner found no new test.');
  await requireNoTestLost(run, step, candidate);

  const hollow = await passingOnStubs(run, step, tree, step.implementationFiles, tests);
  if (hollow.length === 0) return candidate;
  const names = hollow.map(labelOf).join(', ');
  const files = step.implementationFiles.join(', ');
  throw ruleBroken('hollow-test', `with stubs in ${files}, these tests still pass: ${names}. Check exact results.`);
}
