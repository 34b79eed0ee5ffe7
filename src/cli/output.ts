import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { TddError } from '../system/errors.ts';

/** Prints a command's result, or saves it without colours where `--output` names a file. */
export async function deliver(text: string, file: string | undefined): Promise<void> {
  if (file === undefined) return console.log(text);
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, `${stripVTControlCharacters(text)}\n`);
  } catch (error) {
    throw new TddError(
      `${file} cannot be written.`,
      'Give --output a file that you may write, on a disk with room.',
      (error as Error).message,
    );
  }
}
