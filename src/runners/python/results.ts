import { groupBy } from '../../system/collections.ts';
import { isWithin } from '../../system/folders.ts';
import { clip } from '../../system/text.ts';
import type { Failure, FileResult, TestResult } from '../result-types.ts';
import { eventsOf, type Thrown, type Visit } from './types.ts';

const MESSAGE_LIMIT = 4000;
const CUT_SHORT = 'The run ended before this test did.';
/** pytest and unittest count a module that skips itself as one skipped test. */
const WHOLE_MODULE = ['(module)'];

/** Takes scratch paths out of a text. */
type Plain = (text: string) => string;

/** Reads the outcomes of a visit, one file at a time. */
export function resultsOf(visit: Visit, bail: boolean, plain: Plain): (file: string) => FileResult {
  const collected = groupBy(eventsOf(visit, 'collected'), ({ file }) => file);
  const reports = groupBy(eventsOf(visit, 'report'), ({ id }) => id);
  const thrown = groupBy(eventsOf(visit, 'thrown'), ({ id }) => id);
  const started = new Set(eventsOf(visit, 'started').map(({ id }) => id));
  const selections = eventsOf(visit, 'selected');
  const selected = new Set(selections.flatMap(({ ids }) => ids));
  const [unloaded, skipped] = [eventsOf(visit, 'broken'), eventsOf(visit, 'skipped')];
  const [internal] = eventsOf(visit, 'internal');
  const stoppedOnPurpose = bail && [...reports.values()].flat().some(({ outcome }) => outcome === 'failed');

  function outcomeOf(id: string, file: string): Omit<TestResult, 'name'> {
    const own = reports.get(id) ?? [];
    const failed = own.find(({ outcome }) => outcome === 'failed');
    const [first] = thrown.get(id) ?? [];
    if (failed && first) return { status: 'failed', failure: failureOf(first.error, plain) };
    if (failed) return { status: 'failed', failure: { kind: 'exception', message: plain(failed.text) } };
    // An expected failure counts as skipped: its marker may come from a row or a conftest, where the syntax shows none.
    const skip = own.find(({ outcome }) => outcome === 'skipped');
    if (skip) return { status: 'skipped', ...(skip.text !== '' && { skipReason: plain(skip.text) }) };
    if (!own.some(({ when, outcome }) => when === 'call' && outcome === 'passed')) {
      return { status: 'failed', failure: { kind: 'exception', message: CUT_SHORT, file } };
    }
    return { status: 'passed', ...(own.some(({ outcome }) => outcome === 'rerun') && { retried: true }) };
  }

  return (file) => {
    const own = collected.get(file) ?? [];
    const tests = own.filter(({ id }) => started.has(id)).map(({ id, name }) => ({ name, ...outcomeOf(id, file) }));
    const broken = unloaded.find(({ scope }) => isWithin(scope, file)) ?? internal;
    if (broken) return { file, tests, failure: failureOf(broken.error, plain) };
    const skip = skipped.find(({ scope }) => isWithin(scope, file));
    if (skip) return { file, tests: [{ name: WHOLE_MODULE, status: 'skipped', skipReason: plain(skip.reason) }] };
    const ranAll = own.every(({ id }) => started.has(id) || !selected.has(id));
    const isWhole = selections.length > 0 && (stoppedOnPurpose || ranAll);
    return isWhole ? { file, tests } : { file, tests, failure: { kind: 'exception', message: CUT_SHORT, file } };
  };
}

function failureOf({ classes, text, file, line }: Thrown, plain: Plain): Failure {
  const [name] = classes;
  const message = clip(plain(text ? `${name}: ${text}` : (name ?? '')), MESSAGE_LIMIT);
  return { kind: kindOf(classes, text), message, ...(file !== null && { file }), ...(line !== null && { line }) };
}

function kindOf(classes: readonly string[], text: string): Failure['kind'] {
  const is = (...names: string[]): boolean => names.some((name) => classes.includes(name));
  if (is('Failed') && /^Timeout\b/.test(text)) return 'timeout';
  if (is('AssertionError', 'Failed', 'DocTestFailure')) return 'assertion';
  // Parsers raise this too, of the data that they are given.
  if (/^(?:Syntax|Indentation|Tab)Error$/.test(classes[0] ?? '')) return 'syntax';
  if (is('AttributeError'))
    return /(?<!'NoneType' object )has no attribute|does not have the attribute/.test(text) ? 'missing' : 'exception';
  return is('ImportError', 'NameError', 'FixtureLookupError') && !is('UnboundLocalError') ? 'missing' : 'exception';
}
