import { statSync } from 'node:fs';
import path from 'node:path';
import satisfies from 'semver/functions/satisfies.js';
import { globSync } from 'tinyglobby';
import { unique } from '../../system/collections.ts';
import type { NodeArguments } from './arguments.ts';

export interface Search {
  /** The absolute folder of the project. */
  readonly cwd: string;
  readonly version: string;
  readonly args: NodeArguments;
  /** The package's scripts. They show which globs are quoted, and so are Node's to expand and not the shell's. */
  readonly scripts: readonly string[];
}

const IGNORE = ['**/node_modules/**', '**/.git/**'];

/** The absolute paths of the files that `node --test` would run. */
export function findTestFiles(search: Search): string[] {
  const { patterns } = search.args;
  const files = patterns.length === 0 ? inFolder(search.cwd, search) : patterns.flatMap((each) => named(each, search));
  return unique(files).sort();
}

function named(pattern: string, search: Search): string[] {
  const { cwd, scripts, version } = search;
  const exact = path.resolve(cwd, pattern);
  const stats = statSync(exact, { throwIfNoEntry: false });
  if (stats?.isFile()) return [exact];
  if (stats) {
    // Node 21 and later run a folder as a module. With no index that is an error, so the script is meant for Node 20.
    const index = satisfies(version, '>=21') ? glob('index.js', exact) : [];
    return index.length > 0 ? index : inFolder(exact, search);
  }
  // To `sh`, two stars are as one. A glob that matches nothing is passed on as it is.
  const bare = scripts.some((script) => script.split(/\s+/).includes(pattern));
  const expanded = bare ? glob(pattern.replaceAll('**', '*'), cwd) : [];
  return expanded.length > 0 ? expanded : glob(pattern, cwd);
}

function inFolder(folder: string, search: Search): string[] {
  const extensions = runsTypeScript(search) ? '{js,cjs,mjs,ts,cts,mts}' : '{js,cjs,mjs}';
  const walks = satisfies(search.version, '<21');
  const all = path.basename(folder) === 'test' && (walks || folder !== search.cwd);
  const names = all ? ['*'] : ['test', 'test/**/*', 'test-*', '*[._-]test'];
  return names.flatMap((name) => glob(`**/${name}.${extensions}`, folder, walks));
}

function runsTypeScript({ version, args: { flags, tsx } }: Search): boolean {
  if (tsx) return true;
  if (flags.some((flag) => /^--no-(experimental-)?strip-types$/.test(flag))) return false;
  return satisfies(version, '^22.18 || >=23.6') || flags.some((flag) => /^--experimental-\w+-types$/.test(flag));
}

function glob(pattern: string, cwd: string, dot = false): string[] {
  return globSync(pattern, { cwd, dot, absolute: true, expandDirectories: false, ignore: IGNORE });
}
