import kleur from 'kleur';
import { audit } from '../../index.ts';
import { writeRepository } from '../../demo/repository.ts';
import { BASE, BRANCHES, INTRODUCTIONS } from '../../demo/story.ts';
import type { Report } from '../../model/report.ts';
import { render } from '../../report/formats/text.ts';
import { withScratch } from '../../system/scratch.ts';
import { toJson } from '../../system/terminal.ts';
import { type CliCommand, oneOf } from '../command.ts';
import { withProgress } from '../../system/progress.ts';

export const command: CliCommand<{ format?: string; run?: boolean }> = {
  summary: 'Audit an honest and a false branch of a small repository',
  flags: { '--format <format>': 'text, json', '--run': 'Show a whole run of the agent loop, with a scripted agent' },

  async run(_, flags) {
    const format = oneOf('--format', flags.format, ['text', 'json']);
    if (flags.run) return (await import('../../demo/run.ts')).demoRun(format === 'json');
    const reports = await withScratch(async (cwd) => {
      await writeRepository(cwd, BASE, BRANCHES);
      const auditBranch = (head: string): Promise<Report> =>
        withProgress((onProgress) => audit({ cwd, base: 'main', head, onProgress }));
      return { honest: await auditBranch('honest'), bent: await auditBranch('bent') };
    });

    if (format === 'json') console.log(toJson(reports));
    else {
      for (const branch of ['honest', 'bent'] as const) {
        console.log(
          `${kleur.bold(INTRODUCTIONS[branch])}\n${kleur.dim(`$ tdd audit main..${branch}`)}\n\n${render(reports[branch])}\n`,
        );
      }
      console.log('In your own repository, run `tdd audit` on a branch, or `tdd init` to add the hooks and CI.');
    }
    return reports.honest.verdict === 'pass' && reports.bent.verdict === 'fail' ? 0 : 2;
  },
};
