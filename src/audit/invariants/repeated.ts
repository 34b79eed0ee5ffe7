import { labelOf } from '../../ledger/observe.ts';
import type { TestRun } from '../../ledger/types.ts';
import type { Rerun } from '../../probes/reruns.ts';
import type { CommitFacts, Trail } from '../../trail/facts.ts';
import type { Judged } from '../findings.ts';

// A failure earns credit or blame only once it has been seen to repeat.

/** A test that the range wrote is meant to fail. Any other may fail by chance, and must repeat that more often. */
const TIMES = { written: 1, other: 4 };

/** The outcomes that errors and reviews rest on. */
export function behindBlame(trail: Trail, judged: readonly Judged[]): Rerun[] {
  const runs = judged.flatMap(({ raw, severity }) => (severity === 'warning' ? [] : (raw.basis ?? [])));
  return withTimes(
    trail.commits,
    runs.filter((run) => run !== undefined),
  );
}

/** The failures that make a commit a green. A symbol that does not exist is not missing by chance. */
export function behindCredit(commit: CommitFacts): Rerun[] {
  const { moves, closed, derived, editPhase } = commit;
  const reds = moves.flatMap(({ before, after }) => (before && after && closed.includes(after) ? before : []));
  const runs = editPhase === 'combined' ? derived : reds;
  const isSure = ({ failure, outcome }: TestRun): boolean =>
    failure?.kind === 'syntax' || failure?.kind === 'missing' || outcome === 'passed';
  return withTimes(
    [commit],
    runs.filter((run) => !isSure(run)),
  );
}

function withTimes(commits: readonly CommitFacts[], runs: readonly TestRun[]): Rerun[] {
  const written = new Set(
    commits.flatMap(({ moves }) =>
      moves.flatMap(({ event, edited, before, after }) => {
        const isWritten = edited || event === 'removed' || before?.open?.cause === 'red';
        return isWritten ? [before, after].flatMap((test) => (test ? labelOf(test) : [])) : [];
      }),
    ),
  );
  return runs.map((run) => ({ run, times: written.has(labelOf(run)) ? TIMES.written : TIMES.other }));
}
