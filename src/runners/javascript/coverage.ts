import type { Profiler } from 'node:inspector';
import path from 'node:path';
import { decodedMappings, type SourceMapInput, TraceMap } from '@jridgewell/trace-mapping';
import { coverageOfStates, RAN, type Region, statesOf, UNKNOWN } from '../regions.ts';
import type { Coverage } from '../result-types.ts';

/** One evaluation of a module, as `Profiler.takePreciseCoverage` reports it with `detailed` on. */
export interface Evaluation {
  readonly functions: readonly Profiler.FunctionCoverage[];
  /** The length of the wrapper that the runner put before the code. */
  readonly offset?: number;
  /** What V8 compiled, less the wrapper, where that is not the file's own text. Without a map, little is known. */
  readonly code?: string;
  readonly map?: SourceMapInput | null;
}

/** A character that no mapping names. It is less than every other state. */
const UNMAPPED = 0;

const BOM = '\uFEFF';

/** What ran of a file in any of its evaluations. `source` is its text on disk, with any byte order mark. */
export function coverageOf(file: string, source: string, evaluations: readonly Evaluation[]): Coverage {
  const text = withoutBom(source);
  const [first, ...others] = evaluations.map((evaluation) => classify(file, source, evaluation));
  const states = others.reduce(
    (all, next) => all.map((state, at) => Math.max(state, next[at] ?? UNKNOWN)),
    first ?? unknown(text),
  );
  return coverageOfStates(states);
}

function classify(file: string, source: string, evaluation: Evaluation): Uint8Array {
  const text = withoutBom(source);
  const { functions, offset = 0, map } = evaluation;
  // Node drops the mark from an ES module and keeps it in CommonJS. The script's length tells which.
  const code = evaluation.code ?? (functions[0]?.ranges[0]?.endOffset === text.length ? text : source);
  const states = statesOf(code.length, regionsOf(functions, offset));
  if (map) return mapBack(states, code, new TraceMap(map), file, source);
  if (!withoutBom(code).startsWith(text)) return unknown(text);
  return states.subarray(code.startsWith(BOM) ? 1 : 0).subarray(0, text.length);
}

function regionsOf(functions: Evaluation['functions'], offset: number): Region[] {
  const inCode = (at: number): number => Math.max(at - offset, 0);
  return functions
    .flatMap(({ ranges }) => ranges)
    .map(({ count, startOffset, endOffset }) => ({ span: [inCode(startOffset), inCode(endOffset)], ran: count > 0 }));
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

function lineStarts(text: string): number[] {
  return [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
}

function unknown(text: string): Uint8Array {
  return new Uint8Array(text.length).fill(UNKNOWN);
}

function withoutBom(text: string): string {
  return text.startsWith(BOM) ? text.slice(1) : text;
}
