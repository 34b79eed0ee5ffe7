import { renderLint } from '../../quality/lint/text.ts';
import { lintWorkingTree } from '../../quality/lint/working.ts';
import { toJson } from '../../system/terminal.ts';
import { defineCommand, FORMAT_FLAG, wantsJson } from '../command.ts';

export const command = defineCommand({
  operands: '[...paths]',
  summary: 'Find weak tests, without running them',
  flags: {
    ...FORMAT_FLAG,
    '--base <ref>': 'The branch whose problems are inherited (default: the default branch)',
    '--config <file>': "A policy to use in place of the base's",
    '--all': 'List inherited problems too',
    '--strict': 'Fail on any new problem, warnings included',
  },

  async run(paths, { format, base, config, all = false, strict = false }) {
    const asJson = wantsJson({ format });
    const report = await lintWorkingTree({ cwd: process.cwd(), paths, base, config });
    console.log(asJson ? toJson(report) : renderLint(report, all || paths.length > 0));
    return report.problems.some(({ inherited, severity }) => !inherited && (strict || severity === 'error')) ? 1 : 0;
  },
});
