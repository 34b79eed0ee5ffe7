import { Reader, referenceTo } from './reader.ts';
import { readSize } from './sections.ts';

/** For each function that ran, by `functionKey`: how often each of its counters was hit. */
export type Counts = Map<string, number[]>;

export interface Profile {
  readonly counts: Counts;
  /** The symbols of its functions, still packed. */
  readonly names: Buffer;
}

const MAGIC = 0xff6c70726f667281n;
/** The number of 64-bit words in the header of each version of the format that is understood: LLVM 18 and later. */
const HEADER_WORDS: Record<number, number | undefined> = { 9: 14, 10: 16 };
const RECORD_SIZE = 64;

export function functionKey(bytes: Buffer, nameAt: number, hashAt: number): string {
  return bytes.toString('hex', nameAt, nameAt + 8) + bytes.toString('hex', hashAt, hashAt + 8);
}

/** Reads a raw profile. Undefined where it is cut short, or of a version that is not understood. */
export function readProfile(raw: Buffer): Profile | undefined {
  const words = raw.length >= 128 && raw.readBigUInt64LE(0) === MAGIC ? HEADER_WORDS[raw.readUInt32LE(8)] : undefined;
  if (words === undefined) return undefined;
  const word = (index: number): number => readSize(raw, index * 8);
  const [binaryIds, records, padding, counters, distance] = [word(2), word(3), word(4), word(5), word(10)];
  const [bitmapAndPadding, namesSize] = [word(6) + word(7) + word(8), word(9)];
  const firstRecord = words * 8 + binaryIds;
  const firstCounter = firstRecord + records * RECORD_SIZE + padding;
  const firstName = firstCounter + counters * 8 + bitmapAndPadding;
  if (firstName + namesSize > raw.length) return undefined;

  const counts: Counts = new Map();
  for (let index = 0; index < records; index++) {
    const at = firstRecord + index * RECORD_SIZE;
    // A record says how far its counters were from itself in memory.
    const start = firstCounter + readSize(raw, at + 16) - distance + index * RECORD_SIZE;
    const hits = Array.from({ length: raw.readUInt32LE(at + 48) }, (_, counter) => readSize(raw, start + counter * 8));
    if (hits.some((hit) => hit > 0)) addTo(counts, functionKey(raw, at, at + 8), hits);
  }
  return { counts, names: raw.subarray(firstName, firstName + namesSize) };
}

export function sumOf(profiles: readonly Profile[]): Counts {
  const sum: Counts = new Map();
  for (const { counts } of profiles) for (const [key, hits] of counts) addTo(sum, key, hits);
  return sum;
}

/** The symbols of the functions that ran, less those whose keys are `known`. */
export function othersRun({ counts, names }: Profile, known: ReadonlySet<string>): string[] {
  const references = new Set([...counts.keys()].filter((key) => !known.has(key)).map((key) => key.slice(0, 16)));
  const symbols: string[][] = [];
  for (const reader = new Reader(names); references.size > 0 && !reader.isDone;) {
    symbols.push(reader.unpack().toString().split('\x01'));
  }
  return symbols.flat().filter((symbol) => references.has(referenceTo(symbol)));
}

function addTo(counts: Counts, key: string, hits: readonly number[]): void {
  const earlier = counts.get(key);
  counts.set(
    key,
    hits.map((hit, counter) => hit + (earlier?.[counter] ?? 0)),
  );
}
