import { withJudge } from '../../audit/with-judge.ts';
import { requireRunner } from '../../audit/invariants/tests-ran.ts';
import { commitsBetween } from '../../history/range.ts';
import { loadRevisions } from '../../history/revision.ts';
import type { Judge } from '../../audit/judge.ts';
import type { Tree } from '../../git/tree.ts';
import { forkOf } from '../../history/fork.ts';
import { mutate } from '../../quality/mutation/mutate.ts';
import { renderMutation, tally } from '../../quality/mutation/report.ts';
import { strykerReport } from '../../quality/mutation/stryker.ts';
import { changedLines, type Target } from '../../quality/mutation/targets.ts';
import { sourceAmong } from '../../quality/paths.ts';
import { TddError } from '../../system/errors.ts';
import { defineCommand, wantsJson } from '../command.ts';
import { judgeOptions, RANGE_FLAGS, REPLAY_FLAGS } from '../judge-flags.ts';
import { deliver } from '../output.ts';
import { withProgress } from '../../system/progress.ts';

export const command = defineCommand({
  operands: '[range]',
  summary: 'Seed faults in changed lines, and show those that no test notices',
  flags: {
    '--all': 'Seed faults in every source file',
    '--threshold <percent>': 'Exit with 1 where the kill rate is lower (default: `mutation.threshold`)',
    '--format <format>': "text, or json for Stryker's viewer",
    '--output <file>': 'Write the report to a file',
    ...RANGE_FLAGS,
    ...REPLAY_FLAGS,
  },

  async run([range], flags) {
    const asJson = wantsJson(flags);
    const asked = percentage(flags.threshold);
    const { base, head = 'HEAD', ...options } = judgeOptions(range, flags);
    if (flags.all && base !== undefined) {
      throw new TddError('--all was given together with a base.', 'Give one or the other.');
    }

    const { report, counts, threshold } = await withProgress((onProgress) =>
      withJudge({ ...options, base: flags.all ? head : base, head, onProgress }, async (judge) => {
        const { tree, targets } = await (flags.all ? wholeProject(judge) : changesUpTo(judge, head));
        await requireRunner(judge.replay, [tree]);
        const threshold = asked ?? judge.policy.mutation.threshold;
        const onTried = (done: number, total: number): void => onProgress({ activity: 'trying mutants', done, total });
        const run = await mutate(judge.replay, tree, targets, { onTried });
        const text = asJson ? JSON.stringify(await strykerReport(run, threshold)) : await renderMutation(run);
        return { report: text, counts: tally(run), threshold };
      }),
    );
    await deliver(report, flags.output);

    // If no test reaches the code there is no kill rate, and that must not count as meeting the threshold.
    const rate = counts.rate ?? (counts.uncovered > 0 ? 0 : 100);
    if (threshold === undefined || rate >= threshold) return 0;
    console.error(`The kill rate is below the threshold of ${threshold}%.`);
    return 1;
  },
});

interface Scope {
  tree: Tree;
  targets: Target[];
}

async function wholeProject({ kinds, base: { tree } }: Judge): Promise<Scope> {
  return { tree, targets: (await sourceAmong(kinds, tree, tree.paths())).map((file) => ({ file })) };
}

async function changesUpTo({ repository, kinds, base }: Judge, head: string): Promise<Scope> {
  const sha = await repository.resolveCommit(head);
  const revisions = await loadRevisions(repository, await commitsBetween(repository, base.sha ? [base.sha] : [], sha));
  const tree = await repository.treeOf(sha);
  return { tree, targets: await changedLines(kinds, forkOf(revisions), tree) };
}

function percentage(value: string | undefined): number | undefined {
  if (value === undefined) return undefined;
  const percent = Number(/^\s*(\d+(?:\.\d+)?)\s*%?\s*$/.exec(value)?.[1]);
  if (percent <= 100) return percent;
  throw new TddError(`--threshold cannot be "${value}".`, 'Give a percentage from 0 to 100, as in --threshold 80.');
}
