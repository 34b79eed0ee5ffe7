import { posix } from 'node:path';
import type { Change } from '../../git/tree.ts';
import { remember } from '../../system/collections.ts';
import { ancestors, isWithin } from '../../system/folders.ts';
import type { Trace } from '../result-types.ts';
import { MANIFEST_FILE, TRANSFORM_CONFIG } from './harness.ts';
import type { JavaScriptProject, JavaScriptRunnerSpec } from './types.ts';

/** Tools look for these in the folder of a file, and in those above it. */
const FOLDER_SETTINGS =
  /^(\.env(\..+)?|\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.cjs|\.?browserslist(rc)?|\.postcssrc(\.\w+)?|(postcss|tailwind|svelte|vite)\.config\.\w+)$/;
/** A tsconfig may extend one in any folder, and patches and tarballs are part of the installed packages. */
const SHARED_SETTINGS =
  /(^|\/)([jt]sconfig[^/]*\.json|(tsconfigs?|typescript-config)\/[^/]+\.json|patches\/[^/]+\.patch|[^/]+\.(tgz|tar|tar\.gz))$/;

interface Footprint {
  readonly folders: ReadonlySet<string>;
  readonly stems: ReadonlySet<string>;
}

interface ChangeFacts {
  readonly dir: string;
  readonly name: string;
  readonly stem: string;
  /** `everywhere`: every result. `folder`: those that touch its folder. `imports`: those that may resolve to it. */
  readonly scope: 'everywhere' | 'folder' | 'imports' | 'nowhere';
}

const footprints = new WeakMap<Trace, Footprint>();
const changes = new WeakMap<Change, ChangeFacts>();
const namedFiles = new WeakMap<JavaScriptProject, Set<string>>();

/** Whether a change can alter a result whose trace does not name it. */
export function reaches(spec: JavaScriptRunnerSpec, change: Change, trace: Trace, project: JavaScriptProject): boolean {
  const { dir, name, stem, scope } = remember(changes, change, () => factsOf(change));
  if (scope === 'everywhere' || remember(namedFiles, project, () => filesNamedBy(project)).has(change.path))
    return true;
  if (spec.configFile.test(name) && (isWithin(project.dir, dir) || isWithin(dir, project.dir))) return true;
  if (scope === 'nowhere') return false;

  const { folders, stems } = remember(footprints, trace, () => footprintOf(trace));
  if (scope === 'imports') return stems.has(stem);
  return isWithin(dir, project.dir) || folders.has(dir) || stems.has(dir);
}

function factsOf(change: Change): ChangeFacts {
  const { path } = change;
  return { dir: posix.dirname(path), name: posix.basename(path), stem: stemOf(path), scope: scopeOf(change) };
}

function scopeOf({ path, before, after }: Change): ChangeFacts['scope'] {
  // A trace names the file that a link leads to, and not the link.
  if (before?.mode === 'symlink' || after?.mode === 'symlink') return 'everywhere';
  if (SHARED_SETTINGS.test(path) || /(^|\/)(__mocks__|node_modules)\//.test(path)) return 'everywhere';
  const name = posix.basename(path);
  if ([MANIFEST_FILE, FOLDER_SETTINGS, TRANSFORM_CONFIG].some((pattern) => pattern.test(name))) return 'folder';
  return before && after ? 'nowhere' : 'imports';
}

function footprintOf({ loads, reads }: Trace): Footprint {
  const paths = [...loads, ...reads];
  const dirs = new Set(paths.map((path) => posix.dirname(path)));
  return { folders: new Set([...dirs].flatMap(ancestors)), stems: new Set(paths.map(stemOf)) };
}

/** What an import may call a file: `cart.js`, `cart.ios.js`, `cart.d.ts` and `cart/index.ts` are all `cart`. */
function stemOf(path: string): string {
  return path.replace(/(\.(d|web|native|ios|android))?\.\w+$/, '').replace(/(^|\/)index$/, '') || '.';
}

/** Files that the test script names as the value of an option, which Node may read before tracing starts. */
function filesNamedBy({ dir, settings }: JavaScriptProject): Set<string> {
  const words = [...settings.nodeArgs, ...settings.args];
  const values = words.flatMap((word, at) => {
    const [, value] = /^(?:-c|--config|--env-file[\w-]*)(?:=(.*))?$/.exec(word) ?? [undefined, ''];
    return value ?? words[at + 1] ?? [];
  });
  return new Set([...values, ...(settings.envFiles ?? [])].map((file) => posix.join(dir, file)));
}
