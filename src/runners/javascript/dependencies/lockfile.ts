import { posix } from 'node:path';
import type { Tree } from '../../../git/tree.ts';
import { remember } from '../../../system/collections.ts';
import { ancestors } from '../../../system/folders.ts';
import { objectIn } from '../../../system/json.ts';
import type { Dependency } from './needs.ts';

/** The version of a direct dependency. `from` is relative to the lockfile. */
type Lookup = (dependency: Dependency) => unknown;

const READERS: Record<string, (text: string) => Lookup | Promise<Lookup>> = {
  'pnpm-lock.yaml': readPnpm,
  'yarn.lock': readYarn,
  'npm-shrinkwrap.json': readNpm,
  'package-lock.json': readNpm,
};

const lookups = new Map<string, Promise<Lookup>>();

/** Reads the versions that a lockfile pins. A lockfile that cannot be read pins nothing. */
export async function lockedVersions(
  tree: Tree,
  path: string,
): Promise<(dependency: Dependency) => string | undefined> {
  const lookup = await remember(lookups, `${path} ${tree.entry(path)?.oid}`, async (): Promise<Lookup> => {
    const text = ((await tree.text(path)) ?? '').replaceAll('\r\n', '\n');
    try {
      return (await READERS[posix.basename(path)]?.(text)) ?? ((): undefined => undefined);
    } catch {
      return () => undefined;
    }
  });
  return (dependency) => {
    const from = posix.relative(`/${posix.dirname(path)}`, `/${dependency.from}`) || '.';
    // pnpm puts an alias before the version, and its peers after it.
    return /^(?:[^(]*@)?(\d+\.\d+\.\d+[^(_]*)/.exec(String(lookup({ ...dependency, from })))?.[1];
  };
}

function readNpm(text: string): Lookup {
  const lock = objectIn(JSON.parse(text));
  const versions = new Map(
    Object.entries(objectIn(lock.packages ?? lock.dependencies)).map(([key, entry]) => [
      lock.packages ? key : `node_modules/${key}`,
      objectIn(entry).version,
    ]),
  );
  return ({ from, name }) =>
    ancestors(from)
      .map((above) => versions.get(posix.join(above, 'node_modules', name)))
      .find(Boolean);
}

async function readPnpm(text: string): Promise<Lookup> {
  const { parse } = await import('yaml');
  // The direct dependencies come first in the last document, and the rest would take seconds to parse.
  const [head = ''] = (text.split(/^---$/m).at(-1) ?? '').split(/^packages:/m);
  const lock = objectIn(parse(head));
  return ({ from, name }) => {
    const importer = objectIn(lock.importers ? objectIn(lock.importers)[from] : lock);
    const entry = objectIn(importer.dependencies)[name] ?? objectIn(importer.devDependencies)[name];
    return objectIn(entry).version ?? entry;
  };
}

function readYarn(text: string): Lookup {
  const versions = new Map<string, string | undefined>();
  for (const [, keys = '', version] of text.matchAll(/^([^\s#].*):\n +version:? "?([^"\n]+)/gm)) {
    for (const key of keys.replaceAll('"', '').split(', ')) versions.set(key, version);
  }
  return ({ name, wanted }) => versions.get(`${name}@${wanted}`) ?? versions.get(`${name}@npm:${wanted}`);
}
