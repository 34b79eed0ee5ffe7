import path from 'node:path';
import { remember } from '../../../system/collections.ts';
import { type Counts, functionKey } from './profile.ts';
import { Reader, referenceTo } from './reader.ts';
import { sectionsOf } from './sections.ts';

// LLVM's "Code Coverage Mapping Format" says which code each counter stands for. Rust ships no tool that reads it.

/** Lines and columns count from 1, and columns are in bytes. */
export interface Region {
  /** Absolute. */
  readonly file: string;
  readonly from: readonly [line: number, column: number];
  readonly to: readonly [line: number, column: number];
  readonly ran: boolean;
}

const FUNCTION_HEADER = 28;
const [ZERO, COUNTER, SUBTRACT] = [0, 1, 2];

/** The functions in a program or a library, each with its `functionKey` and its regions of code. */
export function functionsIn(binary: Buffer, counts: Counts): { key: string; regions: Region[] }[] {
  const sections = sectionsOf(binary);
  const named = (name: string): Buffer[] => sections.filter((one) => one.name === name).map(({ bytes }) => bytes);
  const tables = new Map(
    named('__llvm_covmap')
      .flatMap((bytes) => recordsIn(bytes, 16, 4))
      .map((record) => [referenceTo(record.subarray(16)), filesIn(record.subarray(16))]),
  );
  return named('__llvm_covfun')
    .flatMap((bytes) => recordsIn(bytes, FUNCTION_HEADER, 8))
    .map((record) => {
      const [key, table] = [functionKey(record, 0, 12), tables.get(record.toString('hex', 20, 28))];
      return { key, regions: regionsOf(record.subarray(FUNCTION_HEADER), table ?? [], counts.get(key) ?? []) };
    });
}

/** Each has a header that gives the size of the rest, and starts at a multiple of 8. */
function recordsIn(bytes: Buffer, headerSize: number, sizeAt: number): Buffer[] {
  const records: Buffer[] = [];
  for (let at = 0; at + headerSize <= bytes.length;) {
    const end = at + headerSize + bytes.readUInt32LE(at + sizeAt);
    records.push(bytes.subarray(at, end));
    at = Math.ceil(end / 8) * 8;
  }
  return records;
}

/** The first name is the compiler's folder, and the others may be relative to it. */
function filesIn(table: Buffer): string[] {
  const outer = new Reader(table);
  const length = outer.number();
  const inner = new Reader(outer.unpack());
  const names = Array.from({ length }, () => inner.take(inner.number()).toString());
  return names.map((name) => path.resolve(names[0] ?? '', name));
}

function regionsOf(mapping: Buffer, table: readonly string[], counters: readonly number[]): Region[] {
  const reader = new Reader(mapping);
  const files = reader.list(() => table[reader.number()] ?? '');
  const expressions = reader.list(() => [reader.number(), reader.number()] as const);
  const values = new Map<number, number>();
  const valueOf = (term: number): number =>
    remember(values, term, () => {
      const [tag, index] = [term % 4, Math.floor(term / 4)];
      if (tag === ZERO || tag === COUNTER) return tag === ZERO ? 0 : (counters[index] ?? 0);
      const [left = 0, right = 0] = expressions[index] ?? [];
      return valueOf(left) + (tag === SUBTRACT ? -1 : 1) * valueOf(right);
    });

  return files.flatMap((file) => {
    let line = 0;
    const region = (): Region[] => {
      const term = reader.number();
      line += reader.number();
      const [column, lines, endColumn] = [reader.number(), reader.number(), reader.number()];
      const isCode = term % 4 !== ZERO || term === ZERO;
      return isCode ? [{ file, from: [line, column], to: [line + lines, endColumn], ran: valueOf(term) > 0 }] : [];
    };
    return reader.list(region).flat();
  });
}
