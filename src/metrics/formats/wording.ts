import { SESSION_LOG } from '../../loop/events.ts';
import { count } from '../../system/text.ts';
import type { Figures, Metrics } from '../types.ts';

export interface Column {
  readonly title: string;
  cell(figures: Figures): string;
}

const NONE = '–';

/** The columns that only the loop's session log can fill are left out where there is none. */
export function columnsOf({ sources }: Metrics): Column[] {
  const logged = (...columns: Column[]): Column[] => (sources.sessionLog ? columns : []);
  return [
    { title: 'Features', cell: ({ features }) => String(features) },
    ...logged(
      { title: 'Coach', cell: ({ coachIssues }) => String(coachIssues) },
      { title: 'Explorer', cell: ({ explorerIssues }) => String(explorerIssues) },
    ),
    { title: 'Escaped', cell: ({ escapedIssues }) => String(escapedIssues) },
    { title: 'Ratio', cell: ratioText },
    { title: 'Escape rate', cell: ({ escapeRate }) => escapeRate?.toFixed(2) ?? NONE },
    { title: 'Releases', cell: ({ releases }) => String(releases) },
    { title: 'Red first', cell: ({ redFirstShare }) => percent(redFirstShare) },
    ...logged(
      { title: 'Proven', cell: ({ provenShare }) => percent(provenShare) },
      { title: 'Invalid reds', cell: ({ invalidReds }) => String(invalidReds) },
      { title: 'Rejected', cell: ({ coachRejectionRate }) => percent(coachRejectionRate) },
    ),
  ];
}

export function ratioText({ ratio }: Figures): string {
  return ratio?.toFixed(2) ?? 'no issues';
}

export function countsText({ features, issues }: Figures): string {
  return `${count(features, 'feature')}, ${issues === 0 ? 'no issues' : count(issues, 'issue')}`;
}

export function trendText({ trend, by, periods, since }: Metrics): string {
  if (periods.length === 0) return `Nothing has happened since ${since}.`;
  if (!trend) return `There is no trend yet: that takes two ${by}s.`;
  const span = trend.span === 1 ? by : count(trend.span, by);
  const verdict = trend.direction ? `The ratio is ${trend.direction}` : 'There are too few features for a trend';
  return `${verdict}: ${countsText(trend.recent)} in the last ${span}; ${countsText(trend.earlier)} in the ${span} before.`;
}

/** What the figures rest on. */
export function notesOf({ sources: { commits, unclaimed, shallow, sessionLog, issueList } }: Metrics): string[] {
  return [
    'Ratio is features ÷ issues. Escape rate is escaped issues ÷ features.',
    `Features and "red first" go by subjects, not by a replay. Of ${count(commits, 'commit')}, ${unclaimed} claim no red, green or refactor.`,
    issueList
      ? `Escaped issues are from ${issueList.file}, which lists ${issueList.issues}.`
      : 'Escaped issues are fixes to merged work. Give --issues FILE to count those in your tracker instead.',
    sessionLog
      ? `The coach's, the explorer's and the proven figures are from ${SESSION_LOG}.`
      : `There is no ${SESSION_LOG}, so there are no figures from the coach, the explorer or a replay.`,
    ...(sessionLog?.unreadLines ? [`${count(sessionLog.unreadLines, 'line')} of it could not be read.`] : []),
    ...(shallow ? ['This clone is shallow, so older work is missing. Run `git fetch --unshallow`.'] : []),
  ];
}

function percent(share: number | null): string {
  return share === null ? NONE : `${Math.round(share * 100)}%`;
}
