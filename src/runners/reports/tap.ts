import { inspect, stripVTControlCharacters } from 'node:util';
import { type FinalResults, Parser, type Result } from 'tap-parser';
import { objectIn } from '../../system/json.ts';
import type { Heading, Report, ReportedCase, ReportedError } from './types.ts';

type Event = readonly [name: string, value: unknown];

/** One test point, with its subtests and the loose lines around it. */
interface Point {
  readonly result: Result;
  readonly subtests: readonly Event[] | undefined;
  readonly heading: Heading | undefined;
  readonly above: readonly string[];
  readonly below: string[];
}

const TAP_LINE = /^(TAP version \d|\d+\.\.\d+\s*(#|$)|(not )?ok( \d| -|$)|Bail out!)/m;
const PLAN = /^1\.\.(\d+)\s*(?:#|$)/;
const POINT = /^(not )?ok( |$)/;
const STREAM_START = /^((not )?ok 1( |$)|1\.\.\d|# Subtest)/;

/** Reads the TAP in `text`, which may have other output in it. Undefined where there is none. */
export function parseTap(text: string): Report | undefined {
  const clean = stripVTControlCharacters(text).replaceAll('\r\n', '\n');
  // A loop over test files prints one stream after another.
  const streams = clean
    .split(/^(?=TAP version \d)/m)
    .flatMap((part) => (part.startsWith('TAP version') ? part : splitAtPlans(part)))
    .filter((stream) => TAP_LINE.test(stream))
    .map((stream) => Parser.parse(`${stream}\n`) as unknown as Event[]);
  if (streams.length === 0) return undefined;
  const incomplete = streams.map(whyIncomplete).find(Boolean);
  const cases = streams.flatMap((events) => casesIn(events, []));
  const running = incomplete ? lastHeading(clean, cases) : undefined;
  return { cases, ...(incomplete && { incomplete }), ...(running && { running }) };
}

/** The test in which a stream ends. It may have made no assertion yet. */
function lastHeading(text: string, cases: readonly ReportedCase[]): Heading | undefined {
  const last = text.split('\n').findLast((line) => POINT.test(line) || PLAN.test(line) || line.startsWith('#')) ?? '';
  if (POINT.test(last)) return cases.at(-1)?.heading;
  const [, title] = /^# (?!Subtest)(.+)/.exec(last) ?? [];
  return title === undefined ? undefined : { title };
}

/** With no version line to tell streams apart, one ends once it has its plan and as many tests as that says. */
function splitAtPlans(text: string): string[] {
  const streams: string[] = [];
  let stream: { text: string; count: number; planned?: number } = { text: '', count: 0 };
  for (const line of text.split('\n')) {
    const isWhole = stream.count === stream.planned;
    // This is prove's verdict on the file, and no test.
    if (isWhole && line === 'ok') continue;
    if (isWhole && STREAM_START.test(line)) {
      streams.push(stream.text);
      stream = { text: '', count: 0 };
    }
    stream.text += `${line}\n`;
    const [, planned] = PLAN.exec(line) ?? [];
    if (planned !== undefined) stream.planned = Number(planned);
    if (POINT.test(line)) stream.count++;
  }
  return [...streams, stream.text];
}

function whyIncomplete(events: readonly Event[]): string | undefined {
  const { bailout, plan, count } = valueOf(events, 'complete') as FinalResults;
  if (bailout) return `The run bailed out${bailout === true ? '' : `: ${bailout}`}.`;
  // The parser makes up this plan for a stream that ends before its first test.
  if (plan.start === null || plan.end === null || plan.comment === 'no tests found')
    return 'The TAP has no plan, such as `1..3`.';
  const planned = plan.end - plan.start + 1;
  // A test that replaces `console.log` swallows some lines. The exit code still tells whether one of those failed.
  const reachesEnd = count < planned && (valueOf(events, 'assert') as Result | undefined)?.id === plan.end;
  return planned === count || reachesEnd ? undefined : `The TAP plans ${planned} tests and reports ${count}.`;
}

function casesIn(events: readonly Event[], suites: readonly string[]): ReportedCase[] {
  return pointsOf(events).flatMap((point): ReportedCase[] => {
    const { result, subtests, heading } = point;
    const title = result.name.replace(/^- /, '').trim();
    const outcome = result.ok ? 'passed' : 'failed';
    const status = result.skip || result.todo ? 'skipped' : outcome;
    const inner = subtests ? casesIn(subtests, [...suites, title]) : [];
    const error = status === 'failed' ? errorOf(point) : undefined;
    const isSuite = inner.length > 0 || objectIn(result.diag).type === 'suite';
    if (!isSuite) return [{ suites, title, status, ...(error && { error }), ...(heading && { heading }) }];
    if (status === 'skipped')
      return inner.map(({ suites: names, title: own }) => ({ suites: names, title: own, status }));
    const isExplained = inner.some((one) => one.status === 'failed');
    return error && !isExplained ? [...inner, { suites: [...suites, title], title: undefined, status, error }] : inner;
  });
}

function pointsOf(events: readonly Event[]): Point[] {
  const points: Point[] = [];
  let loose: string[] = [];
  let subtests: Event[] | undefined;
  let heading: Heading | undefined;
  for (const [name, value] of events) {
    if (name === 'child') subtests = value as Event[];
    else if (name === 'plan') loose = [];
    else if (name === 'comment' || name === 'extra') {
      const line = String(value).replace(/^# ?/, '').trimEnd();
      if (line.startsWith('Subtest')) continue;
      loose.push(line);
      if (name === 'comment') heading = { title: line };
    } else if (name === 'assert') {
      const below: string[] = [];
      points.push({ result: value as Result, subtests, heading, above: loose, below });
      [loose, subtests] = [below, undefined];
    }
  }
  return points;
}

function errorOf({ result, above, below }: Point): ReportedError {
  const diagnostics = objectIn(result.diag);
  const { name, message, error, stack, location, at, exitCode } = diagnostics;
  // A process that died printed its reason first. Producers with no YAML print theirs afterwards.
  if (exitCode !== undefined) return { type: '', message: '', text: above.join('\n'), presumed: 'exception' };
  if (result.diag === null) return { type: '', message: '', text: below.join('\n'), presumed: 'assertion' };

  const thrown = objectIn(error).message === undefined ? { name, message: error ?? message } : objectIn(error);
  const compared = ['expected', 'wanted', 'actual', 'found'].filter((key) => key in diagnostics);
  const frames = [stack, at, location].flatMap((place) => textOf(place).split('\n'));
  const lines = [
    ...compared.map((key) => `${key}: ${inspect(diagnostics[key])}`),
    ...[diagnostics.diff, ...Object.values(objectIn(diagnostics.details))].map(textOf),
    ...frames.map((frame) => frame.replace(/^\s*(at )?(?=.*(:\d+:\d+|<anonymous>)\)?$)/, '    at ')),
  ];
  const text = lines.filter(Boolean).join('\n');
  // AVA calls every failure an assertion, and prints what was thrown among the details.
  const [, type, words = ''] = /^(\w*Error) \{\s.*?message: '(.*?)',?$/ms.exec(text) ?? [];
  if (type && compared.length === 0) return { type, message: words, text, presumed: 'exception' };
  // tape names no class for a comparison, and its stack begins with a plain `Error`.
  const isComparison = compared.length > 0 && diagnostics.operator !== 'error';
  const values = lines.slice(0, compared.length).join(', ');
  return {
    type: textOf(thrown.name) || (isComparison ? 'AssertionError' : ''),
    message: textOf(thrown.message) || (isComparison ? `${result.name} (${values})` : ''),
    text,
    presumed: 'assertion',
  };
}

function valueOf(events: readonly Event[], wanted: string): unknown {
  return events.findLast(([name]) => name === wanted)?.[1];
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
