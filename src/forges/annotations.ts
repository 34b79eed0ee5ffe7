import { diffLines } from 'diff';
import type { CommitFacts, Trail } from '../trail/facts.ts';
import type { Finding, Report } from '../model/report.ts';
import { plain } from '../system/terminal.ts';
import { shortSha } from '../system/text.ts';

interface Place {
  file?: string | undefined;
  line?: number | undefined;
}

/** GitHub's workflow commands for a report. It shows ten of each level; the job summary has the rest. */
export async function annotations(report: Report, trail: Trail | undefined): Promise<string[]> {
  const annotate = async (finding: Finding): Promise<string> => {
    const { rule, severity, waived, commit, message, remedy } = finding;
    const place = trail && (await placeAtHead(trail, finding));
    const title = `tdd: ${rule} in ${shortSha(commit)}${remarkOn(finding)}`;
    // GitHub has no level for a review. It is no proven fault, and the verdict's own annotation says that it blocks.
    const level = severity === 'error' && !waived ? 'error' : 'warning';
    return command(level, { ...place, title }, `${message}\n${remedy}`);
  };
  const { error, verdict, review } = report;
  return [
    ...(error ? [command('error', { title: 'tdd could not verify' }, `${error.message}\n${error.remedy}`)] : []),
    ...(verdict === 'review' ? [command('error', { title: 'tdd: a person must accept this' }, review.join('\n'))] : []),
    ...(await Promise.all(report.findings.map(annotate))),
  ];
}

function command(level: string, properties: Place & { title: string }, message: string): string {
  const encode = (text: string, special: RegExp): string => plain(text).replaceAll(special, encodeURIComponent);
  const given = Object.entries(properties).filter(([, value]) => value !== undefined);
  const list = given.map(([name, value]) => `${name}=${encode(String(value), /[%\n:,]/g)}`);
  return `::${level} ${list.join(',')}::${encode(message, /[%\n]/g)}`;
}

/** A finding gives a line of its own commit, and the forge shows the head. */
async function placeAtHead({ commits, head }: Trail, { commit: sha, file, line }: Finding): Promise<Place> {
  const commit = commits.find((one) => one.sha === sha);
  if (!commit || file === undefined) return {};
  const test = testAtHead(commit, head, { file, line });
  if (test) return test;
  const then = (await commit.tree.text(file)) ?? (await commit.edits.before.text(file));
  const now = await head.tree.text(file);
  if (now === undefined) return {};
  return { file, line: line === undefined || then === undefined ? line : followLine(then, now, line) };
}

/** A test is followed by its identity, into another file too. */
function testAtHead(commit: CommitFacts, head: CommitFacts, { file, line }: Place): Place | undefined {
  const then = commit.ledger.files.get(file ?? '')?.find((test) => line !== undefined && test.case?.line === line);
  const now = then && [...head.ledger.files.values()].flat().find(({ id }) => id === then.id);
  return now?.case && { file: now.file, line: now.case.line };
}

/** Where a line is in a later text. For one that is gone, the place where it was. */
function followLine(earlier: string, later: string, line: number): number {
  const lastLine = later.trimEnd().split('\n').length;
  const parts = diffLines(earlier, later, { ignoreWhitespace: true, maxEditLength: 5000 }) ?? [];
  let [from, to] = [1, 1];
  for (const { added, removed, count } of parts) {
    if (!added && line < from + count) return removed ? Math.min(to, lastLine) : to + line - from;
    if (!added) from += count;
    if (!removed) to += count;
  }
  return Math.min(line, lastLine);
}

function remarkOn({ waived, severity }: Finding): string {
  if (waived) return ' (waived)';
  return severity === 'review' ? ' (review)' : '';
}
