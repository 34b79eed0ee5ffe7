import type { Report } from '../../model/report.ts';
import { renderFindings, sentence } from '../html/findings.ts';
import { renderGrid } from '../html/grid.ts';
import { type Html, markup } from '../html/html.ts';
import { renderPage } from '../html/page.ts';
import styles from '../html/report.css?raw';
import { renderSummary } from '../html/summary.ts';
import { renderTimeline } from '../html/timeline.ts';
import { figuresOf, headlineOf, notCheckedOf, notesOf, policyOf, rangeOf } from '../overview.ts';

const TONES = { pass: 'green', fail: 'red', review: 'amber', error: 'grey' };

export function render(report: Report): string {
  const notChecked = notCheckedOf(report);
  const body = [
    renderHeader(report),
    report.commits.length > 0 && renderTimeline(report),
    report.tests.length > 0 && renderGrid(report),
    report.findings.length > 0 && renderFindings(report),
    notChecked.length > 0 &&
      markup`<h2>Not checked</h2><ul class="muted">${notChecked.map((line) => markup`<li>${line}</li>`)}</ul>`,
  ];
  return renderPage({ title: `tdd: ${report.verdict} ${rangeOf(report)}`.trim(), body, styles });
}

function renderHeader(report: Report): Html {
  const { verdict, error, review, tests, findings } = report;
  const sections = { trail: true, tests: tests.length > 0, findings: findings.length > 0 };
  const links = Object.entries(sections).map(([id, shown]) => shown && markup`<a href="#${id}">${id}</a>`);
  const details = error
    ? markup`<p>${sentence(error.message)}</p>${error.output && markup`<pre>${error.output}</pre>`}
<p class="remedy">${sentence(error.remedy)}</p>`
    : markup`${renderSummary(report)}
<p class="muted"><code>${rangeOf(report)}</code> under ${policyOf(report)}</p>
${review.length > 0 && markup`<ul>${review.map((reason) => markup`<li>${reason}</li>`)}</ul>`}
${notesOf(report).map(({ text, steps }) => markup`<p>${text}</p>${steps.map((step) => markup`<p class="remedy">${sentence(step)}</p>`)}`)}
<dl class="figures">${figuresOf(report).map(({ amount, noun }) => markup`<div><dt>${noun}</dt><dd>${amount}</dd></div>`)}</dl>`;
  return markup`<header class="card verdict ${TONES[verdict]}">
<div class="headline"><h1><span class="badge">${verdict}</span> ${headlineOf(report)}</h1>
${!error && markup`<nav aria-label="Sections">${links}</nav>`}</div>
${details}
</header>`;
}
