import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import type { RangeOptions } from '../audit/options.ts';
import { TddError } from '../system/errors.ts';
import { decode } from '../system/text.ts';

/** The text that `--pr-body` names. `-` is standard input. */
export async function readPullRequest(file: string | undefined): Promise<RangeOptions['pullRequest']> {
  if (file === undefined) return undefined;
  const bytes = await (file === '-' ? buffer(process.stdin) : readFile(file)).catch((error: Error) => {
    throw new TddError(
      `The pull request text ${file} cannot be read.`,
      'Check the path given to --pr-body.',
      error.message,
    );
  });
  if (bytes.includes(0)) throw new TddError(`${file} is not UTF-8 text.`, 'Save it as UTF-8.');
  return { text: decode(bytes) };
}
