import fs from 'node:fs';
import path from 'node:path';
import { leadsInside } from '../../../sandbox/files.ts';
import { groupBy } from '../../../system/collections.ts';
import { entriesOf } from '../../../system/disk.ts';
import { stringsIn } from '../../../system/json.ts';
import { dependenciesOf } from '../packages.ts';
import { installedFolders, manifestAt, VIRTUAL_STORE } from './installed.ts';

export interface Mirror {
  /** The absolute folder that holds the installed packages. */
  readonly base: string;
  /** The absolute folder of the checkout. */
  readonly checkout: string;
  /** Every node_modules that is mirrored, from the base. */
  readonly paths: readonly string[];
  /** Where the links lead: `base`, or a copy of it. */
  readonly linked: string;
  /** Absolute folders of packages that are copied, because a link would not do. */
  readonly copied: ReadonlySet<string>;
  /** Every folder above those. */
  readonly aboveCopied: ReadonlySet<string>;
  /** The base is the user's own, so its links may lead anywhere, as after `npm link`. */
  readonly isUsers: boolean;
  /** Gains each place that a link leads to, outside the checkout and the mirrored folders. */
  readonly outside: Set<string>;
}

/** Other names with a dot are caches, or records that would invite a package manager to write through the links. */
const KEPT_DOT_NAME = /^\.(bin|prisma|yarn-state\.yml)$/;

/** Whether an entry of a node_modules appears in the checkout's. */
export function isLinked(name: string): boolean {
  return !name.startsWith('.') || KEPT_DOT_NAME.test(name) || VIRTUAL_STORE.test(name);
}

/**
 * Builds a real folder of links to the packages in `source`, so that caches are written in the checkout. A link that
 * stays inside the base, as one to a workspace does, leads to the same place in the checkout.
 */
export function mirrorModules(mirror: Mirror, source: string, target: string): void {
  fs.mkdirSync(target, { recursive: true });
  if (!mirror.isUsers && !leadsInside(mirror.base, source)) return;
  const parent = path.basename(source);
  for (const entry of entriesOf(source)) {
    const { name } = entry;
    if (!isLinked(name)) continue;
    const [from, to] = [path.join(source, name), path.join(target, name)];
    // Links are added to a container later, so it is a real folder even where the user's is a link.
    if (isContainer(parent, name)) mirrorModules(mirror, from, to);
    else if (entry.isSymbolicLink()) fs.symlinkSync(destinationOf(mirror, from), to);
    else if (entry.isFile() && parent === '.bin') copyProgram(mirror, from, to);
    else if (entry.isFile()) fs.copyFileSync(from, to);
    else if (name === '.prisma' || mirror.copied.has(from)) copyPackage(mirror, from, to);
    else if (mirror.aboveCopied.has(from)) mirrorModules(mirror, from, to);
    else fs.symlinkSync(path.join(mirror.linked, path.relative(mirror.base, from)), to);
  }
}

/**
 * The installed packages that are among `names` or depend on one, however remotely. Node resolves a package's imports
 * from its real folder, so through a link these would load the workspaces of the base, and not those of the checkout.
 */
export function dependentsOf(names: readonly string[], moduleFolders: readonly string[]): string[] {
  if (names.length === 0) return [];
  const uses = moduleFolders.flatMap(installedFolders).flatMap((folder) => {
    const { name, dependencies, peerDependencies, optionalDependencies } = manifestAt(folder);
    const used = [
      ...dependenciesOf({ dependencies }),
      ...stringsIn(peerDependencies),
      ...stringsIn(optionalDependencies),
    ];
    return [String(name), ...used.map(([other]) => other)].map((other) => ({ folder, name: String(name), other }));
  });
  const users = groupBy(uses, ({ other }) => other);
  const reached = new Set(names);
  const folders = new Set<string>();
  for (const name of reached) {
    for (const user of users.get(name) ?? []) {
      reached.add(user.name);
      folders.add(user.folder);
    }
  }
  return [...folders];
}

function isContainer(parent: string, name: string): boolean {
  if (VIRTUAL_STORE.test(parent)) return name === 'node_modules';
  return name.startsWith('@') || name === '.bin' || VIRTUAL_STORE.test(name);
}

function destinationOf({ base, checkout, paths, outside }: Mirror, link: string): string {
  const text = fs.readlinkSync(link);
  const inside = path.relative(base, path.resolve(path.dirname(link), text));
  const parts = inside.split(path.sep);
  const modules = parts.slice(0, parts.indexOf('node_modules') + 1).join('/');
  if (parts[0] !== '..' && (modules === '' || paths.includes(modules))) return path.join(checkout, inside);
  const destination = path.resolve(fs.realpathSync(path.dirname(link)), text);
  // A package in another node_modules finds its own dependencies beside it.
  outside.add(/^.*?\/node_modules(?=\/)/.exec(destination)?.[0] ?? destination);
  return destination;
}

/** pnpm's programs are shell scripts, with the base in their `NODE_PATH`. */
function copyProgram({ base, checkout }: Mirror, from: string, to: string): void {
  const bytes = fs.readFileSync(from);
  const content = bytes.includes(0) ? bytes : bytes.toString().replaceAll(base + path.sep, () => checkout + path.sep);
  fs.writeFileSync(to, content, { mode: 0o755 });
}

function copyPackage(mirror: Mirror, from: string, to: string): void {
  const modules = path.join(from, 'node_modules');
  fs.cpSync(from, to, { recursive: true, mode: fs.constants.COPYFILE_FICLONE, filter: (file) => file !== modules });
  if (fs.existsSync(modules)) mirrorModules(mirror, modules, path.join(to, 'node_modules'));
}
