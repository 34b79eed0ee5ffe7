import { posix } from 'node:path';
import { unique } from '../../../system/collections.ts';
import { type Json, objectIn } from '../../../system/json.ts';
import { listIn, tableAt } from '../project/toml.ts';
import { emptyEnvironment } from './venv.ts';
import { declaredIn } from './declared.ts';
import { FOLDER, hostsIn, identitiesOf, localPaths, lockedPackages } from './lockfile.ts';
import { inOrder, repeated, select, type Selection } from './selection.ts';
import type { Manager } from './types.ts';

export const poetry: Manager = async (subject) => {
  const { dir, pyproject } = subject;
  const settings = tableAt(pyproject, 'tool.poetry');
  const lock = await lockedPackages(subject, 'poetry.lock');
  const tables = tablesIn(settings);
  const listsPackages = [...tables.values()].some((table) => namesIn(table).length > 0);
  if (!lock && !listsPackages && !('source' in settings)) return undefined;

  const declared = await declaredIn({ ...subject, folders: [dir] });
  const groups = [...tables.keys()].filter((name) => name !== 'main');
  const selections = select(
    {
      extras: unique([...declared.extras, ...Object.keys(tableAt(settings, 'extras'))]),
      groups: unique([...declared.groups, ...groups]),
    },
    subject,
  );
  const wanted = (selection: Selection): string[] => [
    ...declared.lines(selection),
    ...['main', ...selection.groups].flatMap((group) => namesIn(tables.get(group) ?? {})),
  ];
  const sources = [...(lock ?? []).map(({ source }) => source), ...listIn(settings['source'])].map(objectIn);
  const urls = sources.map(({ url }) => url);
  return {
    tool: {
      name: 'Poetry',
      programs: ['poetry'],
      file: posix.join(dir, lock ? 'poetry.lock' : 'pyproject.toml'),
      remedy: 'Install Poetry, as with `pipx install poetry`, and put it on PATH.',
    },
    inputs: ['pyproject.toml', 'poetry.lock', 'poetry.toml'].map((name) => posix.join(dir, name)),
    paths: [...(lock ? [] : [dir]), ...localPaths(dir, urls)],
    hosts: hostsIn(urls),
    needs: lock && {
      required: wanted(selections.least),
      optional: wanted(selections.full),
      locked: identitiesOf(lock, identityOf),
      hasOwnIndex: 'source' in settings,
    },
    attempts: ({ program, base, venv }) =>
      inOrder(selections).map(({ extras, groups: chosen }, index) => ({
        steps: [
          emptyEnvironment(base, venv),
          [
            program,
            'install',
            '--no-root',
            '--no-interaction',
            ...repeated('--extras', extras),
            ...(index === 0 ? repeated('--with', chosen) : repeated('--only', ['main', ...chosen])),
          ],
        ],
      })),
  };
};

function identityOf({ version, source }: Json): unknown {
  const { type = 'legacy', url, resolved_reference: commit } = objectIn(source);
  if (type === 'legacy') return version;
  return type === 'directory' ? FOLDER : (commit ?? url);
}

/** Poetry's own tables of dependencies, by group. */
function tablesIn(settings: Json): Map<string, Json> {
  const tables = new Map([['main', tableAt(settings, 'dependencies')]]);
  if ('dev-dependencies' in settings) tables.set('dev', tableAt(settings, 'dev-dependencies'));
  for (const [name, group] of Object.entries(tableAt(settings, 'group'))) {
    tables.set(name, { ...tables.get(name), ...tableAt(objectIn(group), 'dependencies') });
  }
  return tables;
}

/** An entry for another platform is among these. That can only cause an install that was not needed. */
function namesIn(table: Json): string[] {
  return Object.entries(table).flatMap(([name, entry]) => {
    const { optional, extras } = objectIn(entry);
    if (name === 'python' || optional) return [];
    return extras ? `${name}[${listIn(extras).join(',')}]` : name;
  });
}
