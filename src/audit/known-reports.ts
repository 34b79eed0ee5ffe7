import type { Tree } from '../git/tree.ts';
import type { Report } from '../model/report.ts';
import { mayBeTheMachine } from '../replay/outages.ts';
import type { Outcomes } from '../replay/outcomes.ts';
import type { Replay } from '../replay/replay.ts';
import { groupBy, unique } from '../system/collections.ts';
import { treesOf } from '../trail/walk.ts';
import type { Judgement, Range, RangePlan } from './plan.ts';

/** The reports of earlier audits, kept in the cache. */
export class KnownReports {
  private readonly replay: Replay;
  private readonly rules: unknown;

  /** `rules` is all that a verdict depends on, apart from the range and the test runs. */
  constructor(replay: Replay, rules: unknown) {
    this.replay = replay;
    this.rules = rules;
  }

  /** The report of an earlier audit of these very commits under these very rules, if it still holds. */
  async find(plan: RangePlan, range: Range): Promise<Report | undefined> {
    const report = (await this.entryOf(plan, range)).items[0]?.value;
    if (report) return (await this.failsAsBefore(plan, report)) ? report : undefined;
    if (!range.unfinished) return undefined;
    // Work that passes as finished passes as work in progress too.
    const finished = await this.find(plan, { ...range, unfinished: false });
    return finished?.verdict === 'pass' ? finished : undefined;
  }

  async keep(plan: RangePlan, range: Range, { report, trail }: Judgement): Promise<void> {
    const results = unique(trail.commits.flatMap(({ ledger }) => ledger.outcomes.units));
    const mayDifferNextTime = trail.flaky.size > 0 || results.some(mayBeTheMachine);
    if (!mayDifferNextTime) (await this.entryOf(plan, range)).add(trail.head.tree, report);
  }

  private entryOf(plan: RangePlan, range: Range): ReturnType<typeof this.replay.cacheEntry<Report>> {
    const trees = treesOf(plan.revisions).map(({ tree }) => tree);
    const commits = [...plan.revisions, ...(plan.squashed ?? [])].map(({ sha }) => sha);
    const flags = [range.acceptWaivers, range.mutate, range.unfinished, range.squash, this.replay.full].map(Boolean);
    const switches = [...flags, range.mostMutants];
    return this.replay.cacheEntry<Report>(
      trees,
      this.rules,
      commits,
      plan.head,
      plan.leadIn,
      switches,
      range.pullRequest,
    );
  }

  /** Runs the failures in doubt again. Without this, two unlucky runs would fail a range for good. */
  private async failsAsBefore(plan: RangePlan, report: Report): Promise<boolean> {
    const repeats = async ([tree, failures]: [Tree, Failure[]]): Promise<boolean> => {
      const files = failures.map(({ file }) => file);
      const before = statusesIn(await this.replay.outcomes(tree, { files }));
      return before === statusesIn(await this.replay.outcomes(tree, { files, fresh: true }));
    };
    const byTree = groupBy(failuresInDoubt(plan, report), ({ tree }) => tree);
    return (await Promise.all([...byTree].map(repeats))).every(Boolean);
  }
}

interface Failure {
  tree: Tree;
  file: string;
}

/**
 * The failures that chance or the machine may have caused: those of tests that passed before, and crashes and timeouts
 * at the head. A red that fails its assertion does what it was written to do.
 */
function failuresInDoubt({ revisions }: RangePlan, { verdict, findings, open }: Report): Failure[] {
  if (verdict === 'pass') return [];
  const at = (revision: { tree: Tree } | undefined, file: string | undefined): Failure[] =>
    revision && file !== undefined ? [{ tree: revision.tree, file }] : [];
  const regressions = findings.filter(({ rule }) => rule === 'regression');
  const crashes = open.filter(({ kind, cause }) => cause !== 'base' && (kind === 'exception' || kind === 'timeout'));
  return [
    ...regressions.flatMap(({ commit, file }) =>
      at(
        revisions.find(({ sha }) => sha === commit),
        file,
      ),
    ),
    ...crashes.flatMap(({ file }) => at(revisions.at(-1), file)),
  ];
}

function statusesIn({ files }: Outcomes): string {
  const ofFiles = [...files.values()].map(({ file, failure, tests }) => [
    file,
    Boolean(failure),
    tests.map(({ status }) => status),
  ]);
  return JSON.stringify(ofFiles);
}
