import { createReadStream } from 'node:fs';
import { TddError } from './errors.ts';
import { decode } from './text.ts';

/** The most bytes of a config, a plan, a specification or a pull request's text. */
export const INPUT_LIMIT = 1_000_000;

/** The text of the file that `flag` was given. `-` is standard input. Nothing is read past the limit. */
export async function readInput(file: string, flag: string): Promise<string> {
  const name = file === '-' ? 'Standard input' : file;
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (file === '-' ? process.stdin : createReadStream(file)) as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      if ((size += chunk.length) > INPUT_LIMIT) break;
    }
  } catch (error) {
    throw new TddError(`${name} cannot be read.`, `Check the path given to ${flag}.`, (error as Error).message);
  }
  if (size > INPUT_LIMIT) throw new TddError(`${name} is over 1 MB.`, `Give ${flag} something smaller.`);
  const bytes = Buffer.concat(chunks);
  if (bytes.includes(0)) throw new TddError(`${name} is not UTF-8 text.`, 'Save it as UTF-8, not UTF-16.');
  return decode(bytes);
}
