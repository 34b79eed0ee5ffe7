import { pathspecOf } from '../../git/pathspec.ts';
import { count, shellLine, shortSha } from '../../system/text.ts';
import type { Events, LoopEvent } from '../events.ts';
import { hasResult, onlyNeedsReview, type RepoState, type State, type Step } from '../state.ts';

export interface Line {
  readonly tone: 'good' | 'bad' | 'red' | 'plain';
  readonly text: string;
}

const TONES_OF_END = { done: 'good', paused: 'plain', failed: 'bad', running: 'bad' } as const;

export function describePlan(steps: readonly Step[]): string {
  const describe = ({ id, title, repo, testLayer, dependsOn }: Step, index: number): string => {
    const facts = [repo && `in ${repo}`, testLayer, dependsOn.length > 0 && `after ${dependsOn.join(', ')}`];
    return `${index + 1}. ${id}: ${title} (${facts.filter(Boolean).join(', ')})`;
  };
  return steps.map(describe).join('\n');
}

/** What a person is told of an event, if anything. */
export function describeEvent(event: LoopEvent, state: State): Line | undefined {
  const say = (tone: Line['tone'], text: string): Line => ({ tone, text });
  switch (event.event) {
    case 'commit_seen':
      return say('plain', `${event.branch} ${shortSha(event.commit)}: ${event.reaction}`);
    case 'run_started': {
      const note = `The run starts from the last commit, without ${count(event.uncommitted ?? 0, 'uncommitted file')}.`;
      return event.uncommitted ? say('plain', note) : undefined;
    }
    case 'run_resumed':
      return say('plain', `Resuming the unfinished run on ${event.branch}. To start anew, give --restart.`);
    case 'design_written':
      return say('plain', `Design\n${event.summary}\n`);
    case 'plan_accepted':
      return say('plain', `Plan, for the branch ${event.branch}\n${describePlan(state.steps)}\n`);
    case 'stage_skipped':
      return say('plain', `Skipped ${event.stage}. ${event.reason}`);
    case 'step_added':
      return say('plain', `added by the ${event.by}: ${event.title}`);
    case 'attempt_rejected':
      return say('bad', `${event.role}, attempt ${event.attempt}, discarded (${event.cause}). ${event.message}`);
    case 'tdd_red_verified':
      return say('red', commitLine('red', event, count(event.tests.length, 'test fails', 'tests fail')));
    case 'tdd_green_verified':
      return say('good', commitLine('green', event, count(event.tests.length, 'test passes', 'tests pass')));
    case 'tdd_refactor_verified':
      return say('good', commitLine('refactor', event));
    case 'tdd_characterization_verified':
      return say('good', commitLine('tests', event, event.subject));
    case 'spec_review':
    case 'adversarial_review':
    case 'quality_coach_review': {
      const verdict = `${event.event.replaceAll('_', ' ')}: ${event.approved ? 'approved' : 'rejected'}`;
      const findings = event.findings.map(({ message }) => `- ${message}`);
      return say(event.approved ? 'plain' : 'bad', [verdict, ...findings].join('\n'));
    }
    case 'exploratory_testing':
      return say('plain', ['explored', ...event.findings.map(({ kind, title }) => `- ${kind}: ${title}`)].join('\n'));
    case 'step_returned':
      return say('bad', `back to the ${event.to}, with the red kept. ${event.reason}`);
    case 'docs_written':
      return say('good', commitLine('docs', event, event.files.join(', ')));
    case 'step_conflict':
      return say('bad', `conflict, so it is redone on the result. ${event.message}`);
    case 'step_paused':
      return say('plain', `paused: read its tests with \`git show ${shortSha(event.commit)}\``);
    case 'step_done':
      return say('good', 'done');
    case 'step_escalated':
      return say('bad', `escalated. ${event.reason}`);
    case 'step_skipped':
      return say('bad', event.reason);
    case 'run_finished':
      return say(TONES_OF_END[state.status], `\n${describeEnd(state, event).join('\n')}`);
    default:
      return undefined;
  }
}

function commitLine(kind: string, { commit }: { commit: string }, ...details: string[]): string {
  return [kind.padEnd('refactor'.length), shortSha(commit), ...details].join('  ');
}

export function describeResult({ steps, repos }: State): string[] {
  const done = steps.filter(({ status }) => status === 'done').length;
  const progress = `${done} of ${count(steps.length, 'step')} done`;
  const [only, other] = repos;
  if (!other)
    return [hasResult(only) ? `${progress}, on the branch ${only.branch}.` : `${progress}.`, ...describeFinal(only)];
  const each = repos
    .filter(hasResult)
    .map((repo) => [`${repo.name}: the branch ${repo.branch}.`, ...describeFinal(repo)]);
  return [`${progress}.`, ...each.map((lines) => lines.join(' '))];
}

function describeFinal({ final }: RepoState): string[] {
  if (!final) return [];
  return [
    `Final audit: ${final.verdict}. Whole suite: ${final.passed} passed, ${final.failed} failed.`,
    ...final.unexpected.map((test) => `${test} passed earlier, and failed in the last run.`),
  ];
}

/** The cost of some turns, which may be known only in part. */
export function describeCost({ turns, cost, unpriced }: { turns: number; cost: number; unpriced: number }): string {
  if (unpriced === turns) return 'not reported';
  return `${unpriced > 0 ? 'at least ' : ''}$${cost.toFixed(cost < 1 ? 4 : 2)}`;
}

function describeEnd(state: State, { unsigned, report }: Events['run_finished']): string[] {
  const { status, mode, adopted } = state;
  const total = Object.values(state.spent).reduce(
    (sum, one) => ({ turns: sum.turns + one.turns, cost: sum.cost + one.cost, unpriced: sum.unpriced + one.unpriced }),
    { turns: 0, cost: 0, unpriced: 0 },
  );
  // Git will not merge over a person's uncommitted tests, unless they are staged as the result has them.
  const staging = adopted ? `${shellLine(['git', 'add', ...adopted.map(pathspecOf)])} && ` : '';
  const results = state.repos.filter(hasResult);
  const git = (repo: RepoState, ...args: string[]): string =>
    shellLine(['git', ...(repo.path === '.' ? [] : ['-C', repo.path]), ...args]);
  const sign = results.map((repo) => git(repo, 'rebase', '--force-rebase', shortSha(repo.base), repo.branch));
  const merge = results.map((repo) => git(repo, 'merge', repo.branch));
  const take = staging + merge.join(' && ');
  const afterFailure = onlyNeedsReview(state)
    ? `To take the work, once you have read the findings of the audit: ${take}`
    : 'To try again what is left: tdd run --resume';
  const advice = {
    done: results.length > 0 ? `To take the work: ${take}` : '',
    paused: 'To approve the tests and go on: tdd run --resume',
    failed: mode === 'watch' ? '' : afterFailure,
    running: '',
  };
  return [
    ...describeResult(state),
    `Agent: ${count(total.turns, 'turn')}, cost ${describeCost(total)}.`,
    report ? `Report: ${report}` : '',
    unsigned && status === 'done' ? `To sign its commits: ${sign.join(' && ')}` : '',
    advice[status],
  ].filter(Boolean);
}
