import { withJudgeOf } from '../../audit/with-judge.ts';
import { areNested, isBranchName, listBranches } from '../../git/branches.ts';
import type { Repository } from '../../git/repository.ts';
import { currentBranch } from '../../git/upstream.ts';
import { withRepository } from '../../git/with-repository.ts';
import { setRef } from '../../git/write.ts';
import { EXIT_CODES } from '../../model/report.ts';
import { splitRange } from '../../split/split.ts';
import { renderSplit } from '../../split/text.ts';
import { TddError } from '../../system/errors.ts';
import { withProgress } from '../../system/progress.ts';
import { toJson } from '../../system/terminal.ts';
import { shortSha } from '../../system/text.ts';
import { defineCommand, FORMAT_FLAG, wantsJson } from '../command.ts';
import { JUDGE_FLAGS, judgeOptions, RANGE_FLAGS, REPLAY_FLAGS } from '../judge-flags.ts';

export const command = defineCommand({
  operands: '[range]',
  summary: 'Turn mixed commits into red and green pairs, on a new branch',
  flags: {
    '--branch <name>': 'The new branch (default: <this branch>-split)',
    ...FORMAT_FLAG,
    ...RANGE_FLAGS,
    '--rule <id=level>': JUDGE_FLAGS['--rule <id=level>'],
    ...REPLAY_FLAGS,
  },

  async run([range], flags) {
    const asJson = wantsJson(flags);
    const options = judgeOptions(range, flags);
    return withRepository(process.cwd(), async (repository) => {
      const head = await repository.resolveCommit(options.head ?? 'HEAD');
      const branch = await newBranchName(repository, flags.branch, options.head, head);
      const split = await withProgress((onProgress) =>
        withJudgeOf(repository, { ...options, onProgress }, async (judge) => {
          if (!judge.policy.strict) return splitRange(judge, head);
          throw new TddError(
            'The policy is strict, and would refuse the commits that `tdd split` makes.',
            'Write each failing test first, and commit it before its code.',
          );
        }),
      );
      const isMade = split.kind === 'trail';
      if (isMade) await setRef(repository, `refs/heads/${branch}`, split.head, null);
      const json = { ...split.report, branch: isMade ? branch : null };
      console.log(asJson ? toJson(json) : renderSplit(split, branch));
      return isMade ? EXIT_CODES[split.report.verdict] : 1;
    });
  },
});

async function newBranchName(
  repository: Repository,
  given: string | undefined,
  headName: string | undefined,
  head: string,
): Promise<string> {
  const branches = await listBranches(repository);
  const from = headName === undefined || headName === 'HEAD' ? await currentBranch(repository) : headName;
  const name = given ?? `${from !== undefined && branches.has(from) ? from : shortSha(head)}-split`;
  if (!(await isBranchName(repository, name))) {
    throw new TddError(`"${name}" cannot be the name of a branch.`, 'Give another with --branch.');
  }
  const taken = [...branches.keys()].find((one) => one === name || areNested(name, one));
  if (taken === undefined) return name;
  throw new TddError(
    `The branch ${taken} exists already.`,
    'Give another name with --branch, or delete that branch first.',
  );
}
