import { stripVTControlCharacters } from 'node:util';

const TIMINGS = /\bduration_ms:? *[\d.]+|\b\d+(\.\d+)? ?(ms|µs|μs|s|seconds)\b|\b\d\d:\d\d:\d\d(\.\d+)?/g;
/** The folders of an absolute path, whose names may hold spaces. */
const ROOTED = /(?<![^\s'"(=[])(?:[A-Z]:)?[/\\](?:(?:[^\s'"/\\.]+ ){0,3}[^\s'"/\\]+[/\\])+/g;
/** From the start of a word to its last slash, so `3/4` is no path. */
const FOLDERS = /(?<![^\s'"(=[])(?!\d+\/\d)[^\s'"(=[]*[/\\]/g;
/** Dates, addresses, ids and random numbers. */
const VOLATILE = /\b\d{4}-\d\d-\d\dT?|\b0x\p{AHex}+|\b\p{AHex}{8}(-\p{AHex}{4,12}){4}|\b(?=[a-f]*\d)[\da-f]{10,}\b/gu;

/** Text without what two honest copies of one run may differ in: colours, timings, folders and spacing. */
export function normalise(text: string): string {
  const bare = stripVTControlCharacters(text).normalize('NFKC').replaceAll(/[‘’]/g, "'").replaceAll(/[“”]/g, '"');
  return bare.replaceAll(TIMINGS, '').replaceAll(ROOTED, '').replaceAll(FOLDERS, '').replaceAll(/\s+/g, ' ').trim();
}

/** The words and numbers of a message that any run of its test would repeat. */
export function wordsOf(text: string): string[] {
  const lasting = normalise(text).replaceAll(VOLATILE, '').toLowerCase();
  return lasting.match(/(?<![\w-])-\d+|[\p{L}\p{N}]+/gu) ?? [];
}
