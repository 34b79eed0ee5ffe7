import path from 'node:path';
import kleur from 'kleur';
import { plain } from '../system/terminal.ts';
import { count, shellLine } from '../system/text.ts';
import type { Explored } from './standalone.ts';
import { describeFinding, type Finding, FINDING_KINDS, needsTest } from './findings.ts';

/** The findings, the gravest first, and what to do with them. */
export function renderExploration({ findings, logs, plan }: Explored): string {
  const sorted = findings.toSorted((a, b) => FINDING_KINDS.indexOf(a.kind) - FINDING_KINDS.indexOf(b.kind));
  const summary = findings.length === 0 ? 'The explorer found nothing' : count(findings.length, 'finding');
  const ending = [plain(`${summary}. The logs are in ${path.dirname(logs.app)}`)];
  if (plan !== null)
    ending.push(`${kleur.cyan('→')} To make a red and a green of each: tdd run --plan ${plain(shellLine([plan]))}`);
  return [...sorted.map(renderFinding), ending.join('\n')].join('\n\n');
}

function renderFinding(finding: Finding): string {
  const colour = needsTest(finding) ? kleur.red() : kleur.yellow();
  const body = plain(`${describeFinding(finding)}\nScreenshot: ${finding.screenshot}`).replaceAll(/^/gm, '  ');
  return `${colour.bold(finding.kind)} ${plain(finding.title)}\n${body}`;
}
