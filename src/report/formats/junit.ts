import { blocks, type CommitReport, type Finding, type Report } from '../../model/report.ts';
import { groupBy, unique } from '../../system/collections.ts';
import { shortSha } from '../../system/text.ts';
import { type Html, markup } from '../html/html.ts';
import { errorText, headlineOf, levelOf, noteLines, placeOf } from '../overview.ts';
import { summaryText } from '../summary.ts';

interface Case {
  readonly name: string;
  readonly group: string;
  readonly file?: string | undefined;
  readonly problem?: { element: 'failure' | 'error'; type: string; message: string; text: string } | undefined;
  readonly notes?: string;
}

/** One test case a commit. A verdict that no commit accounts for is a case of its own, so that CI never shows green. */
export function render(report: Report): string {
  const blamed = groupBy(report.findings, ({ commit }) => commit);
  const commits = report.commits.map((commit) => commitCase(commit, blamed.get(commit.sha) ?? []));
  const cases = [...commits, ...verdictCase(report)];
  const amount = (wanted: string): number => cases.filter(({ problem }) => problem?.element === wanted).length;
  const totals = markup`name="tdd" tests="${cases.length}" failures="${amount('failure')}" errors="${amount('error')}" time="${report.stats.seconds}"`;
  const xml = markup`<?xml version="1.0" encoding="UTF-8"?>
<testsuites ${totals}>
  <testsuite ${totals}>
${renderProperties(report)}${cases.map(renderCase)}  </testsuite>
</testsuites>`;
  // XML forbids these two, which are not control characters.
  return xml.markup.replaceAll(/[\ufffe\uffff]/g, '\ufffd');
}

/** The summary goes in the suite's properties, since those come first and add no case. */
function renderProperties(report: Report): Html | undefined {
  if (report.error) return undefined;
  const property = (name: string, value: string): Html => markup`      <property name="${name}" value="${value}"/>\n`;
  const properties = [
    summaryText(report).map((line) => property('summary', line)),
    noteLines(report).map((note) => property('note', note)),
  ];
  return markup`    <properties>\n${properties}    </properties>\n`;
}

function commitCase({ sha, subject, phase }: CommitReport, findings: readonly Finding[]): Case {
  const errors = findings.filter(blocks);
  const [first] = errors;
  const type = unique(errors.map(({ rule }) => rule)).join(', ');
  const problem: Case['problem'] = first && {
    element: 'failure',
    type,
    message: `${first.rule}: ${first.message}`,
    text: describe(errors),
  };
  const notes = describe(findings.filter((finding) => !blocks(finding)));
  return { name: `${shortSha(sha)} ${subject}`, group: phase, file: first?.file, problem, notes };
}

function verdictCase(report: Report): Case[] {
  const { verdict, error, review } = report;
  if (!error && verdict !== 'review') return [];
  const problem: Case['problem'] = error
    ? { element: 'error', type: verdict, message: error.message, text: errorText(error) }
    : { element: 'failure', type: verdict, message: headlineOf(report), text: review.join('\n') };
  return [{ name: 'verdict', group: 'audit', problem }];
}

function renderCase({ name, group, file, problem, notes }: Case): Html {
  const children = [
    problem &&
      markup`<${problem.element} type="${problem.type}" message="${problem.message}">${problem.text}</${problem.element}>`,
    notes && markup`<system-out>${notes}</system-out>`,
  ];
  return markup`    <testcase classname="tdd.${group}" name="${name}"${file && markup` file="${file}"`}>${children}</testcase>\n`;
}

function describe(findings: readonly Finding[]): string {
  const lines = (finding: Finding): (string | undefined)[] => [
    `${levelOf(finding)} ${finding.rule}: ${finding.message}`,
    placeOf(finding),
    ...finding.tests,
    finding.diff,
    finding.output,
    finding.waived ? `Waived: ${finding.waiver || 'no reason given'}` : finding.remedy,
  ];
  return findings.map((finding) => lines(finding).filter(Boolean).join('\n')).join('\n\n');
}
