import type { RangeOptions } from '../audit/options.ts';
import { readInput } from '../system/input.ts';

/** The text that `--pr-body` names. */
export async function readPullRequest(file: string | undefined): Promise<RangeOptions['pullRequest']> {
  return file === undefined ? undefined : { text: await readInput(file, '--pr-body') };
}
