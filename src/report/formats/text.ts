import kleur from 'kleur';
import { blocks, type Finding, type Phase, type Report, type Verdict } from '../../model/report.ts';
import { groupBy } from '../../system/collections.ts';
import { shortSha } from '../../system/text.ts';
import { effectOf, figuresOf, notCheckedOf, notesOf, placeOf, policyOf } from '../overview.ts';
import { firstItems, basisOf, type SummaryLine, summaryLines } from '../summary.ts';
import { oneLine, plain, quoted, renderError } from '../../system/terminal.ts';

const TESTS_SHOWN = 5;
const SUMMARY_ITEMS = 3;
const SEVERITY_COLOURS = { error: kleur.red, review: kleur.magenta, warning: kleur.yellow };
const COLOURS: Partial<Record<Phase, (text: string) => string>> = {
  red: kleur.red,
  green: kleur.green,
  refactor: kleur.blue,
  combined: kleur.magenta,
  unproven: kleur.yellow,
};

export function render(report: Report): string {
  if (report.error) return renderError(report.error);
  const notChecked = notCheckedOf(report);
  return [
    renderSummary(report),
    renderTrail(report),
    ...renderFindings(report),
    ...(notChecked.length > 0 ? [notChecked.map((line) => kleur.dim(`not checked  ${plain(line)}`)).join('\n')] : []),
    renderBasis(report),
    ...renderNotes(report),
    renderVerdict(report),
  ].join('\n\n');
}

export function renderSummary(report: Report): string {
  const lines = summaryLines(report);
  const width = Math.max(...lines.map(({ label }) => label.length));
  const renderLine = (line: SummaryLine): string => {
    const ofItems = line.reassures ? kleur.green : kleur.yellow;
    const colour = line.items.length > 0 ? ofItems : kleur.dim;
    return `${kleur.bold(line.label.padEnd(width))}  ${colour(firstItems(line, SUMMARY_ITEMS, oneLine))}`;
  };
  return lines.map(renderLine).join('\n');
}

function renderBasis(report: Report): string {
  return basisOf(report)
    .map(({ label, text }) => kleur.dim(`${label}: ${oneLine(text)}`))
    .join('\n');
}

export function renderNotes(report: Report): string[] {
  return notesOf(report).map(({ text, steps }) =>
    [text, ...steps.map((step) => `  ${kleur.cyan('→')} ${step}`)].join('\n'),
  );
}

/** One line a commit. */
export function renderTrail({ commits, findings }: Report): string {
  const width = Math.max(...commits.map(({ phase }) => phase.length));
  const blamed = groupBy(findings, ({ commit }) => commit);
  return commits
    .map((commit) => {
      const mark = markFor(blamed.get(commit.sha) ?? []);
      const phase = (COLOURS[commit.phase] ?? kleur.dim)(commit.phase.padEnd(width));
      const effect = effectOf(commit);
      return `${mark} ${kleur.dim(shortSha(commit.sha))} ${phase}  ${oneLine(commit.subject)}${effect && kleur.dim(`  (${effect})`)}`;
    })
    .join('\n');
}

/** Each finding, with its commit. */
export function renderFindings(report: Report): string[] {
  const subjects = new Map(report.commits.map(({ sha, subject }) => [sha, subject]));
  return report.findings.map((finding) =>
    renderFinding(finding, `${shortSha(finding.commit)} ${subjects.get(finding.commit) ?? ''}`),
  );
}

/** `about` follows the rule on the first line: the commit, in an audit. */
export function renderFinding(finding: Omit<Finding, 'commit'>, about = ''): string {
  const { severity, waived, tests, file } = finding;
  const label = waived ? kleur.cyan(`waived ${severity}`) : kleur.bold(SEVERITY_COLOURS[severity](severity));
  const more = tests.length > TESTS_SHOWN ? [`… and ${tests.length - TESTS_SHOWN} more`] : [];
  const places = [
    ...(file === undefined ? [] : [`at ${placeOf(finding)}`]),
    ...(tests.length > 1 ? tests.slice(0, TESTS_SHOWN) : []),
    ...more,
  ];
  return [
    `${label} ${kleur.bold(finding.rule)}${about && `  ${kleur.dim(oneLine(about))}`}`,
    `  ${oneLine(finding.message)}`,
    ...places.map((place) => kleur.dim(`  ${oneLine(place)}`)),
    ...(finding.diff ? [renderDiff(finding.diff)] : []),
    ...(finding.output ? [quoted(finding.output)] : []),
    waived
      ? `  ${kleur.cyan('waived:')} ${oneLine(finding.waiver || 'no reason given')}`
      : `  ${kleur.cyan('→')} ${oneLine(finding.remedy)}`,
  ].join('\n');
}

function markFor(findings: readonly Finding[]): string {
  if (findings.some(blocks)) return kleur.red('✗');
  return findings.length > 0 ? kleur.yellow('!') : kleur.green('✓');
}

function renderDiff(diff: string): string {
  const colour = (line: string): string => {
    if (line.startsWith('+')) return kleur.green(line);
    return line.startsWith('-') ? kleur.red(line) : kleur.dim(line);
  };
  return plain(diff)
    .split('\n')
    .map((line) => `    ${colour(line)}`)
    .join('\n');
}

export function renderVerdictWord(verdict: Verdict): string {
  const colour = { pass: kleur.green, review: kleur.yellow, fail: kleur.red, error: kleur.red }[verdict];
  return colour().bold(verdict.toUpperCase());
}

function renderVerdict(report: Report): string {
  const { verdict, review, stats } = report;
  const facts = figuresOf(report)
    .filter(({ amount, countsFindings }) => amount > 0 || !countsFindings)
    .map(({ amount, noun }) => `${amount} ${noun}`);
  const lines = [
    `${renderVerdictWord(verdict)}  ${facts.join(', ')}  ${kleur.dim(`(${policyOf(report)}, ${stats.seconds.toFixed(1)} s)`)}`,
  ];
  if (verdict === 'review')
    lines.push(
      ...review.map((reason) => `  ${oneLine(reason)}`),
      `  ${kleur.cyan('→')} A person must accept this: read it, then run again with --accept-waivers.`,
    );
  return lines.join('\n');
}
