import { builtIn } from '../../agents/prompts.ts';
import type { Tree } from '../../git/tree.ts';
import { bullets, clip } from '../../system/text.ts';
import { type Tries, withRetries } from '../turns/attempt.ts';
import { patchBetween } from '../changes.ts';
import { accept, type Candidate, deletesTests, openedInRange, withoutLastCommit } from '../gates/judging.ts';
import { pendingIn, requireRunnable, withHeldOut } from '../gates/held-out.ts';
import { messageOf } from '../messages.ts';
import { moveOn } from '../transitions.ts';
import { Escalation, ruleBroken } from '../rejection.ts';
import type { Run } from '../run.ts';
import type { Step } from '../state.ts';
import { proposeTests, requireSound } from '../gates/tests.ts';
import { PATCH_LIMIT } from './brief.ts';
import { prepareTester } from './tester.ts';

/** The tester looks at its red again, because the implementer objects to the tests or keeps failing held-out ones. */
export async function revision(run: Run, step: Step): Promise<void> {
  const { kind = 'contradiction', message = '' } = step.objection ?? {};
  const hasChanged = await revise(run, step, await run.treeOf(step), `${builtIn(kind)}\n${message}`, step);
  if (hasChanged) return moveOn(run, step, 'implementer', 'red', 'The tester has revised the tests. Start from them.');
  if (kind === 'contradiction')
    throw new Escalation(`The implementer objects to the tests, and the tester changed nothing: ${message}`);
  const feedback =
    'Your code was too narrow. The tester has checked the held-out cases against the contract, and they stand.';
  moveOn(run, step, 'implementer', 'red', feedback);
}

/** An expected value is the tester's to set. So it checks snapshots that the implementer updated, and they join the red. */
export async function checkSnapshots(run: Run, step: Step, updated: Tree): Promise<void> {
  const patch = clip(await patchBetween(await run.treeOf(step), updated), PATCH_LIMIT);
  await revise(run, step, updated, `${builtIn('snapshots')}\n${patch}`, { tries: 0 });
  run.save();
}

/** Gives the tester its red to edit, and resolves to whether the step's tests changed. */
async function revise(run: Run, step: Step, shown: Tree, request: string, counter: Tries): Promise<boolean> {
  const head = await run.treeOf(step);
  const write = await prepareTester(run, step, withHeldOut(shown, step.heldOut), {
    'Your tests are written, and need another look': request,
    'The files that are held out': bullets(pendingIn(head, step.heldOut)),
  });
  const turn = async (tries: Tries): Promise<{ candidate: Candidate | undefined; heldOut: Step['heldOut'] }> => {
    const { visible, heldOut } = await write(tries);
    await requireRunnable(run.repoOf(step), visible, heldOut);
    return { heldOut, candidate: head.equals(visible) ? undefined : await gateRevised(run, step, visible) };
  };
  const { candidate, heldOut } = await withRetries(run, step, 'tester', turn, counter);

  const heldOutChanged = withHeldOut(head, step.heldOut).id !== withHeldOut(head, heldOut).id;
  if (candidate) await accept(run, step, candidate);
  const committed = Object.entries(step.heldOut).filter(([file]) => head.has(file));
  step.heldOut = { ...Object.fromEntries(committed), ...heldOut };
  return candidate !== undefined || heldOutChanged;
}

/** The tester's own red is amended. A person's red stays as it is, and the edits go on top. */
async function gateRevised(run: Run, step: Step, tree: Tree): Promise<Candidate> {
  const last = step.commits.at(-1);
  if (last?.role !== 'tester') {
    const message = messageOf('test', step.id, 'bring the older tests in line with the new ones');
    return requireSound(await proposeTests(run, step, tree, message));
  }
  const { subject, body } = last;
  const amended = await proposeTests(run, withoutLastCommit(step), tree, { subject, body });
  if (openedInRange(amended.report).length > 0 || deletesTests(amended)) return requireSound(amended);
  throw ruleBroken('never-red', 'no test fails any more. Keep the new tests.');
}
