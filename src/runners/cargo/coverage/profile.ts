import { readSize } from './sections.ts';

/** For each function, by `functionKey`: how often each of its counters was hit. */
export type Counts = Map<string, number[]>;

const MAGIC = 0xff6c70726f667281n;
/** The number of 64-bit words in the header of each version of the format that is understood: LLVM 18 and later. */
const HEADER_WORDS: Record<number, number | undefined> = { 9: 14, 10: 16 };
const RECORD_SIZE = 64;

export function functionKey(bytes: Buffer, nameAt: number, hashAt: number): string {
  return bytes.toString('hex', nameAt, nameAt + 8) + bytes.toString('hex', hashAt, hashAt + 8);
}

/** Adds a raw profile to `counts`. False where it is cut short, or of a version that is not understood. */
export function addProfile(counts: Counts, profile: Buffer): boolean {
  const words =
    profile.length >= 128 && profile.readBigUInt64LE(0) === MAGIC ? HEADER_WORDS[profile.readUInt32LE(8)] : undefined;
  if (words === undefined) return false;
  const word = (index: number): number => readSize(profile, index * 8);
  const [binaryIds, records, padding, counters, distance] = [word(2), word(3), word(4), word(5), word(10)];
  const firstRecord = words * 8 + binaryIds;
  const firstCounter = firstRecord + records * RECORD_SIZE + padding;
  if (firstCounter + counters * 8 > profile.length) return false;

  for (let index = 0; index < records; index++) {
    const at = firstRecord + index * RECORD_SIZE;
    // A record says how far its counters were from itself in memory.
    const start = firstCounter + readSize(profile, at + 16) - distance + index * RECORD_SIZE;
    const key = functionKey(profile, at, at + 8);
    const earlier = counts.get(key);
    const length = profile.readUInt32LE(at + 48);
    counts.set(
      key,
      Array.from({ length }, (_, counter) => readSize(profile, start + counter * 8) + (earlier?.[counter] ?? 0)),
    );
  }
  return true;
}
