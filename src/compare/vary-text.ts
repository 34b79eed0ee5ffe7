import { evenlySpread, unique } from '../system/collections.ts';
import type { Literals } from './domain.ts';
import { dateTextsNear } from './vary-dates.ts';

const LONGEST = 400;
const MOST_WORDS = 16;
/** What text code most often treats apart. */
const MARKS = Array.from(' /.-_,:?#\\"0Aa%=&+é😀\n');

/** The strings to try in place of `text`, the likeliest first. `siblings` are the other strings of its call. */
export function stringsNear(text: string, literals: Literals, siblings: readonly string[]): string[] {
  const letters = [...text];
  const half = Math.floor(letters.length / 2);
  const [head, tail] = [letters.slice(0, half).join(''), letters.slice(half).join('')];
  const joined = (piece: string): string[] => [piece, text + piece, piece + text, head + piece + tail];
  const { strings, changedStrings, samples, otherSamples, numbers } = literals;
  const changed = changedStrings.slice(0, 4);
  const wholes = ['', text + text, ` ${text} `, text.toUpperCase(), text.toLowerCase()];
  const parts = [letters.slice(1).join(''), letters.slice(0, -1).join(''), head, tail];
  const near = [
    ...wholes,
    ...dateTextsNear(text),
    ...parts,
    ...samples,
    ...strings.slice(0, 10).flatMap(joined),
    ...siblings,
    ...changed.flatMap(joined),
    ...otherSamples,
    ...cutShort(text),
    ...changed.flatMap((first) =>
      changed.flatMap((second) => [first + second, first + text + second, text + first + second]),
    ),
    ...withPieces(text, unique([...changed, ...samples.slice(0, 3)])),
    ...withOtherWords(text, strings.slice(0, 4), numbers.slice(0, 3)),
    // A literal is often a limit on a length.
    ...numbers.slice(0, 4).flatMap((limit) => [limit - 1, limit, limit + 1].map((length) => stretch(letters, length))),
    ...MARKS.flatMap(joined),
    ...samples.slice(0, 10).flatMap(joined),
    ...withPieces(text, MARKS),
    ...otherSamples.slice(0, 4).flatMap(joined),
    ...strings.slice(10, 30).flatMap(joined),
  ];
  return unique(near.filter((string) => string.length <= Math.max(LONGEST, text.length + 20)));
}

/** The text with a piece in place of one of its words or signs, or before it. A parser treats each part in its own way. */
function withPieces(text: string, pieces: readonly string[]): string[] {
  const words = wordsOf(text);
  return evenlySpread([...words.keys()], MOST_WORDS / 2).flatMap((index) =>
    pieces.flatMap((piece) => [words.with(index, piece).join(''), words.toSpliced(index, 0, piece).join('')]),
  );
}

/** The text up to each of its signs, which leaves a tag, a quote or a bracket open. */
function cutShort(text: string): string[] {
  const signs = [...text.matchAll(/[^\p{L}\d\s]/gu)];
  return evenlySpread(signs, MOST_WORDS * 2).map(({ index }) => text.slice(0, index));
}

function wordsOf(text: string): string[] {
  return text.match(/\d+|\p{L}+|./gsu) ?? [];
}

/** The text with one of its words, numbers or signs left out, doubled or replaced. */
function withOtherWords(text: string, strings: readonly string[], numbers: readonly number[]): string[] {
  const words = wordsOf(text);
  return evenlySpread([...words.entries()], MOST_WORDS).flatMap(([index, word]) => {
    const number = Number.parseInt(word, 10);
    const others = Number.isNaN(number)
      ? [word.toUpperCase(), ...strings]
      : ['0', `0${word}`, `-${word}`, `${word}.5`, String(number + 1), ...numbers.map(String)];
    return ['', word + word, ...others].map((other) => words.with(index, other).join(''));
  });
}

function stretch(letters: readonly string[], length: number): string {
  const size = Math.max(0, Math.min(Math.trunc(length), LONGEST));
  return Array.from({ length: size }, (_, index) => letters[index % letters.length] ?? 'a').join('');
}
