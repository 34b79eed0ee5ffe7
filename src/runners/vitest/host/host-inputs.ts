import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { belongsToTests } from '../../../model/paths.ts';
import { isWithin } from '../../../system/folders.ts';
import { CODE } from '../../javascript/tracer.ts';
import type { Trace } from '../../result-types.ts';
import type { PathChange } from '../protocol.ts';
import type { Checkout } from './checkout.ts';
import type { Instance } from './instance.ts';
import type { Modules } from './modules.ts';

/** Vite and its compilers look for these by name, and keep what they find. */
const SETTINGS =
  /^([jt]sconfig.*\.json|\.env(\..+)?|\.(babel|swc|postcss)rc.*|(babel|postcss|svelte|tailwind|vite|vitest)(\..+)?\.(config|workspace|projects)\..+)$/;
/** Plugins that read only through `fs`, where the tracer sees it. */
const KNOWN_PLUGIN = /^(vite:|vitest\b|builtin:|alias$|commonjs$|vite-tsconfig-paths$)/;
/** Vite writes the compiled config beside the config for a moment. */
const BUNDLED_CONFIG = /\.timestamp-\d+-\w+\.mjs$/;
const PROSE = /\.md$/i;

/** What the host itself has read for the config, the plugins and global setup. Every result depends on it. */
export class HostInputs {
  readonly harness: readonly string[];
  private readonly reads = new Set<string>();
  private readonly lists = new Set<string>();
  private readonly packages = new Set<string>();
  private beyond: Trace['beyond'];
  private readonly foreignPlugins: boolean;
  private readonly projectRoots: readonly string[];
  private readonly checkout: Checkout;
  private readonly modules: Modules;

  constructor({ servers, projects }: Instance, checkout: Checkout, modules: Modules) {
    this.checkout = checkout;
    this.modules = modules;
    const configs = servers.map(({ config }) => config);
    this.foreignPlugins = configs.some(({ plugins }) => plugins.some(({ name }) => !KNOWN_PLUGIN.test(name ?? '')));
    this.beyond = this.foreignPlugins ? 'data' : 'nothing';
    // The optimizer bundles packages, and a worker sees only the bundle.
    const optimizers = projects.flatMap(({ config }) => Object.values(config.deps?.optimizer ?? {}));
    if (optimizers.some((optimizer) => optimizer?.enabled)) this.packages.add('*');
    this.projectRoots = projects.slice(1).map(({ config }) => checkout.inside([config.root])[0] ?? '.');
    const configFiles = checkout.inside(configs.flatMap((each) => [each.configFile, ...each.configFileDependencies]));
    for (const file of configFiles) this.reads.add(file);
    const setupFiles = projects.flatMap(({ config }) => [
      ...config.setupFiles,
      ...config.globalSetup,
      ...(config.snapshotSerializers ?? []),
    ]);
    this.harness = [...new Set([...configFiles, ...checkout.inside(setupFiles)])].sort();
  }

  get trace(): Trace {
    return {
      loads: [],
      reads: [...this.reads].sort(),
      lists: [...this.lists].sort(),
      packages: [...this.packages].sort(),
      beyond: this.beyond,
    };
  }

  /** Adds what the project's own code did: a config file, or global setup. */
  addAll({ loads, reads, lists, packages = [], beyond }: Trace): void {
    for (const file of [...loads, ...reads]) if (!BUNDLED_CONFIG.test(file)) this.reads.add(file);
    for (const folder of lists) this.lists.add(folder);
    for (const name of packages) this.packages.add(name);
    // `data` only means that Vite loaded its native compilers.
    if (beyond === 'tree' || beyond === 'subprocess') this.beyond = 'tree';
  }

  /** Adds what Vitest, Vite and the plugins did, less the modules and globs that count for the tests that use them. */
  addRest({ loads, reads, lists, packages = [], beyond }: Trace): void {
    // Code that Vite reads is noted as loaded, so code that is noted as read was read by a plugin.
    const ofPlugins = reads.filter((file) => CODE.test(file) || !this.modules.has(file));
    this.addAll({
      loads: [...loads.filter((file) => !this.modules.has(file)), ...this.modules.ofVitestItself()],
      reads: ofPlugins,
      lists: this.foreignPlugins ? lists : [],
      packages,
      beyond,
    });
  }

  /** Whether the host can go on after a change. */
  survives({ path, moved }: PathChange): boolean {
    if (this.beyond === 'tree' || this.reads.has(path) || SETTINGS.test(posix.basename(path))) return false;
    if (posix.basename(path) === 'package.json' && !this.isOnlyAFixture(path)) return false;
    if (this.foreignPlugins && !CODE.test(path) && !PROSE.test(path) && !this.modules.has(path)) return false;
    if (!moved) return true;
    if ([...this.lists].some((folder) => isWithin(folder, path))) return false;
    return this.projectRoots.every((root) => !this.mayAlterProjects(root, path));
  }

  /** Vite keeps each package.json that it has read. It has not read one among the tests that holds no module. */
  private isOnlyAFixture(manifest: string): boolean {
    const used = [...this.projectRoots, ...this.modules.files()];
    return belongsToTests(manifest) && !used.some((file) => isWithin(posix.dirname(manifest), file));
  }

  /** A glob such as `packages/*` makes a project of any folder, with or without a config. */
  private mayAlterProjects(root: string, file: string): boolean {
    if (root === '.') return false;
    if (isWithin(root, file)) return !existsSync(this.checkout.absolute(root));
    const parent = posix.dirname(root);
    const inProject = this.projectRoots.some((other) => other !== '.' && isWithin(other, file));
    return !inProject && isWithin(parent, file) && posix.dirname(file) !== parent;
  }
}
