import type { Profiler } from 'node:inspector';
import path from 'node:path';
import { decodedMappings, type SourceMapInput, TraceMap } from '@jridgewell/trace-mapping';
import type { Span } from '../../syntax/types.ts';
import type { Coverage } from '../types.ts';

/** One evaluation of a module, as `Profiler.takePreciseCoverage` reports it with `detailed` on. */
export interface Evaluation {
  readonly functions: readonly Profiler.FunctionCoverage[];
  /** The length of the wrapper that the runner put before the code. */
  readonly offset?: number;
  /** What V8 compiled, less the wrapper, where that is not the file's own text. Without a map, little is known. */
  readonly code?: string;
  readonly map?: SourceMapInput | null;
}

// What is known of each character. Where two evaluations or mappings disagree, the greater holds.
const UNMAPPED = 0;
const UNRUN = 1;
const UNKNOWN = 2;
const RAN = 3;

const BOM = '\uFEFF';

/** What ran of a file in any of its evaluations. `source` is its text on disk, with any byte order mark. */
export function coverageOf(file: string, source: string, evaluations: readonly Evaluation[]): Coverage {
  const text = withoutBom(source);
  const [first, ...others] = evaluations.map((evaluation) => classify(file, source, evaluation));
  const states = others.reduce(
    (all, next) => all.map((state, at) => Math.max(state, next[at] ?? UNKNOWN)),
    first ?? unknown(text),
  );
  return { ran: spansOf(states, RAN), unrun: spansOf(states, UNRUN) };
}

function classify(file: string, source: string, evaluation: Evaluation): Uint8Array {
  const text = withoutBom(source);
  const { functions, offset = 0, map } = evaluation;
  // Node drops the mark from an ES module and keeps it in CommonJS. The script's length tells which.
  const code = evaluation.code ?? (functions[0]?.ranges[0]?.endOffset === text.length ? text : source);
  const states = paint(functions, offset, code.length);
  if (map) return mapBack(states, code, new TraceMap(map), file, source);
  if (!withoutBom(code).startsWith(text)) return unknown(text);
  return states.subarray(code.startsWith(BOM) ? 1 : 0).subarray(0, text.length);
}

/** The state of each character of the code. Ranges nest, and the innermost counts. */
function paint(functions: Evaluation['functions'], offset: number, length: number): Uint8Array {
  const states = new Uint8Array(length).fill(UNKNOWN);
  const size = (range: Profiler.CoverageRange): number => range.endOffset - range.startOffset;
  const ranges = functions.flatMap((each) => each.ranges).sort((a, b) => size(b) - size(a) || a.count - b.count);
  for (const { count, startOffset, endOffset } of ranges) {
    states.fill(count > 0 ? RAN : UNRUN, Math.max(startOffset - offset, 0), Math.max(endOffset - offset, 0));
  }
  return states;
}

function mapBack(states: Uint8Array, code: string, map: TraceMap, file: string, source: string): Uint8Array {
  const text = withoutBom(source);
  const named = (name: string | null): boolean => !name || path.basename(name) === path.basename(file);
  const index = map.sources.findIndex(named);
  const seen = map.sourcesContent?.[index] ?? source;
  // Compilers disagree on whether a lone CR or a Unicode separator ends a line.
  if (index < 0 || withoutBom(seen) !== text || /\r(?!\n)|[\u2028\u2029]/.test(text)) return unknown(text);

  const [codeLines, seenLines] = [lineStarts(code), lineStarts(seen)];
  const points = new Uint8Array(seen.length);
  decodedMappings(map).forEach((segments, line) => {
    const [start = code.length, end = code.length] = [codeLines[line], codeLines[line + 1]];
    segments.forEach((segment, nth) => {
      if (segment.length === 1 || segment[1] !== index) return;
      const at = (seenLines[segment[2]] ?? seen.length) + segment[3];
      const to = Math.min(start + (segments[nth + 1]?.[0] ?? Infinity), end);
      points[at] = Math.max(points[at] ?? UNMAPPED, segmentState(states, code, start + segment[0], to));
    });
  });
  return spread(points, seen).subarray(seen.length - text.length);
}

/** A segment ran if any word in it did. Its punctuation may belong to the code around it. */
function segmentState(states: Uint8Array, code: string, from: number, to: number): number {
  let state = /\S/.test(code.slice(from, to)) ? (states[from] ?? UNKNOWN) : UNMAPPED;
  for (let at = from; at < to && state !== RAN; at++) {
    if (/\w/.test(code.charAt(at))) state = Math.max(state, states[at] ?? UNKNOWN);
  }
  return state;
}

/** Joins mapped points that agree. Between two that differ, the first holds to its last word on that line. */
function spread(points: Uint8Array, text: string): Uint8Array {
  const states = unknown(text);
  let last = points.findIndex((state) => state !== UNMAPPED);
  for (let at = last + 1; last >= 0 && at <= points.length; at++) {
    if (points[at] === UNMAPPED) continue;
    const end = points[at] === points[last] ? at : last + (/^.*\w/.exec(text.slice(last, at))?.[0].length ?? 1);
    states.fill(points[last] ?? UNKNOWN, last, end);
    last = at;
  }
  return states;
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

function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
}

function unknown(text: string): Uint8Array {
  return new Uint8Array(text.length).fill(UNKNOWN);
}

function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text;
}
