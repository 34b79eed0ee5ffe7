import type { Tree } from '../../git/tree.ts';
import { isFailing, labelOf } from '../../ledger/observe.ts';
import type { TestRun } from '../../ledger/types.ts';
import type { Finding } from '../../model/report.ts';
import { unique } from '../../system/collections.ts';
import {
  type Candidate,
  describeFailures,
  blockingFindings,
  propose,
  requirePass,
  requireTestsUntouched,
  testsIn,
  withoutLastCommit,
} from './judging.ts';
import { pendingIn, requireGeneral, withHeldOut } from './held-out.ts';
import { greenMessage, type Message, messageOf } from '../messages.ts';
import { requireNoTestLost } from './older-tests.ts';
import { Rejection, ruleBroken } from '../rejection.ts';
import type { Run } from '../run.ts';
import { isPlanned, type Step } from '../state.ts';

/** The green shows a fault that lies in the red, and that the implementer cannot mend. */
export class FaultyTests extends Rejection {}

/** Judges the implementer's work. Resolves to the green, and to the commit of the held-out tests if there are any. */
export async function gateGreen(
  run: Run,
  step: Step,
  tree: Tree,
  red: readonly TestRun[],
  summary: string | undefined,
): Promise<Candidate[]> {
  const green = await propose(run, step, tree, { ...messageFor(run, step, summary), role: 'implementer' });
  const isInRed = ({ rule, commit }: Finding): boolean => rule === 'hollow-test' || commit !== green.commit.sha;
  requirePass(green, isInRed);
  requireTestsUntouched(green);
  await requireClosed(green, red);
  try {
    requirePass(green);
    await requireNoTestLost(run, step, green);
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    throw new FaultyTests(error.why, error.message, error);
  }
  if (pendingIn(tree, step.heldOut).length === 0) return [green];
  await requireGeneral(run.repoOf(step), step, tree);
  return [green, ...(await commitHeldOut(run, step, green))];
}

/** A removal has no red. The code and its tests go in one commit, which replaces the tester's. */
export async function gateRemoval(run: Run, step: Step, tree: Tree): Promise<Candidate> {
  const message = { ...greenMessage(step), subject: messageOf('refactor', step.id, step.title).subject };
  const candidate = await propose(run, withoutLastCommit(step), tree, { ...message, role: 'implementer' });
  requirePass(candidate);
  await requireNoTestLost(run, step, candidate);
  return candidate;
}

function messageFor(run: Run, step: Step, summary: string | undefined): Message {
  const followsReview = step.commits.some(({ role }) => role === 'implementer');
  if (followsReview) return messageOf('feat', step.id, summary ?? 'handle what the review found');
  // A planned step has a title and a contract to build the message from. Other steps have only a person's tests.
  return isPlanned(run.state) ? greenMessage(step) : messageOf('feat', step.id, summary ?? step.title);
}

/** The audit checks this too, but the policy can turn its rules off. */
async function requireClosed({ commit }: Candidate, red: readonly TestRun[]): Promise<void> {
  const wanted = new Set(red.map(labelOf));
  const now = await testsIn(commit.ledger.outcomes, unique(red.map(({ file }) => file)));
  const failing = now.filter((test) => isFailing(test) && wanted.has(labelOf(test)));
  if (commit.phase === 'green' && failing.length === 0) return;
  throw ruleBroken('still-red', 'the change does not make the failing tests pass.', describeFailures(failing));
}

/** The green has passed the held-out tests, so it is kept even if the audit rejects the commit that adds them. */
async function commitHeldOut(run: Run, step: Step, green: Candidate): Promise<Candidate[]> {
  const body = 'They were written before the code, and kept from its author until it passed them.';
  const message = messageOf('test', step.id, 'add the held-out cases', body);
  const tree = withHeldOut(green.commit.tree, step.heldOut);
  const made = { ...message, role: 'tester', heldOut: true } as const;
  const candidate = await propose(run, { ...step, commits: green.commits }, tree, made);
  const [fault] = blockingFindings(candidate);
  if (!fault) return [candidate];
  run.skip('the commit of the held-out tests', `They pass, but break ${fault.rule}. ${fault.message}`, step);
  return [];
}
