import { sourceFiles } from '../../history/edits.ts';
import { forkOf } from '../../history/fork.ts';
import { importersOf } from '../../history/importers.ts';
import { labelOf } from '../../ledger/observe.ts';
import { isTestName, looksLikeTest } from '../../model/paths.ts';
import type { NotChecked } from '../../model/report.ts';
import { Reach } from '../../probes/reach.ts';
import type { Lack } from '../../replay/lack/types.ts';
import type { Outcomes } from '../../replay/outcomes.ts';
import type { Replay } from '../../replay/replay.ts';
import { names } from '../../replay/selection.ts';
import { unique } from '../../system/collections.ts';
import { TddError } from '../../system/errors.ts';
import { count, shortSha } from '../../system/text.ts';
import type { Trail } from '../../trail/facts.ts';
import { type Judged, outputOf } from '../findings.ts';

// A verdict rests on tests that ran. Each check here throws where they did not, so that no commit is blamed or passed.

const NAME_THE_RUNNER =
  'Add a test script that runs a known runner, or name the command and its committed folder under `framework` in .tdd.config.json.';

/** With no runner, nothing could have been red. That must not read as a fault of the commits, or as a pass. */
export async function requireRunners(replay: Replay, commits: Trail['commits']): Promise<void> {
  if (commits.some(({ edits }) => edits.files.some(({ kind }) => kind !== 'exempt'))) {
    await requireRunner(
      replay,
      commits.toReversed().flatMap(({ tree, edits }) => [tree, edits.before]),
    );
  }
  for (const { sha, subject, tree } of commits.filter(
    ({ evidence }) => evidence && evidence.shows !== 'same-program',
  )) {
    if ((await replay.projects(tree)).length > 0 || !tree.paths().some(looksLikeTest)) continue;
    const cause = `At ${shortSha(sha)} (${subject}): there are tests, and no known runner for them.`;
    throw new TddError(cause, `${NAME_THE_RUNNER} Or audit from a later base.`);
  }
}

/** Throws unless one of the trees has a test runner. */
export async function requireRunner(replay: Replay, trees: readonly Outcomes['tree'][]): Promise<void> {
  for (const tree of trees) if ((await replay.projects(tree)).length > 0) return;
  throw new TddError('No test runner was found in this repository.', NAME_THE_RUNNER);
}

/** Throws where the environment lacks something that the changed code's tests need. Any other lack is only noted. */
export async function requireEnvironment(
  replay: Replay,
  trail: Trail,
  judged: readonly Judged[],
): Promise<NotChecked[]> {
  const blaming = judged.filter(({ severity }) => severity !== 'warning');
  if (!trail.finished && blaming.length === 0) return [];
  const { findLack } = await import('../../replay/lack/index.ts');
  const lacks = await findLack(replay, trail.head.ledger.outcomes, forkOf(trail.commits));
  for (const lack of lacks) {
    // Many projects keep some tests behind a variable. That matters only where a commit would be blamed for it.
    const isByChoice = lack.kind === 'variable' && !blaming.some(({ rule }) => rule.id === 'no-red');
    const concernsChange = !isByChoice && (concernsRange(lack, trail, blaming) || (await hidesChange(lack, trail)));
    if (concernsChange || !somePass(trail.head.ledger.outcomes)) throw new TddError(lack.cause, lack.remedy);
  }
  return lacks.map(({ cause, remedy }) => ({ rule: 'regression', reason: `${cause} ${remedy}` }));
}

/** One of the tests that cannot run was written in the range, or would bring blame on a commit. */
function concernsRange({ tests }: Lack, { commits }: Trail, blaming: readonly Judged[]): boolean {
  const written = commits.flatMap(({ moves }) =>
    moves.flatMap(({ edited, before, after }) => {
      const isWritten = edited && after && (!before || before.case?.body.join() !== after.case?.body.join());
      return isWritten ? after : [];
    }),
  );
  const involved = [...written, ...blaming.flatMap(({ raw }) => raw.tests ?? [])];
  return tests.some(({ file, name }) =>
    involved.some((test) => (name ? labelOf(test) === labelOf({ file, name }) : test.file === file)),
  );
}

/** Some changed source is used by tests that cannot run, and by none that pass. */
async function hidesChange({ tests }: Lack, { commits, head }: Trail): Promise<boolean> {
  const { outcomes } = head.ledger;
  const reach = new Reach(outcomes);
  const stopped = unique(tests.map(({ file }) => file));
  const changed = unique(commits.flatMap(({ edits }) => (edits.source.behaviour ? sourceFiles(edits) : [])));
  for (const file of changed.filter((one) => head.tree.has(one) && !reach.loads(one))) {
    const traces = stopped.flatMap((test) => outcomes.files.get(test)?.unit.trace ?? []);
    if (traces.some((trace) => names(trace, file))) return true;
    if ((await importersOf(head.tree, file, (other) => stopped.includes(other))).length > 0) return true;
  }
  return false;
}

/** Throws where tests exist and none passes at the head, unless it is the range that stopped them. */
export async function requireAPass(
  replay: Replay,
  { commits, head }: Trail,
  atHead: Outcomes,
  judged: readonly Judged[],
): Promise<void> {
  if (somePass(atHead)) return;
  const stoppers = ['regression', 'open-red', 'broken-red', 'still-red', 'test-disabled', 'test-removed'];
  const isBlamed = judged.some(({ rule, severity }) => severity === 'error' && stoppers.includes(rule.id));
  // Where the base has tests and not one ever passes, it is the environment that stops them.
  const atBase = (commits[0] ?? head).ledgerBefore.outcomes;
  const couldRun =
    atBase.files.size === 0 || somePass(atBase) || commits.some(({ ledger }) => somePass(ledger.outcomes));
  if (isBlamed && couldRun) return;
  const files = [...atHead.files.values()];
  const runs = files.flatMap((file) => [...(file.failure ? [file] : []), ...file.tests]);
  if (runs.length > 0) {
    throw new TddError(
      `No test passes at the head, so nothing is verified: ${count(runs.length, 'test or file', 'tests or files')} failed or did not run.`,
      'Run `tdd doctor`. If the tests need an ignored file, a variable or a build, set `copy`, `env` or `prepare` in .tdd.config.json.',
      outputOf(runs.find(({ failure }) => failure)),
    );
  }
  const written = head.tree.paths().find(isTestName);
  if (written === undefined || (await replay.projects(head.tree)).length === 0) return;
  throw new TddError(`No test ran at the head, although there is ${written}.`, NAME_THE_RUNNER);
}

function somePass({ files }: Outcomes): boolean {
  return [...files.values()].some(({ tests }) => tests.some(({ status }) => status === 'passed'));
}
