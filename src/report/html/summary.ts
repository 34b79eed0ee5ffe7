import type { Report } from '../../model/report.ts';
import { basisOf, type SummaryLine, summaryLines } from '../summary.ts';
import { type Content, type Html, markup } from './html.ts';

const ITEMS_SHOWN = 3;

export function renderSummary(report: Report): Html {
  const lines = summaryLines(report).map((line) => markup`<dt>${line.label}</dt><dd>${renderItems(line)}</dd>`);
  const basis = basisOf(report).map(
    ({ label, text }) => markup`<dt class="muted">${label}</dt><dd class="muted">${text}</dd>`,
  );
  return markup`<dl class="summary">${lines}${basis}</dl>`;
}

function renderItems({ items, none }: SummaryLine): Content {
  if (items.length === 0) return markup`<span class="muted">${none}</span>`;
  const list = (some: readonly string[]): Html =>
    markup`<ul class="names">${some.map((item) => markup`<li><code>${item}</code></li>`)}</ul>`;
  const rest = items.slice(ITEMS_SHOWN);
  return [
    list(items.slice(0, ITEMS_SHOWN)),
    rest.length > 0 && markup`<details><summary>${rest.length} more</summary>${list(rest)}</details>`,
  ];
}
