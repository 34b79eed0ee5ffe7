import type { Tree } from '../../git/tree.ts';
import { labelOf, observe } from '../../ledger/observe.ts';
import type { Test, TestRun } from '../../ledger/types.ts';
import { outcomeOf } from '../../probes/outcome-of.ts';
import { holdsFailure, type Outcomes } from '../../replay/outcomes.ts';
import type { Replay } from '../../replay/replay.ts';
import { groupBy, unique } from '../../system/collections.ts';
import type { CommitFacts, Trail } from '../../trail/facts.ts';
import { agree, capitalised, these } from '../../trail/wording.ts';
import type { Judged } from '../findings.ts';
import { rule as openRed } from '../rules/open-red.ts';
import { rule as regression } from '../rules/regression.ts';

/**
 * The last check: a test that fails at the head, and did not fail at the base, is an error. It looks only at the
 * project's own run of the head, so no exemption, revert or subject can change what it finds.
 */
export async function unreportedFailures(
  replay: Replay,
  trail: Trail,
  atHead: Outcomes,
  judged: readonly Judged[],
): Promise<Judged[]> {
  const recorded = new Map([...trail.head.ledger.files.values()].flat().map((test) => [labelOf(test), test]));
  const isReported = reportedBy(judged, trail, atHead);
  // The ledger runs files apart. A test that needs another file fails there, and may pass in the project's own run.
  const ranApart = ({ file }: TestRun): boolean =>
    atHead.files.get(file)?.unit === trail.head.ledger.outcomes.files.get(file)?.unit;
  let failures = (await failuresIn(atHead))
    .filter((run) => !isReported(run) && !trail.flaky.has(labelOf(run)))
    .filter((run) => !(failedAtBase(run, recorded) && ranApart(run)));
  for (const base of failures.length > 0 ? basesOf(trail) : []) {
    const outcomes = await replay.outcomes(base, { whole: true });
    failures = failures.filter((run) => (failedAtBase(run, recorded) ? passes(outcomes, run) : !fails(outcomes, run)));
  }

  const blamed = await Promise.all(
    failures.map(async (run) => ({ run, ...(await blame(replay, trail, run, recorded.get(labelOf(run)))) })),
  );
  return [...groupBy(blamed, ({ commit, rule }) => `${commit.sha} ${rule.id}`).values()].flatMap((group): Judged[] => {
    const { commit, rule } = group[0] as (typeof blamed)[number];
    const severity = trail.levels[rule.id];
    const tests = group.map(({ run }) => run);
    const passesAlone = tests.every((run) => !fails(trail.head.ledger.outcomes, run));
    const alone = passesAlone
      ? ` ${agree(tests, 'It passes', 'They pass')} alone, so another test leaves something behind.`
      : '';
    const message = `${capitalised(these(tests))} ${agree(tests, 'fails', 'fail')} at the head, and did not at the base.${alone}`;
    const remedy = passesAlone
      ? 'Make each test undo what it sets, or keep that state out of the module.'
      : 'Make the tests pass at the head.';
    return severity === 'off'
      ? []
      : [{ rule, severity, raw: { commit, tests, message, remedy, failed: tests[0], basis: tests } }];
  });
}

/** As the runner reports them: a marker does not excuse a failure. A file that failed as a whole has no name. */
async function failuresIn(outcomes: Outcomes): Promise<TestRun[]> {
  const failures: TestRun[] = [];
  for (const { file, failure } of [...outcomes.files.values()].filter(holdsFailure)) {
    const failed = (await observe(outcomes, file))
      .map((run) => outcomeOf(outcomes, run))
      .filter(({ outcome }) => outcome === 'failed');
    const whole = { tree: outcomes.tree, file, name: [], nth: 0, case: undefined, outcome: 'hidden', failure } as const;
    failures.push(...failed, ...(failure ? [whole] : []));
  }
  return failures.map((run) => ({ ...run, whole: true }));
}

function fails(outcomes: Outcomes, run: TestRun): boolean {
  if (run.name.length === 0) return outcomes.files.get(run.file)?.failure !== undefined;
  return ['failed', 'hidden'].includes(outcomeOf(outcomes, run).outcome);
}

function passes(outcomes: Outcomes, run: TestRun): boolean {
  if (run.name.length === 0) return outcomes.files.has(run.file) && !fails(outcomes, run);
  return outcomeOf(outcomes, run).outcome === 'passed';
}

/** Whether a finding that was not downgraded names the test, or one in the unit that it cannot load with. */
function reportedBy(judged: readonly Judged[], { levels }: Trail, { files }: Outcomes): (run: TestRun) => boolean {
  const standing = judged.filter(
    ({ rule, severity }) =>
      severity === 'error' || ([openRed.id, regression.id].includes(rule.id) && severity === levels[rule.id]),
  );
  const tests = standing.flatMap(({ raw }) => raw.tests ?? []);
  const labels = new Set(tests.map(labelOf));
  const units = new Set(tests.map(({ file }) => files.get(file)?.unit));
  return (run) => (run.name.length === 0 ? units.has(files.get(run.file)?.unit) : labels.has(labelOf(run)));
}

/** By the ledger, which follows a test that moves or takes another title. */
function failedAtBase(run: TestRun, recorded: ReadonlyMap<string, Test>): boolean {
  const isInherited = (test: Test | undefined): boolean => test?.open?.cause === 'base' && test.id.startsWith('base ');
  if (run.name.length > 0) return isInherited(recorded.get(labelOf(run)));
  const inFile = [...recorded.values()].filter(
    ({ file, outcome, name }) => file === run.file && (outcome === 'hidden' || name.length === 0),
  );
  return inFile.length > 0 && inFile.every(isInherited);
}

/** Where the range began, and what it merged in. */
function basesOf({ commits }: Trail): Tree[] {
  const inRange = new Set<string | null>(commits.map(({ sha }) => sha));
  return unique(
    commits.flatMap(({ parents }) => parents.filter(({ sha }) => !inRange.has(sha)).map(({ tree }) => tree)),
  );
}

/** The commit that opened the test, or else the one since which it fails. */
async function blame(
  replay: Replay,
  { commits, head }: Trail,
  run: TestRun,
  test: Test | undefined,
): Promise<{ commit: CommitFacts; rule: Judged['rule'] }> {
  const opener = commits.find(({ sha }) => sha === test?.open?.commit);
  if (opener) return { commit: opener, rule: test?.open?.cause === 'red' ? openRed : regression };
  let commit = head;
  while (commit.parent && fails(await replay.outcomes(commit.parent.tree, { whole: true }), run))
    commit = commit.parent;
  return { commit, rule: regression };
}
