import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { type Json, objectIn } from '../../../system/json.ts';
import { listIn, tableAt, tomlAt } from '../project/toml.ts';
import { FOLDER, hostsIn, identitiesOf, localPaths } from './lockfile.ts';
import { emptyEnvironment } from './venv.ts';
import type { Manager, Needs } from './types.ts';

export const pipenv: Manager = async ({ tree, dir }) => {
  const [file, lockFile] = [posix.join(dir, 'Pipfile'), posix.join(dir, 'Pipfile.lock')];
  if (!tree.has(file)) return undefined;

  const pipfile = await tomlAt(tree, dir, 'Pipfile');
  const lockText = await tree.text(lockFile);
  const lock = lockText === undefined ? undefined : objectIn(parse(lockText));
  const sources = listIn(pipfile['source']).map((source) => objectIn(source)['url']);
  const locations = packagesIn(pipfile, 'packages', 'dev-packages').flatMap((one) => [
    one['path'],
    one['file'],
    one['git'],
  ]);
  return {
    tool: {
      name: 'Pipenv',
      programs: ['pipenv'],
      file,
      remedy: 'Install Pipenv, as with `pipx install pipenv`, and put it on PATH.',
    },
    inputs: [file, lockFile],
    paths: localPaths(dir, [sources, locations]),
    hosts: hostsIn([sources, locations]),
    needs: lock && needsOf(packagesIn(lock, 'default', 'develop')),
    attempts: ({ program, base, venv }) => [
      {
        steps: [emptyEnvironment(base, venv), [program, lock ? 'sync' : 'install', '--dev']],
      },
    ],
  };
};

function packagesIn(file: Json, ...sections: string[]): Json[] {
  const entries = sections.flatMap((section) => Object.entries(tableAt(file, section)));
  return entries.map(([name, entry]) => ({ ...objectIn(entry), name }));
}

function needsOf(packages: readonly Json[]): Needs {
  const identityOf = ({ path, ref, file, version }: Json): unknown =>
    path ? FOLDER : (ref ?? file ?? String(version).replace('==', ''));
  return {
    required: packages.map(({ name, markers }) => [name, markers].filter(Boolean).join('; ')),
    optional: [],
    locked: identitiesOf(packages, identityOf),
  };
}
