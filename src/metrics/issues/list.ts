import { readFile } from 'node:fs/promises';
import { TddError } from '../../system/errors.ts';
import { decode } from '../../system/text.ts';
import { csvDates } from './csv.ts';
import { type DateOrder, readDates } from './dates.ts';
import { jsonDates } from './json.ts';

/** When each issue in a tracker's export was opened, in milliseconds. */
export async function readIssueList(file: string, order: DateOrder | undefined): Promise<number[]> {
  const text = await readFile(file).then(decode, (error: Error) => {
    throw new TddError(`The issue list ${file} cannot be read.`, 'Check the path given to --issues.', error.message);
  });
  return parseIssueList(text, file, order);
}

export function parseIssueList(text: string, file: string, order?: DateOrder): number[] {
  if (text.includes('\0')) throw new TddError(`${file} is not UTF-8 text.`, 'Save it as CSV or JSON, in UTF-8.');
  if (text.trim() === '') throw new TddError(`${file} is empty.`, 'Export it again. No issues is `[]`, or a header.');
  const isJson = /\.json$/i.test(file) || /^\s*(\{|\[\s*[[\]{"\d])/.test(text);
  return readDates(isJson ? jsonDates(text, file) : csvDates(text, file), order);
}
