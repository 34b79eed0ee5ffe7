import { posix } from 'node:path';
import type { Tree } from '../../git/tree.ts';
import { withSyntax } from '../../syntax/index.ts';
import { type ModuleLink, readLinks } from '../../syntax/rust/links.ts';
import { remember } from '../../system/collections.ts';
import type { Target } from './types.ts';

const links = new Map<string, Promise<ModuleLink[]>>();

type Scope = 'with tests' | 'without tests';

/** The files of a target, each with the path of its module. */
export async function modulesOf(tree: Tree, { root }: Target, scope: Scope): Promise<Map<string, readonly string[]>> {
  const modules = new Map<string, readonly string[]>([[root, []]]);
  const ownsItsFolder = new Set([root]);
  for (const [file, prefix] of modules) {
    const beside = posix.dirname(file);
    const below = ownsItsFolder.has(file) || posix.basename(file) === 'mod.rs' ? beside : file.replace(/\.rs$/, '');
    for (const { names, path, forTests } of await linksIn(tree, file)) {
      if (forTests && scope === 'without tests') continue;
      const stem = posix.join(below, ...names);
      const candidates =
        path === undefined
          ? [`${stem}.rs`, `${stem}/mod.rs`]
          : [posix.join(names.length > 1 ? posix.dirname(stem) : beside, path)];
      const found = candidates.find((candidate) => tree.has(candidate) && !modules.has(candidate));
      if (found === undefined) continue;
      modules.set(found, [...prefix, ...names]);
      if (path !== undefined) ownsItsFolder.add(found);
    }
  }
  return modules;
}

export async function filesIn(tree: Tree, targets: readonly Target[], scope: Scope): Promise<string[]> {
  const found = await Promise.all(targets.map((target) => modulesOf(tree, target, scope)));
  return found.flatMap((modules) => [...modules.keys()]);
}

/** The files that may be a target's, by their paths alone: those below its root's folder, less other targets' roots. */
export function filesNear(tree: Tree, target: Target, all: readonly Target[]): string[] {
  const others = new Set(all.filter((other) => other.root !== target.root).map(({ root }) => root));
  return tree.paths(posix.dirname(target.root)).filter((file) => file.endsWith('.rs') && !others.has(file));
}

function linksIn(tree: Tree, file: string): Promise<ModuleLink[]> {
  return remember(links, tree.entry(file)?.oid ?? '', async () => {
    const text = (await tree.text(file)) ?? '';
    return (
      (/\bmod\s+\S+\s*;/.test(text) ? await withSyntax(file, text, (root) => readLinks(root, text)) : undefined) ?? []
    );
  });
}
