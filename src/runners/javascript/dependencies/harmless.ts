import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readData } from '../../../git/data.ts';
import { oncePerVersion } from '../../../git/per-version.ts';
import type { Change, Tree } from '../../../git/tree.ts';
import { remember, unique } from '../../../system/collections.ts';
import { digest } from '../../../system/digest.ts';
import { TddError } from '../../../system/errors.ts';
import { type Json, objectIn, withoutKeys } from '../../../system/json.ts';
import type { Trace } from '../../result-types.ts';
import { scriptSteps } from '../detect/steps.ts';
import { DEPENDENCY_FIELDS, DESCRIPTIVE_FIELDS, readPackage, workspaceRoot } from '../packages.ts';
import type { JavaScriptProject } from '../types.ts';
import { closureOf } from './lockfiles/closure.ts';
import { lockedIn } from './lockfiles/read.ts';
import type { Locked } from './lockfiles/types.ts';
import { LOCKFILE_NAMES, managerOf } from './manager.ts';
import { type Dependency, needsOf } from './needs.ts';
import { allows } from './reusable.ts';

/** What an install of one root holds. */
interface Install {
  readonly declared: readonly Dependency[];
  /** Undefined where the tree has no lockfile. */
  readonly locked: Locked | undefined;
  /** Whatever else decides it. Any difference here may alter any result. */
  readonly rest: unknown;
}

/** These run for every tree, and may make files that tests read. */
const LIFECYCLE = ['postinstall', 'prepare', 'pretest', 'test'];
/** Compilers follow the `extends` of a tsconfig in native code, where no trace sees them. */
const READ_UNSEEN = /tsconfig|typescript-config/;
const VERSION_VARIABLE = 'npm_package_version';

const installs = new WeakMap<Tree, Map<string, Promise<Install>>>();
const closures = new WeakMap<Locked, Map<string, string>>();
const settings = new WeakMap<Json, Map<boolean, unknown>>();
const mentionsVersion = oncePerVersion((text) => text.includes(VERSION_VARIABLE));

/** See `Runner.harmless`. The manifests and the lockfile of one root are judged together. */
export async function harmlessChanges(
  changes: readonly Change[],
  trace: Trace,
  project: JavaScriptProject,
  [earlier, later]: readonly [Tree, Tree],
): Promise<Change[]> {
  const isHarmless = async ({ path, before, after }: Change): Promise<boolean> => {
    if (before?.mode !== 'file' || after?.mode !== 'file') return false;
    if (trace.loads.includes(path) || trace.reads.includes(path)) return false;
    const root = await workspaceRoot(later, posix.dirname(path));
    const [old, current] = [await installOf(earlier, root), await installOf(later, root)];
    const isSame = isDeepStrictEqual(await settingsIn(earlier, path, root), await settingsIn(later, path, root));
    return (
      isSame &&
      !(await readsVersion(path, trace, project, [earlier, later])) &&
      servesAlike(old, current, trace, project)
    );
  };
  try {
    const verdicts = await Promise.all(changes.map(isHarmless));
    return changes.filter((_, at) => verdicts[at]);
  } catch (error) {
    // A manifest that does not parse is for the run to report.
    if (error instanceof TddError) return [];
    throw error;
  }
}

/** What a file says besides what is installed, as far as a test could notice. */
async function settingsIn(tree: Tree, path: string, root: string): Promise<unknown> {
  const name = posix.basename(path);
  if (LOCKFILE_NAMES.includes(name)) return undefined;
  const data = await readData(tree, path);
  if (name !== 'package.json') return withoutKeys(data, ['catalog', 'catalogs']);
  const isRoot = posix.dirname(path) === root;
  const known = remember(settings, data, () => new Map<boolean, unknown>());
  return remember(known, isRoot, () => packageSettings(data, isRoot));
}

