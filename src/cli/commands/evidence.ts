import { forgeOf } from '../../forges/detect.ts';
import { withCiEvent } from '../../forges/ci-options.ts';
import { remoteUrl } from '../../git/upstream.ts';
import { toJson } from '../../system/terminal.ts';
import { defineCommand, oneOf } from '../command.ts';
import { JUDGE_FLAGS, judgeOptions } from '../judge-flags.ts';
import { deliver } from '../output.ts';
import { runJudge } from '../run-judge.ts';

export const command = defineCommand({
  operands: '[range]',
  summary: "Print the block for a pull request: commits, results and the runner's output",
  flags: {
    ...JUDGE_FLAGS,
    '--format <format>': 'markdown, json',
    '--output <file>': 'Write the block to a file',
    '--short': "Fit GitLab's limit on a description (the default there)",
  },

  async run([range], flags) {
    const format = oneOf('--format', flags.format, ['markdown', 'json', 'text']);
    const resolved = { ...(await withCiEvent(judgeOptions(range, flags), process.env)), pullRequest: undefined };
    const { LIMITS, writeEvidence } = await import('../../forges/evidence/write.ts');
    const { report, evidence } = await runJudge(resolved, async (judge) => {
      const judgement = await judge.audit(resolved);
      const isShort = flags.short ?? forgeOf(judge.base.tree, await remoteUrl(judge.repository)) === 'gitlab';
      const limit = isShort ? LIMITS.short : LIMITS.full;
      return { report: judgement.report, evidence: await writeEvidence(judge, judgement, limit) };
    });

    await deliver(format === 'json' ? toJson({ ...report, evidence }) : evidence.trimEnd(), flags.output);
    if (report.verdict === 'fail') console.error('This trail fails the audit. Run `tdd audit` to see why.');
    return 0;
  },
});
