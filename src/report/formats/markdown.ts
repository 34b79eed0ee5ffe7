import { blocks, type CommitReport, type Finding, type Phase, type Report } from '../../model/report.ts';
import { groupBy, unique } from '../../system/collections.ts';
import { bullets, clip, count, shortSha } from '../../system/text.ts';
import { code, fence, fitting, prose, tableHead, tableRow } from '../markup.ts';
import {
  byWeight,
  effectOf,
  figuresOf,
  headlineOf,
  levelOf,
  notCheckedOf,
  notesOf,
  placeOf,
  policyOf,
  rangeOf,
} from '../overview.ts';
import { firstItems, basisOf, summaryLines } from '../summary.ts';

/** Characters for the findings, and as many for the table. At three bytes each, both fit in a job summary's 1 MiB. */
const ROOM = 160_000;
const TESTS_SHOWN = 10;
const MARKS = { pass: '✅', fail: '❌', review: '👀', error: '⚠️' };
const DOTS: Partial<Record<Phase, string>> = { red: '🔴', green: '🟢', refactor: '🔵', combined: '🟣', unproven: '🟡' };

export function render(report: Report): string {
  const { verdict, error, commits, findings } = report;
  const title = `## ${MARKS[verdict]} tdd: ${verdict}`;
  if (error) {
    const output = error.output?.trim() ? [fence(clip(error.output, 8000))] : [];
    return [title, prose(error.message), ...output, `**Next:** ${prose(error.remedy)}`].join('\n\n');
  }

  const figures = figuresOf(report).map(({ amount, noun }) => `${amount} ${noun}`);
  const blamed = groupBy(findings, ({ commit }) => commit);
  const rows = commits.map((commit) => renderRow(commit, blamed.get(commit.sha) ?? []));
  const table = fitting(rows, ROOM, 1);
  const shown = fitting(byWeight(findings).map(renderFinding), ROOM, 2);
  const notChecked = notCheckedOf(report).slice(0, 20);
  const more = (amount: number, noun: string): string => (amount > 0 ? `And ${count(amount, `more ${noun}`)}.` : '');
  return [
    title,
    bullets(summaryLines(report).map((line) => `**${line.label}:** ${firstItems(line, TESTS_SHOWN, briefCode)}`)),
    `**${headlineOf(report)}.** ${figures.join(', ')}. Judged ${code(rangeOf(report))} under ${policyOf(report)}.`,
    bullets([...basisOf(report).map(({ label, text }) => `${label}: ${prose(text)}`), ...report.review.map(prose)]),
    ...notesOf(report).flatMap(({ text, steps }) => [prose(text), bullets(steps.map(prose))]),
    [tableHead(['Phase', 'Commit', 'Subject', 'Tests', 'Findings']), ...table].join('\n'),
    more(rows.length - table.length, 'commit'),
    ...shown,
    more(findings.length - shown.length, 'finding'),
    bullets(notChecked.map((line) => `Not checked: ${prose(line)}`)),
  ]
    .filter((part) => part !== '')
    .join('\n\n');
}

function briefCode(text: string): string {
  return code(clip(text, 300));
}

function renderRow(commit: CommitReport, findings: readonly Finding[]): string {
  const { phase, sha, subject } = commit;
  const rules = unique(findings.map((finding) => `${markOf(finding)} ${finding.rule}`));
  const dot = DOTS[phase] ?? '⚪';
  return tableRow([`${dot} ${phase}`, shortSha(sha), code(subject), effectOf(commit), rules.join(', ')]);
}

function renderFinding(finding: Finding): string {
  const { rule, commit, message, tests, diff, output, remedy, waived, waiver } = finding;
  const others = tests.length > TESTS_SHOWN ? [`and ${tests.length - TESTS_SHOWN} more`] : [];
  return [
    `### ${markOf(finding)} ${levelOf(finding)}: ${rule} in ${shortSha(commit)}`,
    prose(message),
    bullets([
      ...(finding.file === undefined ? [] : [`at ${code(placeOf(finding))}`]),
      ...tests.slice(0, TESTS_SHOWN).map(code),
      ...others,
    ]),
    diff && fence(diff, 'diff'),
    output && fence(output),
    waived ? `**Waived:** ${prose(waiver || 'no reason given')}` : `**Next:** ${prose(remedy)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function markOf(finding: Finding): string {
  if (blocks(finding)) return MARKS.fail;
  return finding.waived || finding.severity === 'review' ? MARKS.review : MARKS.error;
}
