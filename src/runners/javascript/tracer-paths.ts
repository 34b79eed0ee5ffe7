import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { remember } from '../../system/collections.ts';
import type { Trace } from '../result-types.ts';

export type Access = 'read' | 'probe' | 'list' | 'copy';

// Tests may replace any of these with a mock.
const { lstatSync, readdirSync, readlinkSync } = fs;
const { basename, dirname, join, resolve, sep } = path;
const cwd = process.cwd.bind(process);

const MAX_LINKS = 40;

/** The paths of one trace, relative to the checkout. */
export class TracedPaths {
  private readonly root: string;
  private readonly loads = new Set<string>();
  private readonly reads = new Set<string>();
  private readonly lists = new Set<string>();
  private readonly real = new Map<string, string>();

  constructor(root: string) {
    this.root = root;
  }

  /** Where an argument of `fs` leads in the checkout, if it does. The links on the way count as read. */
  locate(target: unknown): string | undefined {
    try {
      const name = nameOf(target);
      return name === undefined ? undefined : this.inside(this.follow(resolve(cwd(), name), 0));
    } catch {
      // The call that was given this path fails in its own way.
      return undefined;
    }
  }

  note(place: string, access: Access | 'load'): void {
    if (access === 'load') return void this.loads.add(place);
    if (access === 'list') return void this.lists.add(place);
    if (place === '.' && access !== 'copy') return;
    this.reads.add(place);
    if (access !== 'copy' || !statsOf(join(this.root, place))?.isDirectory()) return;
    this.lists.add(place);
    for (const name of readdirSync(join(this.root, place))) {
      const inner = this.inside(join(this.root, place, name));
      if (inner !== undefined) this.note(inner, 'copy');
    }
  }

  sorted(): Omit<Trace, 'beyond'> {
    return { loads: [...this.loads].sort(), reads: [...this.reads].sort(), lists: [...this.lists].sort() };
  }

  /** Like `realpath`, but the path need not exist. */
  private follow(absolute: string, links: number): string {
    if (absolute === this.root || absolute === dirname(absolute) || links > MAX_LINKS) return absolute;
    return remember(this.real, absolute, () => {
      const parent = this.follow(dirname(absolute), links);
      const here = join(parent, basename(absolute));
      // Of installed files, only a package's own folder may be a link back into the checkout.
      if (/[\\/]node_modules[\\/](?!.*node_modules)(@[^\\/]+[\\/])?[^@.\\/][^\\/]*[\\/]/.test(here)) return here;
      if (!statsOf(here)?.isSymbolicLink()) return here;
      const link = this.inside(here);
      if (link !== undefined) this.reads.add(link);
      return this.follow(resolve(parent, readlinkSync(here)), links + 1);
    });
  }

  private inside(absolute: string): string | undefined {
    if (absolute === this.root) return '.';
    if (!absolute.startsWith(this.root + sep)) return undefined;
    const parts = absolute.slice(this.root.length + 1).split(sep);
    return parts.includes('node_modules') ? undefined : parts.join('/');
  }
}

/** No `instanceof`: the argument may come from another realm. */
export function nameOf(target: unknown): string | undefined {
  if (ArrayBuffer.isView(target)) return Buffer.from(target as Uint8Array).toString();
  const name = typeof target === 'object' && target !== null && 'href' in target ? target.href : target;
  if (typeof name !== 'string') return undefined;
  try {
    return name.startsWith('file://') ? fileURLToPath(name) : name;
  } catch {
    return undefined;
  }
}

function statsOf(absolute: string): fs.Stats | undefined {
  try {
    return lstatSync(absolute, { throwIfNoEntry: false });
  } catch {
    // A file stands where the path needs a folder.
    return undefined;
  }
}
