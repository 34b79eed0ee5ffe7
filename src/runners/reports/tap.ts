import { inspect, stripVTControlCharacters } from 'node:util';
import { type FinalResults, Parser, type Result } from 'tap-parser';
import type { Report, ReportedCase, ReportedError } from './types.ts';

type Event = readonly [name: string, value: unknown];

/** One test point, with its subtests and the loose lines around it. */
interface Point {
  readonly result: Result;
  readonly subtests: readonly Event[] | undefined;
  readonly heading: string | undefined;
  readonly above: readonly string[];
  readonly below: string[];
}

/** Reads the TAP in `text`, which may have other output in it. Undefined where there is none. */
export function parseTap(text: string): Report | undefined {
  const clean = stripVTControlCharacters(text).replaceAll('\r\n', '\n');
  if (!/^(TAP version \d|\d+\.\.\d+\s*(#|$)|(not )?ok( \d| -|$)|Bail out!)/m.test(clean)) return undefined;
  // A loop over test files prints one stream after another.
  const streams = clean
    .split(/^(?=TAP version \d)/m)
    .map((stream) => Parser.parse(`${stream}\n`) as unknown as Event[]);
  const started = streams.filter((events) => events.some(([name]) => /^(version|assert|bailout)$/.test(name)));
  const incomplete = started.map(whyIncomplete).find(Boolean);
  return { cases: started.flatMap((events) => casesIn(events, [])), ...(incomplete && { incomplete }) };
}

function whyIncomplete(events: readonly Event[]): string | undefined {
  const { bailout, plan, count } = valueOf(events, 'complete') as FinalResults;
  if (bailout) return `The run bailed out${bailout === true ? '' : `: ${bailout}`}.`;
  // The parser makes up this plan for a stream that ends before its first test.
  if (plan.start === null || plan.end === null || plan.comment === 'no tests found')
    return 'The TAP has no plan, such as `1..3`.';
  const planned = plan.end - plan.start + 1;
  return planned === count ? undefined : `The TAP plans ${planned} tests and reports ${count}.`;
}

function casesIn(events: readonly Event[], suites: readonly string[]): ReportedCase[] {
  return pointsOf(events).flatMap((point): ReportedCase[] => {
    const { result, subtests, heading } = point;
    const title = result.name.replace(/^- /, '').trim();
    const status = result.skip || result.todo ? 'skipped' : result.ok ? 'passed' : 'failed';
    const inner = subtests ? casesIn(subtests, [...suites, title]) : [];
    const error = status === 'failed' ? errorOf(point) : undefined;
    const isSuite = inner.length > 0 || diagnosticsOf(result).type === 'suite';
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
  let heading: string | undefined;
  for (const [name, value] of events) {
    if (name === 'child') subtests = value as Event[];
    else if (name === 'plan') loose = [];
    else if (name === 'comment' || name === 'extra') {
      const line = String(value).replace(/^# ?/, '').trimEnd();
      if (line.startsWith('Subtest')) continue;
      loose.push(line);
      if (name === 'comment') heading = line;
    } else if (name === 'assert') {
      const below: string[] = [];
      points.push({ result: value as Result, subtests, heading, above: loose, below });
      [loose, subtests] = [below, undefined];
    }
  }
  return points;
}

function errorOf({ result, above, below }: Point): ReportedError {
  const diagnostics = diagnosticsOf(result);
  const { name, message, error, stack, location, at, exitCode } = diagnostics;
  // A process that died printed its reason first. Producers with no YAML print theirs afterwards.
  if (exitCode !== undefined && above.length > 0)
    return { type: '', message: '', text: above.join('\n'), presumed: 'exception' };
  if (result.diag === null) return { type: '', message: '', text: below.join('\n'), presumed: 'assertion' };

  const thrown =
    typeof error === 'object' && error !== null ? (error as Record<string, unknown>) : { name, message: error };
  const compared = ['expected', 'wanted', 'actual', 'found'].filter((key) => key in diagnostics);
  const lines = [
    ...compared.map((key) => `${key}: ${inspect(diagnostics[key])}`),
    textOf(diagnostics.diff),
    ...[stack, at, location]
      .flatMap((frames) => textOf(frames).split('\n'))
      .map((frame) => frame.replace(/^(?!\s*at )(?=.*(:\d+:\d+|<anonymous>)\)?$)/, '    at ')),
  ];
  const text = lines.filter(Boolean).join('\n');
  return { type: textOf(thrown.name), message: textOf(thrown.message ?? message), text, presumed: 'assertion' };
}

function diagnosticsOf({ diag }: Result): Record<string, unknown> {
  return typeof diag === 'object' && diag !== null ? diag : {};
}

function valueOf(events: readonly Event[], wanted: string): unknown {
  return events.findLast(([name]) => name === wanted)?.[1];
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
