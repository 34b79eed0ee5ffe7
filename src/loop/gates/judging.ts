import type { Role } from '../../agents/types.ts';
import type { Judgement } from '../../audit/judge.ts';
import type { Tree } from '../../git/tree.ts';
import { commitTree } from '../../git/write.ts';
import { labelOf, observe } from '../../ledger/observe.ts';
import type { TestRun } from '../../ledger/types.ts';
import type { Finding, OpenTest, Report } from '../../model/report.ts';
import type { RuleId } from '../../model/rule-ids.ts';
import type { Outcomes } from '../../replay/outcomes.ts';
import { placeOf } from '../../report/overview.ts';
import { describeDifference } from '../../model/difference.ts';
import { groupBy, unique } from '../../system/collections.ts';
import type { CommitFacts, Move, Trail } from '../../trail/facts.ts';
import { fullMessage } from '../messages.ts';
import { blameTurn, Rejection, ruleBroken } from '../rejection.ts';
import type { Repo, Run } from '../run.ts';
import type { Step, StepCommit } from '../state.ts';

/** The rules about older tests that a commit edits or deletes. */
export const OLDER_TEST_RULES: readonly RuleId[] = ['test-changed', 'test-removed'];
/** A person may skip a test or edit a workflow with only a warning. An agent may not. */
const NEVER_BY_AN_AGENT: readonly RuleId[] = ['test-disabled', 'policy-changed'];

/** A commit that no ref holds yet, and what the judge makes of the step up to it. */
export interface Candidate extends Judgement {
  readonly commit: CommitFacts;
  /** The step's commits, if this one is accepted. */
  readonly commits: StepCommit[];
}

/** Commits `tree` on top of the step, and judges the step. A tester's commit may leave tests failing. */
export async function propose(run: Run, step: Step, tree: Tree, made: Omit<StepCommit, 'sha'>): Promise<Candidate> {
  const repo = run.repoOf(step);
  const sha = await commitTree(repo.repository, run.headOf(step), tree, fullMessage(made));
  const unfinished = made.role !== 'implementer' && made.role !== 'refactorer';
  const judgement = await judgeFrom(run, repo, run.startOf(step), sha, { unfinished }).catch(blameTurn);
  return { ...judgement, commit: judgement.trail.head, commits: [...step.commits, { ...made, sha }] };
}

/** The step as it was before its last commit. A commit that is proposed on it replaces that one. */
export function withoutLastCommit(step: Step): Step {
  return { ...step, commits: step.commits.slice(0, -1) };
}

/** Under `tdd watch` the range holds a person's commits, whose waivers must not stop the agent. */
export function judgeFrom(
  run: Run,
  { judge }: Repo,
  from: string,
  head: string,
  options: { unfinished?: boolean; mutate?: boolean; mostMutants?: number } = {},
): Promise<Judgement> {
  return judge.audit({ ...options, from: [from], head, squash: false, acceptWaivers: run.state.mode === 'watch' });
}

/** The findings that stop an agent's work: errors, and whatever would need a review that an agent can avoid. */
export function blockingFindings({ report, trail }: Judgement): Finding[] {
  return report.findings.filter((finding) => {
    const { severity, waived, rule, commit } = finding;
    if (isLeftToPerson(finding, trail)) return false;
    if (severity !== 'warning') return !waived;
    return commit === trail.head.sha && NEVER_BY_AN_AGENT.includes(rule);
  });
}

/**
 * A step that demands more of its input, such as a header, must add that to the older tests. The audit cannot tell
 * this from an edit that hides a regression, and no retry can change that. So where the red keeps every check of those
 * tests, the step goes on, and the result needs a person's review.
 */
function isLeftToPerson({ rule, severity, commit, tests }: Finding, trail: Trail): boolean {
  const made = trail.commits.find(({ sha }) => sha === commit);
  if (rule !== 'test-changed' || severity !== 'review' || made?.phase !== 'red') return false;
  const keepsItsChecks = ({ before, dropped }: Move): boolean => before?.lastSeen === 'passed' && dropped.length === 0;
  const kept = new Set(made.moves.filter(keepsItsChecks).flatMap(({ after }) => (after ? labelOf(after) : [])));
  return tests.every((test) => kept.has(test));
}

