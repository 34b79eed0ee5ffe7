export const COUNTS = [
  'features',
  'coachIssues',
  'explorerIssues',
  'escapedIssues',
  'releases',
  'greens',
  'greensAfterRed',
  'provenGreens',
  'invalidReds',
  'coachReviews',
  'coachRejections',
] as const;

export type Count = (typeof COUNTS)[number];

/** Something that adds one to a count, and when, in milliseconds. */
export interface Occurrence {
  readonly count: Count;
  readonly at: number;
}

/** A quotient is null where there is nothing to divide by. */
export interface Figures extends Record<Count, number> {
  issues: number;
  /** Features ÷ issues. */
  ratio: number | null;
  /** Escaped issues ÷ features. */
  escapeRate: number | null;
  /** By subjects alone. */
  redFirstShare: number | null;
  /** Null also where there is no session log, since only that records a replay. */
  provenShare: number | null;
  coachRejectionRate: number | null;
}

export interface Period extends Figures {
  /** `2026-03` or `2026-W10`. */
  period: string;
  /** Its first day, in UTC. */
  start: string;
}

export interface Trend {
  /** How many periods each side holds. */
  span: number;
  earlier: Figures;
  recent: Figures;
  /** Of the ratio. Null where neither side has a feature, or one side has nothing at all. */
  direction: 'improving' | 'steady' | 'worsening' | null;
}

export type Unit = 'month' | 'week';

export interface Metrics {
  version: 1;
  head: string;
  by: Unit;
  since: string | null;
  sources: {
    commits: number;
    /** Commits, merges aside, whose subjects claim nothing. A feature among them is missed. */
    unclaimed: number;
    shallow: boolean;
    sessionLog: { events: number; unreadLines: number } | null;
    /** With a list, fixes are not counted as escaped issues. */
    issueList: { file: string; issues: number } | null;
  };
  periods: Period[];
  total: Figures;
  trend: Trend | null;
}
