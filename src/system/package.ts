import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

// A package may refer to itself by name, which holds in the bundle and in the source alike.
const manifest = createRequire(import.meta.url).resolve('tdd-audit/package.json');

export const version = (JSON.parse(readFileSync(manifest, 'utf8')) as { version: string }).version;

/** The absolute path of a file that ships in this package. */
export function packageFile(...parts: string[]): string {
  return path.join(path.dirname(manifest), ...parts);
}

/** The bundle of `NAME.esm-entry.ts` (as `NAME.mjs`) or `NAME.cjs-entry.ts` (as `NAME.cjs`). */
export function entryFile(name: `${string}.${'mjs' | 'cjs'}`): string {
  return packageFile('dist', 'entries', name);
}
