import childProcess from 'node:child_process';
import fs from 'node:fs';
import Module, { isBuiltin, syncBuiltinESMExports } from 'node:module';
import workerThreads from 'node:worker_threads';
import type { Trace } from '../result-types.ts';
import { callerOf, definingFiles } from './tracer-origins.ts';
import { TracedPackages } from './tracer-packages.ts';
import { type Access, nameOf, TracedPaths } from './tracer-paths.ts';
import { wider } from './traces.ts';

/** Paths may be absolute, relative to the working folder, or file URLs. Those outside the checkout are dropped. */
export interface Tracer {
  /** Notes a module that the runner ran. What Node's own loaders read is noted without this. */
  load(file: string): void;
  read(file: string): void;
  list(folder: string): void;
  /** Widens `beyond`. It never narrows it. */
  widen(beyond: Trace['beyond']): void;
  /** Watches `Function.prototype.toString` in a `vm` context too. */
  watchRealm(global: { Function: FunctionConstructor }): void;
  /** Runs synchronous work of the runner's that no result depends on. */
  untraced<T>(work: () => T): T;
  /** Calls `listener` after each watched call, for a thread that gets no word of its own end. */
  onCall(listener: () => void): void;
  /** False where Node may have imported modules unseen: some versions take their `readFileSync` too early. */
  seesImports(): boolean;
  /** What was noted since the last call. Take V8's coverage first. */
  take(): Trace;
  /** The same, but functions that were printed wait for `take`: looking them up erases V8's block counters. */
  takeSoFar(): Trace;
}

const ACCESSES: Record<Access, string[]> = {
  read: ['readFile', 'open', 'createReadStream', 'openAsBlob', 'copyFile', 'link'],
  probe: ['stat', 'lstat', 'access', 'exists', 'realpath', 'readlink', 'unlink', 'rmdir'],
  list: ['readdir', 'opendir'],
  copy: ['cp', 'rename'],
};
const IMPORTER = 'internal/modules/esm/load';
const NODE_LOADER = /^node:internal\/modules\//;
/** These open package.json only for their own settings, and `Runner.harmless` knows which fields hold none. */
const SETTINGS_READERS =
  /\/node_modules\/(@babel\/core|gensync|browserslist|typescript|ts-jest|ts-node|lilconfig|cosmiconfig|locate-path|path-exists|escalade)\//;
export const CODE = /\.[cm]?[jt]sx?$/;
const INSTALLED = Symbol.for('tdd-audit.tracer');

/**
 * Starts to note what this thread reads under `root`. Later calls return the same tracer.
 * `loaders` matches the files of the runner that resolve, compile and load modules. Code that they read counts as
 * loaded, and their other probes, their processes and their calls of `toString` do not count.
 */
export function startTracing(root: string, loaders?: RegExp): Tracer {
  // `fs` is the one object that every copy of this module, in every realm, has in common.
  if (!(INSTALLED in fs)) Object.defineProperty(fs, INSTALLED, { value: install(root, loaders) });
  return Reflect.get(fs, INSTALLED) as Tracer;
}

