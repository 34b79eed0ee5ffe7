import { posix } from 'node:path';
import { remember, unique } from '../../../system/collections.ts';
import { isWithin } from '../../../system/folders.ts';
import type { Server } from './api.ts';
import type { Checkout } from './checkout.ts';
import { serverOf, type Spec } from './instance.ts';
import type { Modules } from './modules.ts';

/** It finds too much, in comments and in imports of types, but compiles nothing. */
const SPECIFIER =
  /\b(?:from|import|require|mock|doMock|importActual|importMock)\s*(?:<[^>]*>)?\(?\s*(['"`])([^'"`\n]+)\1/g;

/** The test files that may reach one of `paths` through imports. One with an import that leads nowhere may. */
export async function relatedSpecs(
  specs: readonly Spec[],
  paths: readonly string[],
  checkout: Checkout,
  modules: Modules,
): Promise<Spec[]> {
  const changed = new Set(paths);
  const known = new Map<Server, Map<string, Promise<(string | undefined)[]>>>();
  const related: Spec[] = [];

  const reaches = async ({ file: test, project }: Spec): Promise<boolean> => {
    const server = serverOf(project);
    const imports = remember(known, server, () => new Map<string, Promise<(string | undefined)[]>>());
    const snapshot = posix.join(posix.dirname(test), '__snapshots__', `${posix.basename(test)}.snap`);
    const pending = new Set(checkout.inside([test, snapshot, ...project.config.setupFiles]));
    for (const file of pending) {
      if (changed.has(file)) return true;
      if (modules.foldersGlobbedBy(file).some((folder) => paths.some((path) => isWithin(folder, path)))) return true;
      for (const next of await remember(imports, file, () => importsOf(file, server, checkout))) {
        if (next === undefined) return true;
        pending.add(next);
      }
    }
    return false;
  };

  for (const spec of specs) if (await reaches(spec)) related.push(spec);
  return related;
}

async function importsOf(file: string, server: Server, checkout: Checkout): Promise<(string | undefined)[]> {
  const specifiers = unique(Array.from((checkout.text(file) ?? '').matchAll(SPECIFIER), ([, , name = '']) => name));
  const resolve = async (specifier: string): Promise<(string | undefined)[]> => {
    if (/^(node:|vitest$)|\$\{/.test(specifier)) return [];
    const found = await server.pluginContainer
      .resolveId(specifier, checkout.absolute(file), { ssr: true })
      .catch(() => null);
    if (found) return checkout.inside([found.id.replace(/\?.*/, '')]);
    return /^(\.\.?|[@~])\/|^#/.test(specifier) ? [undefined] : [];
  };
  return (await Promise.all(specifiers.map(resolve))).flat();
}
