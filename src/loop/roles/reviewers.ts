import { builtIn } from '../../agents/prompts.ts';
import { REVIEWERS } from '../../config/loop-schema.ts';
import type { RuleId } from '../../model/rule-ids.ts';
import { TddError } from '../../system/errors.ts';
import { onError } from '../../system/promises.ts';
import { clip } from '../../system/text.ts';
import { askFor } from '../turns/attempt.ts';
import { isSmall } from '../changes.ts';
import type { ReviewFinding } from '../events.ts';
import { describeFindings, judgeFrom } from '../gates/judging.ts';
import { countRound, moveOn } from '../transitions.ts';
import type { Run } from '../run.ts';
import type { Reviewer, Step } from '../state.ts';
import { briefOf, diffOf, findingsOf, wholeFeature } from './brief.ts';
import { reviewSchema } from './review-answer.ts';

const EVENTS = {
  'spec-reviewer': 'spec_review',
  adversary: 'adversarial_review',
  coach: 'quality_coach_review',
} as const;
const PANELS = { three: REVIEWERS, one: ['adversary'], none: [] } as const;
const FOR_ADVERSARY: readonly RuleId[] = ['surviving-mutant', 'hard-coded', 'untested-code'];
/** Each fault costs a run of the tests, and the adversary needs only hints. */
const MOST_MUTANTS = 20;

/** The reviewers work at once. Each finding of a rejection goes to the role that can mend it, and all review again. */
export async function review(run: Run, step: Step): Promise<void> {
  const panel = await panelFor(run, step);
  if (panel.length === 0) {
    run.skip('review', '`execution.review` is "none".');
    return moveOn(run, step, 'explorer');
  }
  const due = panel.filter((role) => !step.reviewedBy.includes(role));
  // Every turn comes to its end before an error is thrown, so that a resumed run need not repeat those that finished.
  const turns = await Promise.allSettled(due.map((role) => reviewOnce(run, step, role, panel.length === 1)));
  for (const turn of turns) if (turn.status === 'rejected') throw turn.reason;

  const answers = panel.flatMap((role) => step.reviews.findLast((one) => one.role === role) ?? []);
  const rejections = answers.filter(({ approved }) => !approved);
  if (rejections.length === 0) return moveOn(run, step, 'explorer', 'coached');

  step.findings = rejections.flatMap(({ role, findings }): ReviewFinding[] =>
    findings.length > 0 ? findings : [{ kind: 'design', message: `The ${role} gave no reason.` }],
  );
  const reasons = step.findings.map(({ message }) => message).join(' ');
  countRound(run, step, `The ${rejections[0]?.role} still rejects the work: ${reasons}`);
  const isDesignOnly = run.state.mode !== 'cover' && step.findings.every(({ kind }) => kind === 'design');
  moveOn(run, step, isDesignOnly ? 'refactorer' : 'tester');
}

async function panelFor(run: Run, step: Step): Promise<readonly Reviewer[]> {
  const { review: wanted } = run.policy.execution;
  if (wanted !== 'auto') return PANELS[wanted];
  return (await isSmall(run, step)) ? PANELS.one : PANELS.three;
}

async function reviewOnce(run: Run, step: Step, role: Reviewer, isAlone: boolean): Promise<void> {
  const earlier = step.reviews.findLast((one) => one.role === role && !one.approved);
  const onlyAddsTests = run.state.mode !== 'cover' && step.commits.every((commit) => commit.role === 'tester');
  const sections = {
    'You are the only reviewer': isAlone ? builtIn('sole-reviewer') : undefined,
    'Your answer': builtIn('review'),
    ...(await briefOf(run, step)),
    ...wholeFeature(run, step),
    'This step needed no new code': onlyAddsTests ? builtIn('already-met') : undefined,
    'The diff': await diffOf(run, step),
    'Surviving mutants and other warnings': role === 'adversary' ? await survivingMutants(run, step) : undefined,
    'Lint findings': role === 'coach' || isAlone ? await warningsOf(run, step, 'coach') : undefined,
    'What you rejected earlier: check that it is mended': earlier && findingsOf(earlier),
  };
  const standsFor = isAlone ? REVIEWERS.filter((other) => other !== role) : [];
  const expected = { key: 'approved', schema: reviewSchema(role) };
  const { approved, findings } = await askFor(run, step, { role, sections, standsFor }, expected);

  step.reviews.push({ role, approved, findings });
  step.reviewedBy.push(role);
  if (role === 'coach') step.coachFindings.push(...findings);
  run.save();
  run.emit(EVENTS[role], step, { approved, findings, ...(isAlone && { alone: true }) });
}

function survivingMutants(run: Run, step: Step): Promise<string | undefined> {
  const skip = onError(TddError, ({ message }) => void run.skip('mutation', message, step));
  return warningsOf(run, step, 'adversary').catch(skip);
}

/** The adversary gets the findings of `FOR_ADVERSARY`, and the coach all others. */
async function warningsOf(run: Run, step: Step, reader: 'adversary' | 'coach'): Promise<string> {
  const isAdversary = reader === 'adversary';
  const options = isAdversary ? { mutate: true, mostMutants: MOST_MUTANTS } : { mutate: false };
  const { report } = await judgeFrom(run, run.repoOf(step), run.startOf(step), run.headOf(step), options);
  const findings = report.findings.filter(({ rule }) => FOR_ADVERSARY.includes(rule) === isAdversary);
  return clip(describeFindings(findings), 20_000) || 'None.';
}