/** Throws a `Rejection` unless the verdict is `pass`, or the only findings are ones that a later gate checks again. */
export function requirePass(judgement: Judgement, isSettledLater: (finding: Finding) => boolean = () => false): void {
  const { report, trail } = judgement;
  const all = blockingFindings(judgement);
  const blocking = all.filter((finding) => !isSettledLater(finding));
  if (blocking.length > 0) {
    const messages = unique(blocking.map(({ rule, message }) => `${rule}: ${message}`));
    const failing = openedInRange(report).map(({ test, message }) => `${test}\n${message}`);
    throw new Rejection('gate', messages.slice(0, 3).join(' '), {
      rules: unique(blocking.map(({ rule }) => rule)),
      detail: [describeFindings(blocking), ...(failing.length > 0 ? ['Failing now:', ...failing] : [])].join('\n\n'),
    });
  }
  const isExplained = all.length > 0 || report.findings.some((finding) => isLeftToPerson(finding, trail));
  if (!isExplained && report.verdict !== 'pass') {
    throw new Rejection('gate', `It needs a person's review. ${report.review.join(' ')}`);
  }
}

/** The open tests, less those that failed before the judged commits. */
export function openedInRange({ open }: Report): OpenTest[] {
  return open.filter(({ commit }) => commit !== null);
}

export function deletesTests({ commit }: Candidate): boolean {
  return commit.moves.some(({ event }) => event === 'removed');
}

/** Source files may hold tests, as in Rust. A person may edit those with only a warning, and an agent may not. */
export function requireTestsUntouched({ report, commit }: Candidate): void {
  const edit = report.findings.find((one) => one.commit === commit.sha && OLDER_TEST_RULES.includes(one.rule));
  if (edit) throw ruleBroken(edit.rule, edit.message);
}

/** Adds the candidates to the step, each on top of the one before. The caller says what is next, and saves. */
export async function accept(run: Run, step: Step, ...candidates: Candidate[]): Promise<void> {
  for (const { commit } of candidates) await run.keep(run.repoOf(step), commit.sha);
  // Nothing is awaited from here on: another step could save the state before the caller has moved this one on.
  for (const candidate of candidates) {
    step.commits = candidate.commits;
    record(run, step, candidate, candidate.commits.at(-1)?.role);
  }
}

function record(run: Run, step: Step, { commit, report }: Candidate, role: Role | undefined): void {
  const { sha, subject, phase, opened, closed } = commit;
  const { passed, failed } = report.commits.at(-1)?.counts ?? {};
  const passes = closed.map((test) => `passed: ${labelOf(test)}`);
  const lines = [subject, describeFailures(opened), ...passes, `${passed} passed, ${failed} failed\n`];
  run.writeLog(step, 'runner', `${phase}-${sha.slice(0, 7)}`, lines.filter(Boolean).join('\n\n'));

  const proof = { commit: sha, subject, tests: [...opened, ...closed].map(labelOf) };
  if (phase === 'red') run.emit('tdd_red_verified', step, proof);
  else if (phase === 'green') run.emit('tdd_green_verified', step, proof);
  else if (role === 'tester') run.emit('tdd_characterization_verified', step, proof);
  else run.emit('tdd_refactor_verified', step, proof);
}

/** The tests of some files, or of all that ran. */
export async function testsIn(outcomes: Outcomes, files: Iterable<string> = outcomes.files.keys()): Promise<TestRun[]> {
  return (await Promise.all([...files].map((file) => observe(outcomes, file)))).flat();
}

/** Runs these test files on a tree. */
export async function runTests({ judge }: Repo, tree: Tree, files: readonly string[]): Promise<TestRun[]> {
  return files.length === 0 ? [] : testsIn(await judge.replay.outcomes(tree, { files }), files);
}

export function describeFindings(findings: readonly Finding[]): string {
  const describe = ({ rule, message, file, line, tests, difference, diff, output, remedy }: Finding): string => {
    const place = file && `at ${placeOf({ file, line })}`;
    const input = difference && describeDifference(difference);
    return [`${rule}: ${message}`, place, input, ...tests, diff, output, remedy].filter(Boolean).join('\n');
  };
  return findings.map(describe).join('\n\n');
}

/** The runner's own words for each test, with its diff and the app's log. Tests that fail alike share them. */
export function describeFailures(tests: readonly TestRun[]): string {
  const alike = groupBy(tests, ({ failure }) => [failure?.message, failure?.detail].filter(Boolean).join('\n'));
  return [...alike]
    .map(([words, some]) => [...some.map((test) => `failed: ${labelOf(test)}`), words].join('\n'))
    .join('\n\n');
}
