import { rules } from '../../audit/rules/index.ts';
import type { Finding, Report } from '../../model/report.ts';
import { digest } from '../../system/digest.ts';
import { version } from '../../system/package.ts';
import { plain, toJson } from '../../system/terminal.ts';
import { shortSha } from '../../system/text.ts';
import { errorText, noteLines } from '../overview.ts';
import { summaryText } from '../summary.ts';

/** SARIF has no level for "a person should look". Its `kind: "review"` would hide the result from code scanning. */
const LEVELS = { error: 'error', review: 'warning', warning: 'note' } as const;

/** SARIF 2.1.0, for code scanning: one result a finding. */
export function render(report: Report): string {
  const { verdict, error, findings } = report;
  const used = rules.filter(({ id }) => findings.some(({ rule }) => rule === id));
  const summary = error ? [] : [...summaryText(report), ...noteLines(report)];
  const notifications = [
    ...(error ? [{ level: 'error', message: messageOf(errorText(error)) }] : []),
    ...report.review.map((reason) => ({ level: 'warning', message: messageOf(reason) })),
  ];
  const run = {
    properties: { verdict, summary: summary.map(plain) },
    tool: {
      driver: {
        name: 'tdd',
        version,
        rules: used.map(({ id, raised, reason, remedy }) => ({
          id,
          shortDescription: { text: raised },
          fullDescription: { text: reason },
          help: { text: remedy },
        })),
      },
    },
    invocations: [{ executionSuccessful: !error, toolExecutionNotifications: notifications }],
    // An empty list would say that nothing was found, and close the alerts of an earlier run.
    results: error ? undefined : findings.map((finding) => resultOf(finding, report)),
  };
  return toJson({ version: '2.1.0', $schema: 'https://json.schemastore.org/sarif-2.1.0.json', runs: [run] });
}

function resultOf(finding: Finding, report: Report): object {
  const { rule, severity, commit, message, remedy, tests, waived, waiver } = finding;
  const file = finding.file ?? anyFileOf(report, commit);
  const uri = file.split('/').map(encodeURIComponent).join('/');
  return {
    ruleId: rule,
    level: LEVELS[severity],
    message: messageOf(`${shortSha(commit)}: ${message}\n${remedy}`),
    locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: finding.line ?? 1 } } }],
    // No commit id goes into this, so an alert survives a rebase.
    partialFingerprints: { 'tdd/v1': digest(rule, file, tests, message) },
    suppressions: waived ? [{ kind: 'external', justification: plain(waiver || 'no reason given') }] : undefined,
    properties: { severity, commit },
  };
}

/** Code scanning refuses a result with no place, so a finding about a whole commit goes on a file that it changes. */
function anyFileOf({ commits }: Report, sha: string): string {
  const own = commits.filter((commit) => commit.sha === sha);
  return [...own, ...commits].flatMap(({ files }) => files)[0]?.path ?? '.';
}

/** In a SARIF message, square brackets make a link. */
function messageOf(text: string): { text: string } {
  return { text: plain(text).replaceAll(/[[\]\\]/g, '\\$&') };
}
