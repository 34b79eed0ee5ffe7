import { writeFile } from 'node:fs/promises';
import kleur from 'kleur';
import { audit } from '../../audit/audit.ts';
import { EXIT_CODES } from '../../audit/report.ts';
import { FORMATS, renderReport } from '../../report/index.ts';
import { renderError } from '../../report/terminal.ts';
import { type CliCommand, oneOf } from '../command.ts';
import { JUDGE_FLAGS, type JudgeFlags, judgeOptions } from '../judge-flags.ts';
import { withProgress } from '../progress.ts';

interface Flags extends JudgeFlags {
  format?: string;
  output?: string;
  acceptWaivers?: boolean;
  mutate?: boolean;
}

export const command: CliCommand<Flags> = {
  operands: '[range]',
  summary: 'Replay a range of commits and judge it',
  flags: {
    ...JUDGE_FLAGS,
    '--format <format>': FORMATS.join(', '),
    '--output <file>': 'Write the report to a file',
    '--accept-waivers': 'Accept what needs a person: review becomes pass',
    '--mutate': 'Also seed faults in the changed lines',
  },
  repeatable: ['rule'],

  async run([range], flags) {
    const format = oneOf('--format', flags.format, FORMATS);
    const options = { ...judgeOptions(range, flags), acceptWaivers: flags.acceptWaivers, mutate: flags.mutate };
    const report = await withProgress((onProgress) => audit({ ...options, onProgress }));

    if (report.error) console.error(renderError(report.error));
    if (flags.output !== undefined) {
      kleur.enabled = false;
      await writeFile(flags.output, `${await renderReport(report, format)}\n`);
    } else if (!report.error || format !== 'text') console.log(await renderReport(report, format));
    return EXIT_CODES[report.verdict];
  },
};
