import { posix } from 'node:path';
import { objectIn } from '../../../system/json.ts';
import { listIn, valueAt } from '../project/toml.ts';
import { emptyEnvironment } from './venv.ts';
import { declaredIn } from './declared.ts';
import { FOLDER, hostsIn, identitiesOf, localPaths, lockedPackages } from './lockfile.ts';
import { inOrder, repeated, select } from './selection.ts';
import type { Manager } from './types.ts';

export const pdm: Manager = async (subject) => {
  const { dir, pyproject } = subject;
  const lock = await lockedPackages(subject, 'pdm.lock');
  const indexes = listIn(valueAt(pyproject, 'tool.pdm.source')).map((source) => objectIn(source)['url']);
  const hasOwnIndex = indexes.length > 0;
  if (!lock && !hasOwnIndex) return undefined;

  const declared = await declaredIn({ ...subject, folders: [dir] });
  const selections = select(declared, subject);
  const locations = (lock ?? []).map(({ path }) => path);
  return {
    tool: {
      name: 'PDM',
      programs: ['pdm'],
      file: posix.join(dir, lock ? 'pdm.lock' : 'pyproject.toml'),
      remedy: 'Install PDM, as with `pipx install pdm`, and put it on PATH.',
    },
    inputs: ['pyproject.toml', 'pdm.lock', 'pdm.toml'].map((name) => posix.join(dir, name)),
    paths: [...(lock ? [] : [dir]), ...localPaths(dir, [locations, indexes])],
    hosts: hostsIn([indexes, (lock ?? []).map(({ git, url }) => git ?? url)]),
    needs: lock && {
      required: declared.lines(selections.least),
      optional: declared.lines(selections.full),
      locked: identitiesOf(lock, ({ path, revision, url, version }) => (path ? FOLDER : (revision ?? url ?? version))),
      hasOwnIndex,
    },
    attempts: ({ program, base, venv }) =>
      inOrder(selections).map(({ extras, groups }) => ({
        steps: [
          emptyEnvironment(base, venv),
          [program, lock ? 'sync' : 'install', '--no-self', ...repeated('--group', [...extras, ...groups])],
        ],
      })),
  };
};
