import { type ThrownError, toFailure } from '../reports/thrown.ts';
import { cleanMessage } from '../messages.ts';
import type { Failure, FileResult, TestResult } from '../result-types.ts';
import type { EndRecord, ProcessRecord } from './records.ts';

export interface Ending {
  readonly records: readonly ProcessRecord[];
  readonly code: number;
  readonly stderr: string;
}

/** What the process of one test file came to. */
export function fileResult(file: string, ending: Ending, root: string, dir: string): FileResult {
  const { records } = ending;
  const describe = (error: ThrownError): Failure => toFailure(error, root, dir);
  const ends = inSourceOrder(records);
  const aroundTests = ends.filter((end) => failedAroundTests(end) && !isMarked(end, ends));
  const keptFromRunning = (end: EndRecord): boolean =>
    end.failureType === 'cancelledByParent' && aroundTests.some((outer) => encloses(outer, end));

  const tests = ends
    .filter((end) => !end.suite && !aroundTests.includes(end) && !keptFromRunning(end))
    .map((end): TestResult => {
      const { name, error, failureType } = end;
      if (isMarked(end, ends)) return { name, status: 'skipped' };
      // Subtests are tests of their own, so a test stands or falls by its own body.
      if (!error || failureType === 'subtestsFailed') return { name, status: 'passed' };
      return { name, status: 'failed', failure: describe(error) };
    });

  const explained = ends.some(({ error }) => error);
  const failure = aroundTests[0]?.error ?? processFailure(ending, explained, root);
  const isUnhandled = aroundTests.length === 0 && records.some(({ type }) => type === 'stray');
  return {
    file,
    tests,
    ...(failure && { failure: { ...describe(failure), ...(isUnhandled && { unhandled: true }) } }),
  };
}

/** A test ends after its subtests, but starts before them. */
function inSourceOrder(records: readonly ProcessRecord[]): EndRecord[] {
  const ends: (EndRecord | undefined)[] = [];
  const places: number[] = [];
  for (const record of records) {
    if (record.type === 'start') places[record.name.length] = ends.push(undefined) - 1;
    if (record.type === 'end') ends[places[record.name.length] ?? ends.length] = record;
  }
  return ends.filter((end) => end !== undefined);
}

function failedAroundTests({ name, suite, error, failureType, reason }: EndRecord): boolean {
  if (!error || failureType === 'subtestsFailed' || failureType === 'cancelledByParent') return false;
  return suite || name.length === 0 || reason === 'failed running before hook';
}

function isMarked(end: EndRecord, ends: readonly EndRecord[]): boolean {
  return end.marked || ends.some((outer) => outer.marked && encloses(outer, end));
}

function encloses(outer: EndRecord, inner: EndRecord): boolean {
  return outer.name.length < inner.name.length && outer.name.every((title, at) => title === inner.name[at]);
}

/** `explained`: a test has failed, which accounts for the exit code. */
function processFailure({ records, code, stderr }: Ending, explained: boolean, root: string): ThrownError | undefined {
  const plain = { name: '', stack: '', code: '', detail: '', place: '' };
  const cut = records.find((record) => record.type === 'cut');
  if (cut) return { ...plain, stack: cut.stack, message: `process.exit(${code}) cut the run of this file short` };

  const uncaught = records.findLast((record) => record.type === 'uncaught')?.error;
  const stray = records.find((record) => record.type === 'stray');
  const finished = records.some(({ type }) => type === 'finished');
  if (uncaught && (stray || !finished)) {
    // Where an ES module does not parse, only the text that Node prints has the place.
    const [, place = '', frame = ''] = /^((?:file:|\/).+:\d+)\n(.*\n *\^*)\n/m.exec(stderr) ?? [];
    return uncaught.name === 'SyntaxError' && !place.includes('/node_modules/') && !/^\s*throw\b/.test(frame)
      ? { ...uncaught, place, detail: frame }
      : uncaught;
  }
  if (stray) return { ...plain, message: stray.message };
  const hasNoTests = !records.some(({ type }) => type === 'start');
  const isNormalEnd = finished ? code === 0 || explained : code === 0 && hasNoTests;
  if (isNormalEnd) return undefined;
  const message = `The process of this file ended with code ${code}${finished ? '' : ' before its tests did'}`;
  return { ...plain, message, detail: cleanMessage(stderr, root) };
}
