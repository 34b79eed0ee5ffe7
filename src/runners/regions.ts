import type { Span } from '../syntax/types.ts';
import { coverageOf } from './javascript/coverage.ts';
import type { Coverage } from './types.ts';

/** The coverage of `text`, from regions of it that may nest. The innermost counts. */
export function coverageFrom(text: string, regions: readonly { span: Span; ran: boolean }[]): Coverage {
  const ranges = regions.map(({ span, ran }) => ({ startOffset: span[0], endOffset: span[1], count: Number(ran) }));
  return coverageOf('', text, [{ code: text, functions: [{ functionName: '', isBlockCoverage: true, ranges }] }]);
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
