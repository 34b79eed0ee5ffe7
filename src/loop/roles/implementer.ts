import { builtIn, type Sections } from '../../agents/prompts.ts';
import type { Tree } from '../../git/tree.ts';
import type { Kind } from '../../history/kinds.ts';
import { openTests } from '../../ledger/ledger.ts';
import { isFailing } from '../../ledger/observe.ts';
import type { TestRun } from '../../ledger/types.ts';
import { guardsOf } from '../../quality/map/guards.ts';
import { unique } from '../../system/collections.ts';
import { filterAsync } from '../../system/promises.ts';
import { bullets, clip } from '../../system/text.ts';
import { attempt, recordRejection, type Tries, withRetries } from '../turns/attempt.ts';
import { changedFiles, patchBetween } from '../changes.ts';
import { commandsOnRealCode } from '../turns/commands.ts';
import { accept, type Candidate, describeFailures, judgeFrom, runTests } from '../gates/judging.ts';
import { FaultyTests, gateGreen, gateRemoval } from '../gates/green.ts';
import { TooNarrow } from '../gates/held-out.ts';
import { countRound, moveOn, takeBackRed } from '../transitions.ts';
import { Escalation, Rejection, Stopped } from '../rejection.ts';
import type { Repo, Run } from '../run.ts';
import type { Step } from '../state.ts';
import { briefOf, describeGuarded, diffOf } from './brief.ts';
import { hasRefactoringToDo } from './refactorer.ts';
import { checkSnapshots } from './revision.ts';
import { readWorkAnswer } from './work-answer.ts';

const SNAPSHOT = /(^|\/)(__snapshots__|snapshots)\/|\.(snap|snapshot|ambr|golden)$|\.approved\.\w+$/;

/** How the implementer's tries end, short of an escalation. */
type Outcome =
  | { kind: 'green'; candidates: Candidate[] }
  | { kind: 'faulty-tests'; rejection: Rejection }
  | { kind: 'objection'; objection: NonNullable<Step['objection']> };

/** Closes the step's red. What only the tester can mend goes back to the tester. */
export async function implementer(run: Run, step: Step): Promise<void> {
  const outcome = await implement(run, step);
  switch (outcome.kind) {
    case 'faulty-tests':
      recordRejection(run, step, 'tester', outcome.rejection, step);
      countRound(run, step, `The tester's tests were at fault every time. The last: ${outcome.rejection.message}`);
      return takeBackRed(run, step, step.feedback);
    case 'objection':
      return sendToTester(run, step, outcome.objection);
    case 'green': {
      const commits = outcome.candidates.at(-1)?.commits ?? step.commits;
      const next = (await hasRefactoringToDo(run, { ...step, commits })) ? 'refactorer' : 'review';
      await accept(run, step, ...outcome.candidates);
      return moveOn(run, step, next, 'green');
    }
  }
}

function sendToTester(run: Run, step: Step, objection: NonNullable<Step['objection']>): void {
  const isHeldOut = objection.kind === 'held-out';
  const reason = isHeldOut
    ? 'The code keeps failing the held-out tests.'
    : `The implementer objects to the tests: ${clip(objection.message, 2000)}`;
  countRound(run, step, reason);
  step.objection = { ...objection, message: run.redact(objection.message) };
  moveOn(run, step, 'revision');
  run.emit('step_returned', step, { to: 'tester', reason });
}

function implement(run: Run, step: Step): Promise<Outcome> {
  let earlier: Rejection | undefined;
  return withRetries(run, step, 'implementer', async (tries): Promise<Outcome> => {
    try {
      return { kind: 'green', candidates: await tryGreen(run, step, tries) };
    } catch (error) {
      if (error instanceof Stopped && error.role === 'implementer' && run.state.mode !== 'watch') {
        return { kind: 'objection', objection: { kind: 'contradiction', message: error.reason } };
      }
      if (!(error instanceof Rejection)) throw error;
      const outcome = beyondImplementer(run, step, error, earlier);
      earlier = error;
      if (!outcome) throw error;
      if (outcome.kind === 'objection') recordRejection(run, step, 'implementer', error, tries);
      return outcome;
    }
  });
}

