import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { clip } from '../system/text.ts';

const MESSAGE_LIMIT = 8000;
const FRAME = /^\s+at (?:.*[:(]\d+:\d+\)?|.*\((?:<anonymous>|native|index \d+)\)|<anonymous>)(?: \{)?$/;

/** Runner output without colour, stack frames or the path of the checkout. */
export function cleanMessage(text: string, root: string): string {
  let clean = stripVTControlCharacters(text)
    .split(/\r?\n/)
    .filter((line) => !FRAME.test(line))
    .join('\n');
  for (const prefix of [pathToFileURL(root).href, root])
    clean = clean.replaceAll(`${prefix}/`, '').replaceAll(prefix, '.');
  return clip(clean.trim(), MESSAGE_LIMIT);
}
