import { groupBy } from '../system/collections.ts';
import { dayOf, nextStart, periodName, startOf } from './calendar.ts';
import { type Count, COUNTS, type Figures, type Occurrence, type Period, type Trend, type Unit } from './types.ts';

/** How many periods are pooled, for the trend and for the chart's line. */
export const SPAN: Record<Unit, number> = { month: 3, week: 4 };
/** A smaller change in the ratio is no trend. */
const TOLERANCE = 1.1;

/** Every period from the one that holds `first` to the one that holds `last`, quiet ones included. */
export function periodsOf(
  occurrences: readonly Occurrence[],
  [first, last]: readonly [number, number],
  unit: Unit,
  hasLog: boolean,
): Period[] {
  const byStart = groupBy(occurrences, ({ at }) => startOf(at, unit));
  const periods: Period[] = [];
  for (let start = startOf(first, unit); first <= last && start <= last; start = nextStart(start, unit)) {
    const own = groupBy(byStart.get(start) ?? [], ({ count }) => count);
    const figures = figuresOf((count) => own.get(count)?.length ?? 0, hasLog);
    periods.push({ period: periodName(start, unit), start: dayOf(start), ...figures });
  }
  return periods;
}

/** The figures of several periods together. Counts are added before anything is divided. */
export function pool(periods: readonly Figures[]): Figures {
  const hasLog = periods.some(({ provenShare }) => provenShare !== null);
  return figuresOf((count) => periods.reduce((sum, period) => sum + period[count], 0), hasLog);
}

/** The latest periods against as many before them. */
export function trendOf(periods: readonly Period[], unit: Unit): Trend | null {
  const span = Math.min(SPAN[unit], Math.floor(periods.length / 2));
  if (span === 0) return null;
  const [earlier, recent] = [pool(periods.slice(-2 * span, -span)), pool(periods.slice(-span))];
  return { span, earlier, recent, direction: directionOf(earlier, recent) };
}

function directionOf(earlier: Figures, recent: Figures): Trend['direction'] {
  if ([earlier, recent].some(({ features, issues }) => features + issues === 0)) return null;
  if (earlier.features + recent.features === 0) return null;
  // Multiplying across compares the ratios even where a side has no issues.
  const [before, now] = [earlier.features * recent.issues, recent.features * earlier.issues];
  if (now > before * TOLERANCE) return 'improving';
  return before > now * TOLERANCE ? 'worsening' : 'steady';
}

function figuresOf(amountOf: (count: Count) => number, hasLog: boolean): Figures {
  const counts = Object.fromEntries(COUNTS.map((count) => [count, amountOf(count)])) as Record<Count, number>;
  const issues = counts.coachIssues + counts.explorerIssues + counts.escapedIssues;
  return {
    ...counts,
    issues,
    ratio: divide(counts.features, issues),
    escapeRate: divide(counts.escapedIssues, counts.features),
    redFirstShare: divide(counts.greensAfterRed, counts.greens),
    provenShare: hasLog ? divide(counts.provenGreens, counts.greens) : null,
    coachRejectionRate: divide(counts.coachRejections, counts.coachReviews),
  };
}

function divide(amount: number, whole: number): number | null {
  return whole === 0 ? null : amount / whole;
}