function packageSettings(data: Json, isRoot: boolean): unknown {
  // A task runner may build a workspace before the tests.
  const scripts = isRoot ? LIFECYCLE : [...LIFECYCLE, 'build'];
  const steps = scripts.map((script) => scriptSteps(data, script).filter(({ kind }) => kind !== 'needless'));
  const ignored = [...DESCRIPTIVE_FIELDS, ...DEPENDENCY_FIELDS, 'scripts', 'packageManager', 'catalog', 'catalogs'];
  return [steps, withoutKeys(data, [...ignored, 'workspaces']), objectIn(data.workspaces).packages ?? data.workspaces];
}

/** Scripts get the package's version as a variable, and a trace does not show who reads that. */
async function readsVersion(
  path: string,
  trace: Trace,
  project: JavaScriptProject,
  [earlier, later]: readonly [Tree, Tree],
): Promise<boolean> {
  if (path !== posix.join(project.dir, 'package.json')) return false;
  const [old, current] = [await readPackage(earlier, project.dir), await readPackage(later, project.dir)];
  if (old.manifest.version === current.manifest.version) return false;
  const found = [...trace.loads, ...trace.reads].map((file) => mentionsVersion(later, file));
  return (await Promise.all(found)).includes(true);
}

function installOf(tree: Tree, root: string): Promise<Install> {
  return remember(
    remember(installs, tree, () => new Map<string, Promise<Install>>()),
    root,
    async () => {
      const [needs, manager] = [await needsOf(tree, root), await managerOf(tree, root)];
      const locked = await lockedIn(tree, manager);
      const unread = manager.lockfile && !locked ? tree.entry(manager.lockfile)?.oid : undefined;
      const links = needs.links.map(({ from, name, to }) => [from, name, to.dir]);
      return { declared: needs.external, locked, rest: [manager, unread, locked?.settings, links] };
    },
  );
}

/** Whether a run with this trace would load the very same packages from both installs. */
function servesAlike(old: Install, current: Install, trace: Trace, project: JavaScriptProject): boolean {
  if (!isDeepStrictEqual(old.rest, current.rest)) return false;
  const [oldNames, names] = [namesIn(old), namesIn(current)];
  // An import that failed, and was caught, shows only as a listing of the whole tree.
  if (trace.lists.includes('.') && names.some((name) => !oldNames.includes(name))) return false;

  const all = unique([...oldNames, ...names]);
  const seen = trace.packages ?? ['*'];
  const script = JSON.stringify(project);
  const direct = [...old.declared, ...current.declared].map(({ name }) => name);
  const unseen = direct.filter((name) => READ_UNSEEN.test(name) || script.includes(name));
  const loaded = new Set(seen.includes('*') ? all : [...seen, ...unseen]);
  return isDeepStrictEqual(providedBy(old, loaded), providedBy(current, loaded));
}

function namesIn({ declared, locked }: Install): string[] {
  return [...declared, ...(locked?.imports ?? [])].map(({ name }) => name);
}

/** What an install gives for these names. A range counts only where the lockfile does not settle it. */
function providedBy({ declared, locked }: Install, loaded: ReadonlySet<string>): unknown {
  const isSettled = ({ name, wanted }: Dependency): boolean => {
    const keys = locked?.imports.filter((one) => one.name === name).map(({ key }) => key ?? '') ?? [];
    return keys.length > 0 && keys.every((key) => allows(wanted, locked?.packages.get(key)?.version ?? ''));
  };
  const open = declared.filter((dependency) => loaded.has(dependency.name) && !isSettled(dependency));
  return [
    new Set(open.map(({ from, name, wanted }) => `${from} ${name} ${wanted}`)),
    locked && closureDigest(locked, loaded),
  ];
}

/** Every result is tried on every tree, and most share their lockfile and their packages. */
function closureDigest(locked: Locked, loaded: ReadonlySet<string>): string {
  const known = remember(closures, locked, () => new Map<string, string>());
  return remember(known, [...loaded].sort().join(), () => digest([...closureOf(locked, loaded)].sort()));
}
