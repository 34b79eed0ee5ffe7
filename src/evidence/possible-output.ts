import type { FileResult } from '../runners/result-types.ts';
import { count } from '../system/text.ts';
import type { Count, Tally } from './counts.ts';
import { wordsOf } from './normalise.ts';
import { readOutput, type Statement } from './statements.ts';

/** What an honest run of one tree, or of a subset of its tests, can have printed. */
export interface PossibleOutput {
  readonly most: Record<Count['unit'], Record<Tally, number>>;
  /** The titles of the tests that pass, and of those that fail. */
  readonly passing: ReadonlySet<string>;
  readonly failing: ReadonlySet<string>;
  /** The words of the failures, with a space on each side of each. */
  readonly words: string;
  /** The first failure, for a person. */
  readonly failure: string | undefined;
}

/** What people call a kind of failure, whatever class their runner throws. */
const USUAL_NAMES = {
  assertion: 'AssertionError',
  missing: 'ImportError',
  syntax: 'SyntaxError',
  timeout: 'TimeoutError',
  exception: '',
};
/** The words in which people paraphrase a comparison. */
const COMPARING = new Set(
  'expected got received to be but was want actual equal is not found instead of as'.split(' '),
);

/** From the replay's results. `hidden` tests are in files that did not load, and people count them as failed. */
export function possibleOutputOf(files: readonly FileResult[], hidden: number): PossibleOutput {
  const tests = files.flatMap((file) => file.tests);
  const withStatus = (wanted: string): typeof tests => tests.filter(({ status }) => status === wanted);
  const titles = (wanted: string): Set<string> => new Set(withStatus(wanted).map(({ name }) => name.at(-1) ?? ''));
  const broken = files.flatMap(({ failure }) => failure ?? []);
  const failures = [...tests.flatMap(({ failure }) => failure ?? []), ...broken];
  const unseen = Math.max(broken.length, hidden);
  const failingFiles = files.filter((file) => file.failure ?? file.tests.some(({ status }) => status === 'failed'));
  // A filter on names turns any test into a skipped one, and any file into one that passes.
  const total = tests.length + unseen;
  const [passed, failed] = [withStatus('passed').length, withStatus('failed').length + unseen];
  const texts = failures.map(({ kind, message, detail = '' }) => `${USUAL_NAMES[kind]} ${message} ${detail}`);
  return {
    most: {
      test: { passed, failed, skipped: total, total },
      file: { passed: files.length, failed: failingFiles.length, skipped: files.length, total: files.length },
    },
    passing: titles('passed'),
    failing: titles('failed'),
    words: spaced(texts.join('\n')),
    failure: failures[0]?.message,
  };
}

/** `possible`, widened by what the runner's own command printed: each runner counts and words things its own way. */
export function withOutput(possible: PossibleOutput, output: string): PossibleOutput {
  const { statements, summaries } = readOutput(output);
  const most = structuredClone(possible.most);
  const counts = summaries.flat();
  for (const { unit, tally } of counts) {
    const alike = counts.filter((one) => one.unit === unit && one.tally === tally);
    const printed = alike.reduce((sum, { amount }) => sum + amount, 0);
    most[unit][tally] = Math.max(most[unit][tally], printed);
  }
  const titles = (passed: boolean): string[] =>
    statements.flatMap((statement) =>
      statement.kind === 'test' && statement.passed === passed ? statement.title : [],
    );
  return {
    ...possible,
    most,
    passing: new Set([...possible.passing, ...titles(true)]),
    failing: new Set([...possible.failing, ...titles(false)]),
    words: possible.words + spaced(output),
  };
}

/** If the statement is false, the truth in a few words: for "adds prices passed", "that test fails". */
export function contradiction(statement: Statement, possible: PossibleOutput): string | undefined {
  switch (statement.kind) {
    case 'counts':
      return tooMany(statement.counts, possible);
    case 'test': {
      const [claimed, opposite] = statement.passed
        ? [possible.passing, possible.failing]
        : [possible.failing, possible.passing];
      const disagrees = opposite.has(statement.title) && !claimed.has(statement.title);
      return disagrees ? `that test ${statement.passed ? 'fails' : 'passes'}` : undefined;
    }
    case 'failure':
      if (isPrinted(statement, possible.words)) return undefined;
      return possible.failure === undefined ? 'no test fails' : 'no test fails in that way';
  }
}

function tooMany(counts: readonly Count[], { most }: PossibleOutput): string | undefined {
  const over = counts.find(({ unit, tally, amount }) => amount > most[unit][tally]);
  if (!over) return undefined;
  const { passed, failed, total } = most[over.unit];
  if (over.unit === 'file') return `${failed} of ${count(total, 'test file')} failed`;
  return `${passed} passed and ${failed} failed, of ${count(total, 'test')}`;
}

function isPrinted({ error, message, paraphrase }: Statement & { kind: 'failure' }, words: string): boolean {
  const holds = (wanted: readonly string[]): boolean => wanted.length === 0 || words.includes(` ${wanted.join(' ')} `);
  // Runners and people shorten a message with an ellipsis, which may cut a word.
  const pieces = message.split(/\w*(?:…|\.{3})\w*/).map(wordsOf);
  const wanted = paraphrase ? pieces.flat().flatMap((word) => (COMPARING.has(word) ? [] : [[word]])) : pieces;
  return (error === 'Error' || holds(wordsOf(error))) && wanted.every(holds);
}

function spaced(text: string): string {
  return ` ${wordsOf(text).join(' ')} `;
}
