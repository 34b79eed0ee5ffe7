import kleur from 'kleur';
import { renderFailures } from '../../cycle/due.ts';
import { headline } from '../../cycle/headline.ts';
import { blocks, type CommitReport, type Report } from '../../model/report.ts';
import { renderFinding } from '../../report/formats/text.ts';
import { unconfinedNote } from '../../report/overview.ts';
import { unique } from '../../system/collections.ts';
import { letThrough, stopped } from '../output.ts';
import { beforeCommit } from '../../cycle/remedies.ts';

/** What the replay found, before there is a subject. */
export function renderPreview(report: Report, mayStop: boolean): string {
  const rules = unique(report.findings.filter(blocks).map(({ rule }) => rule));
  const outlook = `  As it stands this breaks: ${rules.join(', ')}. To save unfinished work, begin the subject with "wip".`;
  return [`tdd: ${headline(commitOf(report))}`, ...(mayStop && rules.length > 0 ? [outlook] : [])].join('\n');
}

export function renderAccepted(report: Report, notes: readonly string[] = []): string {
  const commit = commitOf(report);
  const needsPerson = report.findings.some(({ severity }) => severity !== 'warning');
  const lines = [
    `${kleur.green('✓')} tdd: ${headline(commit)}`,
    ...(commit.phase === 'red' ? renderFailures(commit.failures) : []),
    ...(needsPerson ? ['  It goes through here. In CI a person must accept it.'] : []),
    ...[...notes, ...unconfinedNote(report)].map((note) => `  ${note}`),
  ];
  return [...findingsOf(report, false), lines.join('\n')].join('\n\n');
}

/** With an `excuse`, the commit is made all the same. */
export function renderRejected(
  report: Report,
  { amend, notes, excuse }: { amend: boolean; notes: readonly string[]; excuse: string | undefined },
): string {
  if (excuse) {
    const findings = report.findings.map((finding) => renderFinding(finding));
    return [...findings, ...notes, letThrough('commit', excuse)].join('\n\n');
  }
  const rules = unique(report.findings.filter(blocks).map(({ rule }) => rule));
  const trailers = rules.map((rule) => `--trailer "Tdd-Waive: ${rule} <reason>"`).join(' ');
  const ending = [
    stopped('commit', 'your files are as you left them.'),
    '  If the work is unfinished, begin the subject with "wip". That goes through on a side branch.',
    `  If this is an exception, add: ${trailers}. \`tdd explain ${rules[0]}\` gives the rule.`,
  ];
  return [...findingsOf(report, amend), ...notes, ending.join('\n')].join('\n\n');
}

function findingsOf(report: Report, amend: boolean): string[] {
  // That warning is for the reviewer. Whoever edits the policy knows it.
  const shown = report.findings.filter(({ rule, severity }) => rule !== 'policy-changed' || severity !== 'warning');
  return shown.map((finding) => renderFinding(beforeCommit(finding, commitOf(report), amend)));
}

function commitOf({ commits }: Report): CommitReport {
  return commits[0] as CommitReport;
}
