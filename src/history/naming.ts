import { posix } from 'node:path';
import type { Import } from '../syntax/types.ts';

/** What a module is called: the name of its file, or of its folder where the file only stands for that. */
export function moduleName(file: string): string {
  const name = posix.parse(file).name;
  return /^(?:index|__init__|mod)$/.test(name) ? posix.basename(posix.dirname(file)) : name;
}

/** Whether an import seems to name a file. Only the last word counts, so aliases and dotted paths need no resolver. */
export function isImportOf({ from }: Pick<Import, 'from'>, file: string): boolean {
  const path = from.replace(/\.[cm]?[jt]sx?$/, '').replace(/\/index$/, '');
  const name = moduleName(file);
  return path.endsWith(name) && !/[\w-]$/.test(path.slice(0, -name.length));
}

/** Whether a test file is named after a file, as `cart.test.js`, `test_cart.py` and `CartTest.java` are. */
export function isNamedAfter(test: string, file: string): boolean {
  const subject = posix.parse(test).name.replace(/^test_|[._-](?:test|spec)s?$|Tests?$/, '');
  return [moduleName(file), posix.parse(file).name].includes(subject);
}
