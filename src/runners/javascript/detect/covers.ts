import { posix } from 'node:path';
import type { Tree } from '../../../git/tree.ts';
import { isWithin, joinFolder } from '../../../system/folders.ts';
import { readPackage } from '../packages.ts';
import type { JavaScriptProject, JavaScriptRunnerSpec } from '../types.ts';
import { filesIn } from './layout.ts';

const COVERAGE = /\bcoverage['"]?\s*:\s*\{[^}]*\}/g;
const SELECTING =
  /\b(?:projects|workspace|include|testMatch|roots|rootDir|dir|testDir|spec)['"]?\s*:\s*(\[[^\]]*\]|['"][^'"]*['"])/g;
const EXCLUDING = /\b(?:exclude|\w*[iI]gnore(?:Patterns)?)['"]?\s*:\s*(\[[^\]]*\])/g;

/**
 * Whether a project's runner also collects the tests of the workspace in `dir`. Detection runs no config, so this goes
 * by the paths that the arguments and the config's text name.
 */
export async function covers(
  spec: JavaScriptRunnerSpec,
  tree: Tree,
  project: JavaScriptProject,
  dir: string,
): Promise<boolean> {
  const target = posix.relative(`/${project.dir}`, `/${dir}`);
  const { args } = project.settings;
  const named = args.map((arg) => arg.replace(/^--?[\w-]+=/, '')).filter((arg) => !arg.startsWith('-'));
  const filters = named.filter((arg) => arg.includes('*') || tree.hasFolder(joinFolder(project.dir, arg)));
  if (filters.length > 0 && !filters.some((filter) => mayHold(filter, target))) return false;

  const chosen = named
    .map((arg) => posix.join(project.dir, arg))
    .filter((path) => /config/.test(path) && tree.has(path));
  const files = chosen.length > 0 ? chosen : filesIn(tree, project.dir, spec.configFile);
  const { manifest } = await readPackage(tree, project.dir);
  const texts = await Promise.all(files.map((file) => tree.text(file)));
  const config = [...texts, ...spec.manifestKeys.map((key) => JSON.stringify(manifest[key]))]
    .join('\n')
    .replaceAll(COVERAGE, '');

  const excluded = pathsAfter(EXCLUDING, config).map((path) =>
    joinFolder(path.replace(/^(\*\*)?\/|\/\*+$/g, '') || '/'),
  );
  if (excluded.some((path) => path !== '.' && isWithin(path, target))) return false;
  const selected = pathsAfter(SELECTING, config);
  return selected.length === 0 || selected.some((path) => mayHold(path, target));
}

/** The quoted paths in the values of some keys. */
function pathsAfter(keys: RegExp, config: string): string[] {
  return [...config.matchAll(keys)].flatMap(([, value = '']) =>
    [...value.matchAll(/['"`]([^'"`]+)['"`]/g)].map(([, path = '']) => path.replace(/^<rootDir>\/?/, './')),
  );
}

/** Whether a folder or a glob can match something in the folder `target`. */
function mayHold(pattern: string, target: string): boolean {
  const parts = joinFolder(pattern)
    .split('/')
    .filter((part) => part !== '.');
  for (const [at, name] of target.split('/').entries()) {
    const part = parts[at];
    if (part === undefined || part === '**') return true;
    if (part !== name && part !== '*' && !(/[{(]/.test(part) && part.includes(name))) return false;
  }
  return true;
}