function install(root: string, loaders: RegExp | undefined): Tracer {
  let paths = new TracedPaths(root);
  let beyond: Trace['beyond'] = 'nothing';
  let paused = false;
  let sawImport = false;
  let listener: (() => void) | undefined;
  const packages = new TracedPackages();
  const printed = new Set<unknown>();

  const untraced = <T>(work: () => T): T => {
    const before = paused;
    paused = true;
    try {
      return work();
    } finally {
      paused = before;
    }
  };
  const widen = (to: Trace['beyond']): void => {
    beyond = wider(beyond, to);
  };
  const byLoader = (trap: object): boolean => {
    const caller = callerOf(trap);
    sawImport ||= caller === `node:${IMPORTER}`;
    return NODE_LOADER.test(caller) || (loaders?.test(caller) ?? false);
  };

  const readsSettings = (caller: string): boolean => SETTINGS_READERS.test(caller) || (loaders?.test(caller) ?? false);
  const notePackage = (target: unknown, trap: object): void =>
    packages.noteRead(nameOf(target) ?? '', () => {
      const caller = callerOf(trap);
      sawImport ||= caller === `node:${IMPORTER}`;
      return loaders?.test(caller) ?? false;
    });

  /** A proxy keeps the name, the length and the properties of the function. */
  const watch = (owner: object, name: string, note: (args: unknown[], trap: object, self: unknown) => void): void => {
    const original: unknown = Reflect.get(owner, name);
    if (typeof original !== 'function') return;
    const apply = (target: typeof original, self: unknown, args: unknown[]): unknown => {
      if (!paused) untraced(() => note(args, apply, self));
      if (!paused && listener) untraced(listener);
      return Reflect.apply(target, self, args);
    };
    const construct = (target: typeof original, args: unknown[], newTarget: typeof original): object => {
      if (!paused) untraced(() => note(args, construct, undefined));
      return Reflect.construct(target, args, newTarget) as object;
    };
    Reflect.set(owner, name, new Proxy(original, { apply, construct }));
  };
  const watchPath = (owner: object, name: string, access: Access): void =>
    watch(owner, name, ([target], trap) => {
      const place = paths.locate(target);
      if (place === undefined) return access === 'read' ? notePackage(target, trap) : undefined;
      if (/(^|\/)package\.json$/.test(place) && readsSettings(callerOf(trap))) return;
      if (!byLoader(trap)) paths.note(place, access);
      else if (access === 'read') paths.note(place, CODE.test(place) ? 'load' : 'read');
    });
  const watchRealm: Tracer['watchRealm'] = (global) =>
    watch(global.Function.prototype, 'toString', (_, trap, self) => {
      if (!printed.has(self) && !byLoader(trap)) printed.add(self);
    });
  const noteChild = (_: unknown, trap: object): void => widen(byLoader(trap) ? 'nothing' : 'subprocess');

  for (const [access, names] of Object.entries(ACCESSES) as [Access, string[]][]) {
    for (const name of names) {
      for (const owner of [fs, fs.promises]) watchPath(owner, name, access);
      watchPath(fs, `${name}Sync`, access);
    }
  }
  for (const owner of [fs.realpath, fs.realpathSync]) watchPath(owner, 'native', 'probe');
  for (const owner of [fs, fs.promises]) {
    for (const name of ['glob', 'globSync']) watch(owner, name, () => paths.note('.', 'list'));
  }
  for (const name of ['spawnSync', 'execSync', 'execFileSync']) watch(childProcess, name, noteChild);
  watch(childProcess.ChildProcess.prototype, 'spawn', noteChild);
  watch(workerThreads, 'Worker', noteChild);
  for (const name of ['dlopen', 'loadEnvFile']) watch(process, name, () => widen('data'));
  watch(Module, '_resolveFilename', ([specifier]) => {
    if (typeof specifier === 'string' && !isBuiltin(specifier)) packages.noteImport(specifier);
  });
  watchRealm(globalThis);
  syncBuiltinESMExports();

  const note = (file: string, access: Access | 'load'): void =>
    untraced(() => {
      const place = paths.locate(file);
      if (place !== undefined) paths.note(place, access);
      else packages.noteModule(file);
    });
  const seesImports = (): boolean => sawImport || !hasLoaded(IMPORTER);
  // Node 20 always reads an imported module through `fs`. For later versions it has to be seen to happen.
  const seesPackages = (): boolean => process.version.startsWith('v20.') || seesImports();
  const takeSoFar = (): Trace => {
    const trace = { ...paths.sorted(), packages: [...packages.take(), ...(seesPackages() ? [] : ['*'])], beyond };
    [paths, beyond] = [new TracedPaths(root), 'nothing'];
    return trace;
  };
  return {
    takeSoFar,
    seesImports,
    load: (file) => note(file, 'load'),
    read: (file) => note(file, 'read'),
    list: (folder) => note(folder, 'list'),
    widen,
    watchRealm,
    untraced,
    onCall: (next) => (listener = next),
    take() {
      // The text of a function matters to whoever prints it, whether or not it is ever entered.
      for (const file of untraced(() => definingFiles([...printed]))) note(file, 'read');
      printed.clear();
      // These open files in native code. Loading them here, to watch them, would print a warning.
      if (hasLoaded('sqlite') || hasLoaded('wasi')) widen('data');
      return takeSoFar();
    },
  };
}

function hasLoaded(builtin: string): boolean {
  return (Reflect.get(process, 'moduleLoadList') as string[]).includes(`NativeModule ${builtin}`);
}