/** What to do about a rejection that another try could not mend. `earlier` is the rejection before it. */
function beyondImplementer(
  run: Run,
  step: Step,
  rejection: Rejection,
  earlier: Rejection | undefined,
): Outcome | undefined {
  const repeats = (rule: string): boolean => [rejection, earlier].every((one) => one?.rules.includes(rule));
  const isTestersRed = step.commits.at(-1)?.role === 'tester';
  if (rejection instanceof FaultyTests) {
    if (isTestersRed) return { kind: 'faulty-tests', rejection };
    throw new Escalation(`The fault lies in your tests, which no agent may edit. ${rejection.message}`);
  }
  // A green that cannot be made smaller needs a red that asks for less.
  if (isTestersRed && repeats('large-green')) return { kind: 'faulty-tests', rejection };
  // A held-out test may be wrong, and the implementer cannot see it to say so.
  if (rejection instanceof TooNarrow && repeats('too-narrow')) {
    return { kind: 'objection', objection: { kind: 'held-out', message: clip(rejection.forTester, 20_000) } };
  }
  // If older tests still fail on the last try, they may contradict the red, even if the implementer has not said so.
  const isLastTry = step.tries >= run.policy.antiCheat.maxRetries;
  if (isTestersRed && isLastTry && repeats('regression')) {
    const message = `Its code keeps breaking older tests.\n\n${clip(rejection.detail, 20_000)}`;
    return { kind: 'objection', objection: { kind: 'contradiction', message } };
  }
  return undefined;
}

async function tryGreen(run: Run, step: Step, tries: Tries): Promise<Candidate[]> {
  const repo = run.repoOf(step);
  const before = await run.treeOf(step);
  const red = await redTestsOf(run, step, before);
  const isRemoval = red.length === 0 && step.commits.at(-1)?.role === 'tester';
  const isSnapshot = (file: string, kind: Kind): boolean =>
    kind === 'support' && before.has(file) && SNAPSHOT.test(file);
  const redFiles = unique(red.map(({ file }) => file));
  const frozen = await filterAsync(redFiles, async (file) => (await repo.judge.kinds.of(before, file)) === 'test');
  const mayEdit = { kinds: ['source', 'exempt'], frozen, also: isSnapshot } as const;
  const sections = await sectionsFor(run, step, before, red, isRemoval);
  const commands = await commandsOnRealCode(run, repo, before);
  const work = await attempt(run, step, { role: 'implementer', sections, mayEdit, commands }, tries);

  const snapshots = await changedFiles(repo, before, work.tree, 'support');
  const code = before.changedPaths(work.tree).filter((file) => !snapshots.includes(file));
  if (code.length === 0) throw new Rejection('no-change', 'No source was changed, so the tests still fail.');
  if (snapshots.length > 0) await checkSnapshots(run, step, before.withFrom(work.tree, snapshots));

  const tree = (await run.treeOf(step)).withFrom(work.tree, code);
  const { summary } = readWorkAnswer(work.text);
  try {
    return isRemoval ? [await gateRemoval(run, step, tree)] : await gateGreen(run, step, tree, red, summary);
  } catch (error) {
    if (error instanceof Rejection) error.discarded = await patchBetween(before, before.withFrom(work.tree, code));
    throw error;
  }
}

async function sectionsFor(
  run: Run,
  step: Step,
  tree: Tree,
  red: readonly TestRun[],
  isRemoval: boolean,
): Promise<Sections> {
  return {
    'This step removes behaviour': isRemoval ? builtIn('removal') : undefined,
    ...(await briefOf(run, step)),
    'The step so far': await diffOf(run, step, { heldOut: false }),
    'The failing tests': clip(describeFailures(red), 20_000),
    'Tests that guard the files you will touch': await describeGuards(run.repoOf(step), step, tree),
  };
}

/** A person's tests may have been committed before the run, and then no commit of the step opened them. */
async function redTestsOf(run: Run, step: Step, tree: Tree): Promise<TestRun[]> {
  const repo = run.repoOf(step);
  const given = run.state.mode === 'tests' ? (await runTests(repo, tree, step.testFiles)).filter(isFailing) : [];
  if (step.commits.length === 0) return given;
  const { trail } = await judgeFrom(run, repo, run.startOf(step), run.headOf(step), { unfinished: true });
  const opened = openTests(trail.head.ledger).filter(({ open }) => open.commit !== null);
  return [...given, ...opened.filter(({ file }) => !given.some((test) => test.file === file))];
}

async function describeGuards({ judge }: Repo, step: Step, tree: Tree): Promise<string> {
  const files = step.implementationFiles.filter((file) => tree.has(file));
  const guarded = files.length > 0 ? await guardsOf(judge, tree, files) : [];
  return bullets(guarded.map(describeGuarded));
}
