import { POLICY_FILE } from '../config/parse.ts';
import { blocks, type CommitReport, type Finding, type Report, type Verdict } from '../model/report.ts';
import { shortSha } from '../system/text.ts';

// What the formats say alike.

const HEADLINES: Record<Verdict, string> = {
  pass: 'The trail holds',
  fail: 'The trail does not hold',
  review: 'A person must accept this',
  error: 'Could not verify',
};

const POLICIES = {
  option: 'the policy given with --config',
  'working-tree': 'the uncommitted policy in the working tree',
  base: "the base's policy",
  defaults: 'the default policy',
};

export const POLICY_NOT_YET = `The edit to ${POLICY_FILE} does not count yet. Work is judged by the policy of its base, so get that edit into the base first.`;

const ONLY_THE_CUT_FAILS =
  'As one change, this branch passes. Only the way it is cut into commits fails. Do one of these:';
const SQUASH_HIDES_A_TEST =
  'As one change, this branch passes. A squash would hide that a test was changed on the way. If that change was right, do one of these:';
const CHANGED_TEST_RULES = new Set(['test-changed', 'test-removed', 'test-disabled']);

const SQUASH_STEPS = [
  'Run `tdd split`, which makes red and green commits of it on a new branch.',
  'Run `tdd audit --squash`, or set "squash": true in .tdd.config.json, to judge it as one commit.',
] as const;

/** What a reader should know beside the verdict, each with the steps that it offers. */
export function notesOf(report: Report): { text: string; steps: readonly string[] }[] {
  const changesTests = report.findings.some((finding) => blocks(finding) && CHANGED_TEST_RULES.has(finding.rule));
  const text = changesTests ? SQUASH_HIDES_A_TEST : ONLY_THE_CUT_FAILS;
  const editsPolicy = report.commits.some(({ files }) => files.some(({ path }) => path === POLICY_FILE));
  const isIgnored =
    editsPolicy && report.verdict === 'fail' && (report.policy === 'base' || report.policy === 'defaults');
  return [
    ...(report.squashWouldPass ? [{ text, steps: SQUASH_STEPS }] : []),
    ...(isIgnored ? [{ text: POLICY_NOT_YET, steps: [] }] : []),
    ...unconfinedNote(report).map((note) => ({ text: note, steps: [] })),
  ];
}

/** For a format that has no markup of its own. */
export function noteLines(report: Report): string[] {
  return notesOf(report).map(({ text, steps }) => [text, ...steps].join(' '));
}

export function errorText({ message, output, remedy }: NonNullable<Report['error']>): string {
  return [message, output, remedy].filter(Boolean).join('\n');
}

/** One sentence where the tests ran with no sandbox, and otherwise none. */
export function unconfinedNote({ unconfined }: Report): string[] {
  return unconfined === undefined ? [] : [`The tests ran unconfined, because ${unconfined}.`];
}

export function headlineOf({ verdict, squashed }: Report): string {
  return squashed ? HEADLINES[verdict].replace('The trail', 'The change') : HEADLINES[verdict];
}

export function policyOf({ policy }: Report): string {
  return POLICIES[policy ?? 'defaults'];
}

export function effectOf({ opened, closed, derived, foldedInto, splitFrom }: CommitReport): string {
  if (foldedInto) return `folded into ${shortSha(foldedInto)}`;
  const effects = { opens: opened.length, closes: closed.length, proves: derived.length };
  const counted = Object.entries(effects).flatMap(([verb, amount]) => (amount > 0 ? `${verb} ${amount}` : []));
  return [...counted, ...(splitFrom === undefined ? [] : ['derived by tdd split'])].join(', ');
}

export function levelOf({ severity, waived }: Finding): string {
  return waived ? `waived ${severity}` : severity;
}

export function placeOf({ file, line }: Pick<Finding, 'file' | 'line'>): string {
  return file === undefined ? '' : `${file}${line === undefined ? '' : `:${line}`}`;
}

/** What blocks, then what was waived or needs a person, then warnings; each in the order of the commits. */
export function byWeight(findings: readonly Finding[]): Finding[] {
  const weight = (finding: Finding): number => Number(blocks(finding)) + Number(finding.severity !== 'warning');
  return findings.toSorted((a, b) => weight(b) - weight(a));
}

/** A commit with an error proves nothing. An error in the pull request's text does not count against a commit. */
function provenTests({ commits, findings }: Report): number {
  const errors = findings.filter(({ severity, rule }) => severity === 'error' && !rule.endsWith('-evidence'));
  const faulty = new Set(errors.map(({ commit }) => commit));
  const sound = commits.filter(({ sha }) => !faulty.has(sha));
  return new Set(sound.flatMap(({ closed, derived }) => [...closed, ...derived])).size;
}

export interface Figure {
  amount: number;
  noun: string;
  /** It counts findings, so a short report leaves it out where there are none. */
  countsFindings: boolean;
}

export function figuresOf(report: Report): Figure[] {
  const figure = (amount: number, noun: string, rest = '', countsFindings = false): Figure => ({
    amount,
    noun: `${noun}${amount === 1 ? '' : 's'}${rest}`,
    countsFindings,
  });
  const findings = (severity: Finding['severity'], noun: string, rest = ''): Figure =>
    figure(report.findings.filter((finding) => finding.severity === severity).length, noun, rest, true);
  const toReview = findings('review', 'finding', ' to review');
  return [
    report.squashed ? figure(report.squashed.length, 'commit', ' as one') : figure(report.commits.length, 'commit'),
    figure(provenTests(report), 'test', report.squashed ? ' proven' : ' from red to green'),
    findings('error', 'error'),
    ...(toReview.amount > 0 ? [toReview] : []),
    findings('warning', 'warning'),
  ];
}

export function rangeOf({ base, head }: Report): string {
  return [base, head].flatMap((sha) => (sha === null ? [] : shortSha(sha))).join('..');
}

export function notCheckedOf({ notChecked }: Report): string[] {
  return [...new Set(notChecked.map(({ rule, reason }) => `${rule}: ${reason}`))];
}
