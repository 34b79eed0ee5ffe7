import kleur from 'kleur';
import type { CommitReport, Finding, Phase, Report } from '../../audit/report.ts';
import { groupBy } from '../../system/collections.ts';
import { count, shortSha } from '../../system/text.ts';
import { provenTests } from '../overview.ts';
import { plain, quoted, renderError } from '../terminal.ts';

const TESTS_SHOWN = 5;
const COLOURS: Partial<Record<Phase, (text: string) => string>> = {
  red: kleur.red,
  green: kleur.green,
  refactor: kleur.blue,
  combined: kleur.magenta,
  unproven: kleur.yellow,
};
export const POLICIES = {
  option: 'the policy given with --config',
  'working-tree': 'the uncommitted policy in the working tree',
  base: "the base's policy",
  defaults: 'the default policy',
};

export function render(report: Report): string {
  if (report.error) return renderError(report.error);
  const subjects = new Map(report.commits.map(({ sha, subject }) => [sha, subject]));
  const notChecked = [...groupBy(report.notChecked, ({ rule, reason }) => `${rule}: ${reason}`).keys()];
  return [
    renderTrail(report),
    ...report.findings.map((finding) =>
      renderFinding(finding, `${shortSha(finding.commit)} ${subjects.get(finding.commit) ?? ''}`),
    ),
    ...(notChecked.length > 0 ? [notChecked.map((line) => kleur.dim(`not checked  ${plain(line)}`)).join('\n')] : []),
    renderVerdict(report),
  ].join('\n\n');
}

/** One line a commit. */
export function renderTrail({ commits, findings }: Report): string {
  const width = Math.max(...commits.map(({ phase }) => phase.length));
  const blamed = groupBy(findings, ({ commit }) => commit);
  return commits
    .map((commit) => {
      const own = blamed.get(commit.sha) ?? [];
      const failed = own.some(({ severity, waived }) => severity === 'error' && !waived);
      const mark = failed ? kleur.red('✗') : own.length > 0 ? kleur.yellow('!') : kleur.green('✓');
      const phase = (COLOURS[commit.phase] ?? kleur.dim)(commit.phase.padEnd(width));
      const effect = effectOf(commit);
      return `${mark} ${kleur.dim(shortSha(commit.sha))} ${phase}  ${oneLine(commit.subject)}${effect && kleur.dim(`  (${effect})`)}`;
    })
    .join('\n');
}

/** `about` follows the rule on the first line: the commit, in an audit. */
export function renderFinding(finding: Omit<Finding, 'commit'>, about = ''): string {
  const { severity, waived, tests, file, line } = finding;
  const label = waived
    ? kleur.cyan(`waived ${severity}`)
    : (severity === 'error' ? kleur.red() : kleur.yellow()).bold(severity);
  const more = tests.length > TESTS_SHOWN ? [`… and ${tests.length - TESTS_SHOWN} more`] : [];
  const places = [
    ...(file === undefined ? [] : [`at ${file}${line === undefined ? '' : `:${line}`}`]),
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

export function renderDiff(diff: string): string {
  const colour = (line: string): string =>
    (line.startsWith('+') ? kleur.green : line.startsWith('-') ? kleur.red : kleur.dim)(line);
  return plain(diff)
    .split('\n')
    .map((line) => `    ${colour(line)}`)
    .join('\n');
}

function renderVerdict(report: Report): string {
  const { verdict, commits, findings, review, policy, stats } = report;
  const amount = (severity: string): number => findings.filter((finding) => finding.severity === severity).length;
  const facts = [
    count(commits.length, 'commit'),
    `${count(provenTests(report), 'test')} from red to green`,
    ...['error', 'warning'].filter(amount).map((severity) => count(amount(severity), severity)),
  ];
  const colour = verdict === 'pass' ? kleur.green() : verdict === 'review' ? kleur.yellow() : kleur.red();
  const lines = [
    `${colour.bold(verdict.toUpperCase())}  ${facts.join(', ')}  ${kleur.dim(`(${POLICIES[policy ?? 'defaults']}, ${stats.seconds.toFixed(1)} s)`)}`,
  ];
  if (verdict === 'review')
    lines.push(
      ...review.map((reason) => `  ${oneLine(reason)}`),
      `  ${kleur.cyan('→')} A person must accept this: read it, then run again with --accept-waivers.`,
    );
  return lines.join('\n');
}

export function effectOf({ opened, closed, derived, foldedInto }: CommitReport): string {
  if (foldedInto) return `folded into ${shortSha(foldedInto)}`;
  const effects = { opens: opened.length, closes: closed.length, proves: derived.length };
  return Object.entries(effects)
    .filter(([, amount]) => amount > 0)
    .map((effect) => effect.join(' '))
    .join(', ');
}

function oneLine(text: string): string {
  return plain(text.replaceAll(/[\r\n]+/g, ' '));
}
