import { describeDifference } from '../model/difference.ts';
import { PROOFS, type ProofKind } from '../model/proofs.ts';
import type { Report, UnprovenLines } from '../model/report.ts';
import { groupBy, unique } from '../system/collections.ts';
import { count } from '../system/text.ts';

// The summary for the reviewer, in words that every format shares.

export interface SummaryLine {
  readonly label: string;
  /** Test names, places or calls. They are users' text. */
  readonly items: readonly string[];
  /** What to say where there are none. */
  readonly none: string;
  /** The items are proof, and not something to look into. */
  readonly reassures?: boolean;
}

const WHY_UNPROVEN = { 'not-needed': 'no test needs it', 'not-executed': 'no test executes it' };

/** The five lines that tell a reviewer where to look. */
export function summaryLines({ summary }: Report): SummaryLine[] {
  return [
    { label: 'Fail without the change', items: summary.failWithout, none: 'no test', reassures: true },
    { label: 'Pass anyway', items: summary.passAnyway, none: 'no new test' },
    { label: 'Changed expectations', items: summary.changedExpectations, none: 'none' },
    { label: 'Unproven lines', items: describeUnproven(summary.unproven), none: 'none found' },
    {
      label: 'Untested differences',
      items: unique(summary.differences.map((one) => describeDifference(one))),
      none: 'none found',
    },
  ];
}

/** The first few items of a line, each put through `show`, and how many are left. */
export function firstItems({ items, none }: SummaryLine, limit: number, show: (item: string) => string): string {
  if (items.length === 0) return none;
  const more = items.length > limit ? [`and ${items.length - limit} more`] : [];
  return [...items.slice(0, limit).map(show), ...more].join('; ');
}

/** The summary as plain lines, for a format that has no markup of its own. */
export function summaryText(report: Report): string[] {
  const lines = summaryLines(report).map((line) => `${line.label}: ${firstItems(line, 10, String)}`);
  return [...lines, ...basisOf(report).map(({ label, text }) => `${label}: ${text}`)];
}

/** What the verdict rests on: the tests that ran, the proofs by kind, and the code that needed none. */
export function basisOf(report: Report): { label: string; text: string }[] {
  const proofs = Object.entries(PROOFS).flatMap(([kind, words]) => {
    const amount = report.proofs[kind as ProofKind];
    return amount ? `${amount} ${words}` : [];
  });
  const files = report.outOfScope.map(({ file, reason }) => `${file} (${reason})`);
  return [
    { label: 'Tests at the head', text: describeSuite(report) },
    { label: 'Proofs', text: proofs.join('; ') },
    { label: 'Out of scope', text: firstItems({ label: '', items: files, none: '' }, 10, String) },
  ].filter(({ text }) => text !== '');
}

function describeSuite({ suite }: Report): string {
  const { passed, failed, skipped, notLoaded, failedAtBase } = suite;
  const atHead = `${passed} passed, ${failed} failed, ${skipped} skipped, ${count(notLoaded, 'file')} did not load`;
  return `${atHead}; ${failedAtBase} failed at the base`;
}

/** One item for each file and reason: `src/cart.js:4-6, 9 (no test executes it)`. */
function describeUnproven(unproven: readonly UnprovenLines[]): string[] {
  return [...groupBy(unproven, ({ file, why }) => `${why} ${file}`).values()].map((group) => {
    const [{ file, why }] = group as [UnprovenLines];
    const spans = group.map(({ lines: [first, last] }) => (first === last ? `${first}` : `${first}-${last}`));
    return `${file}:${unique(spans).join(', ')} (${WHY_UNPROVEN[why]})`;
  });
}
