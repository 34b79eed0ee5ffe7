import { type Content, type Html, markup } from '../../report/html/html.ts';
import { renderPage } from '../../report/html/page.ts';
import { shortSha } from '../../system/text.ts';
import { SPAN } from '../figures.ts';
import type { Figures, Metrics } from '../types.ts';
import { ratioChart, workChart } from './charts.ts';
import styles from './metrics.css?raw';
import { columnsOf, notesOf, ratioText, trendText } from './wording.ts';

export function renderHtml(metrics: Metrics): string {
  const { total, periods, by, head } = metrics;
  const title = 'Velocity against issues';
  const figures = { Features: total.features, Issues: total.issues, Ratio: ratioText(total), Releases: total.releases };
  const range = periods.length > 0 && `${periods[0]?.period} to ${periods.at(-1)?.period}, `;
  const body = markup`
<header class="card">
<h1>${title}</h1>
<p class="muted">${range}by ${by}, at <code>${shortSha(head)}</code></p>
<p>${trendText(metrics)}</p>
<dl class="figures">${Object.entries(figures).map(([name, value]) => markup`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>
</header>
${periods.length > 0 && details(metrics)}
<ul class="notes muted">${notesOf(metrics).map((note) => markup`<li>${note}</li>`)}</ul>`;
  return renderPage({ title, body, styles });
}

function details(metrics: Metrics): Html {
  const { periods, by, total, sources } = metrics;
  const columns = columnsOf(metrics);
  const row = (name: string, figures: Figures): Html =>
    markup`<tr><th scope="row">${name}</th>${columns.map(({ cell }) => markup`<td>${cell(figures)}</td>`)}</tr>`;
  const key = (style: string, label: string): Content => markup`<span><i class="${style}"></i>${label}</span>`;
  return markup`
<h2>Features for each issue</h2>
<figure class="card">
<figcaption>${key('blue dot', `One ${by}`)}${key('blue stroke', `The last ${SPAN[by]} ${by}s together`)}${key('green ring', 'Features and no issues')}</figcaption>
${ratioChart(periods, by)}
</figure>
<h2>Features and issues</h2>
<figure class="card">
<figcaption>${key('green', 'Features')}${key('red', 'Escaped issues')}${sources.sessionLog && key('amber', 'Found by the coach or the explorer')}</figcaption>
${workChart(periods)}
</figure>
<h2>Each ${by}, the latest first</h2>
<div class="card rows"><table>
<thead><tr><th>Period</th>${columns.map(({ title }) => markup`<th scope="col">${title}</th>`)}</tr></thead>
<tbody>${row('Total', total)}${periods.toReversed().map((period) => row(period.period, period))}</tbody>
</table></div>`;
}
