import fs from 'node:fs';
import path from 'node:path';
import { unique } from '../../../system/collections.ts';
import { stringsIn } from '../../../system/json.ts';
import { shellLine } from '../../../system/text.ts';
import type { Workspace } from '../../types.ts';
import { modulesOf } from './installed.ts';
import { dependentsOf, mirrorModules } from './mirror.ts';
import type { Link, Needs } from './needs.ts';

/** A generator rewrites these from the project's own source, so the checkout needs its own. */
const REWRITTEN = new Set(['@prisma/client']);

/** The paths of the node_modules that `linkModules` makes. One that is committed is left as it is. */
export function modulePaths({ packages }: Needs, { tree }: Workspace): string[] {
  return packages.map(({ dir }) => path.posix.join(dir, 'node_modules')).filter((modules) => !tree.hasFolder(modules));
}

/** Gives each package in the checkout its node_modules, from those in `base`. */
export function linkModules(needs: Needs, base: string, workspace: Workspace): void {
  const paths = modulePaths(needs, workspace);
  const rewritten = needs.external.filter(({ name }) => REWRITTEN.has(name));
  const own = unique([...needs.links, ...rewritten].map(({ name }) => name));
  const copied = dependentsOf(
    own,
    paths.map((modules) => path.join(base, modules)),
  );

  for (const modules of paths) {
    const [source, target] = [modulesOf(needs, base, path.posix.dirname(modules)), path.join(workspace.root, modules)];
    fs.rmSync(target, { recursive: true, force: true });
    if (fs.existsSync(source)) mirrorModules({ base, checkout: workspace.root, paths, copied }, source, target);
  }
  for (const link of needs.links) {
    if (paths.includes(path.posix.join(link.from, 'node_modules'))) linkPackage(link, workspace.root);
  }
}

/** The manifests decide these links: the base may lack one, or hold a stale copy in its place. */
function linkPackage({ from, name, to, hoisted }: Link, checkout: string): void {
  const modules = path.join(checkout, from, 'node_modules');
  const [link, folder] = [path.join(modules, name), path.join(checkout, to.dir)];
  if (!link.startsWith(modules + path.sep)) return;
  // A package from the registry may have the name of a workspace.
  if (hoisted && fs.existsSync(link) && fs.realpathSync(link).includes(`${path.sep}node_modules${path.sep}`)) return;
  replace(link, () => fs.symlinkSync(folder, link));

  const { bin } = to.manifest;
  for (const [program, file] of typeof bin === 'string' ? [[name, bin] as const] : stringsIn(bin)) {
    const [entry, script] = [path.join(modules, '.bin', path.basename(program)), path.join(folder, file)];
    // An install would make the file executable, but the checkout has the modes of the tree.
    const launcher = `#!/bin/sh\nexec node ${shellLine([script])} "$@"\n`;
    replace(entry, () =>
      /\.[cm]?js$/.test(file) ? fs.writeFileSync(entry, launcher, { mode: 0o755 }) : fs.symlinkSync(script, entry),
    );
  }
}

function replace(file: string, create: () => void): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.rmSync(file, { recursive: true, force: true });
  create();
}
