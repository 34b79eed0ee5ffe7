import kleur from 'kleur';
import { plain } from '../report/terminal.ts';
import { count, shellLine } from '../system/text.ts';
import { describeFinding, type Finding, FINDING_TYPES, needsTest } from './findings.ts';

/** The findings, the gravest first, and what to do with them. `plan` is the file that holds their steps, if any. */
export function renderExploration(findings: readonly Finding[], logDir: string, plan: string | null): string {
  const sorted = findings.toSorted((a, b) => FINDING_TYPES.indexOf(a.type) - FINDING_TYPES.indexOf(b.type));
  const summary = findings.length === 0 ? 'The explorer found nothing' : count(findings.length, 'finding');
  return [
    ...sorted.map(renderFinding),
    [
      plain(`${summary}. The logs are in ${logDir}`),
      ...(plan === null ? [] : [`${kleur.cyan('→')} To make a red and a green of each: tdd run --plan ${plain(shellLine([plan]))}`]),
    ].join('\n'),
  ].join('\n\n');
}

function renderFinding(finding: Finding): string {
  const colour = needsTest(finding) ? kleur.red() : kleur.yellow();
  const body = plain(`${describeFinding(finding)}\nScreenshot: ${finding.screenshot}`).replaceAll(/^/gm, '  ');
  return `${colour.bold(finding.type)} ${plain(finding.title)}\n${body}`;
}
