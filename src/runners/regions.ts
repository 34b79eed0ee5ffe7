import type { Span } from '../syntax/types.ts';
import type { Coverage } from './result-types.ts';

// What is known of a character. Where two measurements disagree, the greater holds.
const UNRUN = 1;
export const UNKNOWN = 2;
export const RAN = 3;

export interface Region {
  readonly span: Span;
  readonly ran: boolean;
}

/** The coverage of `text`, from regions of it that may nest. */
export function coverageFrom(text: string, regions: readonly Region[]): Coverage {
  return coverageOfStates(statesOf(text.length, regions));
}

/** The state of each character of a text. The innermost region counts. */
export function statesOf(length: number, regions: readonly Region[]): Uint8Array {
  const states = new Uint8Array(length).fill(UNKNOWN);
  const size = ({ span }: Region): number => span[1] - span[0];
  const outermostFirst = regions.toSorted((a, b) => size(b) - size(a) || Number(a.ran) - Number(b.ran));
  for (const { span, ran } of outermostFirst) states.fill(ran ? RAN : UNRUN, span[0], span[1]);
  return states;
}

export function coverageOfStates(states: Uint8Array): Coverage {
  return { ran: spansOf(states, RAN), unrun: spansOf(states, UNRUN) };
}

function spansOf(states: Uint8Array, wanted: number): Span[] {
  const spans: Span[] = [];
  for (let start = states.indexOf(wanted); start >= 0;) {
    let end = start;
    while (states[end] === wanted) end++;
    spans.push([start, end]);
    start = states.indexOf(wanted, end);
  }
  return spans;
}

/** Turns a line, counted from 1, and a column in UTF-8 bytes, counted from 0, into an offset in `text`. */
export function offsetsIn(text: string): (line: number, column: number) => number {
  const lines = text.split('\n');
  const starts = [0];
  for (const line of lines) starts.push((starts.at(-1) ?? 0) + line.length + 1);
  return (line, column) =>
    (starts[line - 1] ?? text.length) +
    Buffer.from(lines[line - 1] ?? '')
      .subarray(0, column)
      .toString().length;
}
