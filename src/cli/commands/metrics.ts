import { withRepository } from '../../git/with-repository.ts';
import { parseSince } from '../../metrics/calendar.ts';
import { renderHtml } from '../../metrics/formats/html.ts';
import { renderText } from '../../metrics/formats/text.ts';
import { measure } from '../../metrics/metrics.ts';
import type { Metrics } from '../../metrics/types.ts';
import { toJson } from '../../system/terminal.ts';
import { defineCommand, oneOf } from '../command.ts';
import { deliver } from '../output.ts';

const RENDERERS = { text: renderText, json: (metrics: Metrics) => toJson(metrics), html: renderHtml };

export const command = defineCommand({
  operands: '[ref]',
  summary: 'Show features against issues over time',
  flags: {
    '--since <date>': 'Leave out what is older: 2026-03-01, or "6 months"',
    '--by <period>': 'month, week',
    '--issues <file>': "Your tracker's CSV or JSON export of escaped issues",
    '--date-order <order>': 'dmy or mdy, for dates such as 03/04/2026 in that file',
    '--format <format>': 'text, json, html',
    '--output <file>': 'Write the report to a file',
    '--config <file>': "A policy to use in place of the repository's",
  },

  async run([ref = 'HEAD'], { since, by, dateOrder, format, output, issues, config }) {
    const render = RENDERERS[oneOf('--format', format, ['text', 'json', 'html'])];
    const options = {
      by: oneOf('--by', by, ['month', 'week']),
      since: since === undefined ? undefined : parseSince(since, Date.now()),
      dateOrder: dateOrder === undefined ? undefined : oneOf('--date-order', dateOrder, ['dmy', 'mdy']),
    };
    const metrics = await withRepository(process.cwd(), (repository) =>
      measure(repository, { ...options, ref, issues, config }),
    );
    await deliver(render(metrics), output);
    return 0;
  },
});
