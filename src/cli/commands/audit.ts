import type { AuditOptions } from '../../model/options.ts';
import type { Judgement } from '../../audit/judge.ts';
import { errorReport, EXIT_CODES, type Report } from '../../model/report.ts';
import { isClosedAndGone, type CiOptions, withCiEvent } from '../../forges/ci-options.ts';
import { FORMATS, renderReport } from '../../report/index.ts';
import { renderError } from '../../system/terminal.ts';
import { readInput } from '../../system/input.ts';
import { defineCommand, oneOf } from '../command.ts';
import { JUDGE_FLAGS, judgeOptions } from '../judge-flags.ts';
import { deliver } from '../output.ts';
import { runJudge } from '../run-judge.ts';
import { fillShard } from '../shard.ts';

export const command = defineCommand({
  operands: '[range]',
  summary: 'Replay a range of commits and judge it',
  flags: {
    ...JUDGE_FLAGS,
    '--format <format>': FORMATS.join(', '),
    '--output <file>': 'Write the report to a file',
    '--pr-body <file>': 'Check the evidence in this pull request text; - reads standard input',
    '--accept-waivers': 'Accept what needs a person: review becomes pass',
    '--mutate': 'Also seed faults in the changed lines',
    '--shard <i/n>': 'Only fill --cache-dir with one share of the test files',
  },

  async run([range], flags) {
    const format = oneOf('--format', flags.format, FORMATS);
    const options = { ...judgeOptions(range, flags), acceptWaivers: flags.acceptWaivers, mutate: flags.mutate };
    if (await isClosedAndGone(options, process.env)) {
      console.error('This pull request is closed and its commits are gone, so there is nothing to audit.');
      return 0;
    }
    if (flags.shard !== undefined) return fillShard(flags.shard, options, format);

    const { report, trail, event } = await judge(options, flags.prBody).catch((error: unknown): Judged => ({
      report: errorReport(error),
    }));
    if (report.verdict === 'review' && event?.howToAccept) report.review.push(event.howToAccept);

    const textOnStdout = format === 'text' && flags.output === undefined;
    if (report.error) console.error(renderError(report.error));
    // The log of a CI job says what was found, wherever the report goes.
    else if (event && !textOnStdout) console.error(await renderReport(report, 'text'));
    if (!report.error || !textOnStdout) await deliver(await renderReport(report, format), flags.output);

    if (process.env['GITHUB_ACTIONS'] === 'true' || (event && process.env['GITHUB_EVENT_PATH'])) {
      const { publishToGithub } = await import('../../forges/publish.ts');
      // The runner reads both streams, and a report on standard output must stay parsable.
      const print = format === 'text' || flags.output !== undefined ? console.log : console.error;
      await publishToGithub(report, trail, process.env, print);
    }
    return EXIT_CODES[report.verdict];
  },
});

type Judged = { report: Report } & Partial<Judgement> & Pick<CiOptions, 'event'>;

async function judge(options: AuditOptions, prBody: string | undefined): Promise<Judged> {
  const pullRequest = prBody === undefined ? undefined : { text: await readInput(prBody, '--pr-body') };
  const resolved = { ...(await withCiEvent({ ...options, pullRequest }, process.env)), trySquash: true };
  // Annotations need the trail, and a report alone may come from the cache.
  const needsTrail = resolved.event || process.env['GITHUB_ACTIONS'];
  const judgement = await runJudge(resolved, async (one) =>
    needsTrail ? one.audit(resolved) : { report: await one.report(resolved) },
  );
  return { ...judgement, event: resolved.event };
}
