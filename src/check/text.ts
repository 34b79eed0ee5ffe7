import kleur from 'kleur';
import { renderFailures } from '../cycle/due.ts';
import { headline } from '../cycle/headline.ts';
import { beforeCommit } from '../cycle/remedies.ts';
import type { CommitReport } from '../model/report.ts';
import { renderFinding, renderNotes, renderSummary, renderVerdictWord } from '../report/formats/text.ts';
import { oneLine } from '../system/terminal.ts';
import { count } from '../system/text.ts';
import type { Checked } from './check.ts';

const FILES_SHOWN = 20;

export const NOTHING_TO_CHECK =
  'The working tree is the same as HEAD, so there is nothing to check. `tdd audit` judges the commits.';

export function renderCheck(checked: Checked): string {
  const { verdict, findings, stats } = checked;
  const [commit] = checked.commits as [CommitReport];
  const ending = [
    `${renderVerdictWord(verdict)}  ${headline(commit)}  ${kleur.dim(`(${stats.seconds.toFixed(1)} s)`)}`,
    ...(commit.phase === 'red' ? renderFailures(commit.failures) : []),
    ...(verdict === 'review'
      ? checked.review.map((reason) => `  ${oneLine(reason.replace(/^0+ /, 'This change '))}`)
      : []),
  ];
  return [
    renderSummary(checked),
    renderChosen(checked),
    ...findings.map((finding) => renderFinding(beforeCommit(finding, commit, false))),
    ...renderNotes(checked),
    ending.join('\n'),
  ].join('\n\n');
}

function renderChosen({ ran }: Checked): string {
  if (ran.length === 0) return 'No test is affected.';
  const lines = ran
    .slice(0, FILES_SHOWN)
    .map(({ file, reason }) => `  ${oneLine(file)}${kleur.dim(`: ${oneLine(reason)}`)}`);
  const more = ran.length > FILES_SHOWN ? [`  … and ${ran.length - FILES_SHOWN} more, which --format json lists`] : [];
  return [`Ran ${count(ran.length, 'test file')}:`, ...lines, ...more].join('\n');
}
