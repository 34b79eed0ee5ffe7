import type { Finding, Report } from '../../model/report.ts';
import { shortSha } from '../../system/text.ts';
import { byWeight, levelOf, placeOf } from '../overview.ts';
import { type Content, type Html, markup } from './html.ts';
import { findingTone } from './tones.ts';

export function renderFindings({ findings, commits }: Report): Html {
  const subjects = new Map(commits.map(({ sha, subject }) => [sha, subject]));
  const cards = byWeight(findings).map((finding) =>
    renderFinding(finding, findings.indexOf(finding), subjects.get(finding.commit)),
  );
  return markup`<section id="findings"><h2>Findings</h2>${cards}</section>`;
}

/** A message, with its backticks as code. */
export function sentence(text: string): Content {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? markup`<code>${part}</code>` : part));
}

function renderFinding(finding: Finding, index: number, subject: string | undefined): Html {
  const { rule, commit, message, tests, diff, output, remedy, waived, waiver } = finding;
  const places = [placeOf(finding), ...(tests.length > 1 ? tests : [])].filter(Boolean);
  return markup`<article class="card finding ${findingTone(finding)}" id="finding-${index}">
<h3><span class="pill">${levelOf(finding)}</span> ${rule} <a href="#commit-${commit}"><code>${shortSha(commit)}</code></a>
<span class="muted">${subject}</span></h3>
<p>${sentence(message)}</p>
<ul class="names muted">${places.map((place) => markup`<li><code>${place}</code></li>`)}</ul>
${diff && markup`<pre class="diff">${diff.split('\n').map(renderDiffLine)}</pre>`}
${output && markup`<details><summary>Runner output</summary><pre>${output}</pre></details>`}
<p class="remedy">${waived ? `Waived: ${waiver || 'no reason given'}` : sentence(remedy)}</p>
</article>`;
}

function renderDiffLine(line: string): Html {
  const element = { '+': 'ins', '-': 'del' }[line.charAt(0)] ?? 'span';
  return markup`<${element}>${line || ' '}</${element}>`;
}
