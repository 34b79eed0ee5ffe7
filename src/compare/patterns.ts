import RandExp from 'randexp';
import { unique } from '../system/collections.ts';
import { seededRandom } from './random.ts';

// What a regular expression says of the strings that are worth trying.

const SAMPLES = 40;
const LONGEST_SAMPLE = 80;
/** Those of Python and Go that JavaScript lacks: `(?i)`, `\A` and `\Z`. */
const FLAGS_AND_ANCHORS = /\(\?[a-zA-Z]+\)|(?<!\\)\\[AZz]/g;

/** The words and signs that it looks for. */
export function piecesOfPattern(pattern: string): string[] {
  const classes: Record<string, string> = { '\\d': '1', '\\s': ' ', '\\n': '\n', '\\r': '\r', '\\t': '\t' };
  const pieces = pattern
    .replaceAll(/\(\?(?:<\w+>|P<\w+>|<?[:=!])|\{\d*,?\d*\}/g, '|')
    .match(/\\x[\da-fA-F]{2}|\\u[\da-fA-F]{4}|\\.|\w+|[^|()[\]^$*+?]/g);
  return (pieces ?? []).map((piece) => classes[piece] ?? withoutEscape(piece));
}

/** `\.` is a dot, and `\x09` is a tab. */
function withoutEscape(piece: string): string {
  if (!piece.startsWith('\\')) return piece;
  return piece.length > 2 ? String.fromCodePoint(Number.parseInt(piece.slice(2), 16)) : piece.slice(1);
}

/** Strings that it matches, the shortest first. None where JavaScript cannot read it. */
export function samplesOfPattern(pattern: string): string[] {
  // A count in the hundreds would make samples that are too long to use, and slow to build.
  if (/\{\d*,?\d{3,}/.test(pattern)) return [];
  const random = seededRandom(pattern.length);
  try {
    const maker = new RandExp(pattern.replaceAll(/\(\?P?<\w+>/g, '(').replaceAll(FLAGS_AND_ANCHORS, ''));
    maker.max = 2;
    maker.randInt = (least, most) => least + Math.floor(random() * (most - least + 1));
    const samples = unique(Array.from({ length: SAMPLES }, () => maker.gen()));
    return samples.filter(({ length }) => length <= LONGEST_SAMPLE).sort((a, b) => a.length - b.length);
  } catch {
    return [];
  }
}
