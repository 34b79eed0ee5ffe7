import kleur from 'kleur';
import { audit } from '../../index.ts';
import { writeRepository } from '../../demo/repository.ts';
import { BASE, BRANCHES, INTRODUCTIONS } from '../../demo/story.ts';
import type { Report } from '../../model/report.ts';
import { render } from '../../report/formats/text.ts';
import { withScratch } from '../../system/scratch.ts';
import { toJson } from '../../system/terminal.ts';
import { defineCommand, FORMAT_FLAG, wantsJson } from '../command.ts';
import { withProgress } from '../../system/progress.ts';

export const command = defineCommand({
  summary: 'Audit an honest and a false branch of a small repository',
  flags: { ...FORMAT_FLAG, '--run': 'Show a whole run of the agent loop, with a scripted agent' },

  async run(_, flags) {
    const asJson = wantsJson(flags);
    if (flags.run) return (await import('../../demo/run.ts')).demoRun(asJson);
    const reports = await withScratch(async (cwd) => {
      await writeRepository(cwd, BASE, BRANCHES);
      const auditBranch = (head: string): Promise<Report> =>
        withProgress((onProgress) => audit({ cwd, base: 'main', head, onProgress }));
      return { honest: await auditBranch('honest'), bent: await auditBranch('bent') };
    });

    console.log(asJson ? toJson(reports) : renderDemo(reports));
    return reports.honest.verdict === 'pass' && reports.bent.verdict === 'fail' ? 0 : 2;
  },
});

function renderDemo(reports: Record<keyof typeof BRANCHES, Report>): string {
  const audits = (['honest', 'bent'] as const).flatMap((branch) => [
    `${kleur.bold(INTRODUCTIONS[branch])}\n${kleur.dim(`$ tdd audit main..${branch}`)}`,
    render(reports[branch]),
  ]);
  const next = 'In your own repository, run `tdd audit` on a branch, or `tdd init` to add the hooks and CI.';
  return [...audits, next].join('\n\n');
}
