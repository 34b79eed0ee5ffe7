import type { Tree } from '../../git/tree.ts';
import type { Outcomes } from '../outcomes.ts';
import type { Replay } from '../replay.ts';
import { lackingAccess } from './denied-paths.ts';
import { unpassedIn } from './evidence.ts';
import { lackingIgnoredFiles } from './ignored-files.ts';
import { lackingPackages } from './packages.ts';
import type { Lack } from './types.ts';
import { lackingLfsContent, lackingSubmodules } from './unfetched.ts';
import { lackingVariables } from './variables.ts';

/**
 * What the environment lacks, for the tests that fail, are skipped or do not load. With the `base` of the range, a
 * module or a dependency that a commit took away is not mistaken for a lack.
 */
export async function findLack(replay: Replay, outcomes: Outcomes, base?: Tree): Promise<Lack[]> {
  const unpassed = unpassedIn(outcomes);
  if (unpassed.length === 0) return [];
  const search = { replay, tree: outcomes.tree, base, unpassed };
  const finders = [
    lackingSubmodules,
    lackingLfsContent,
    lackingPackages,
    lackingIgnoredFiles,
    lackingAccess,
    lackingVariables,
  ];
  const lacks = (await Promise.all(finders.map((find) => find(search)))).flat();
  return lacks
    .filter(({ tests }) => tests.length > 0)
    .map((lack) => ({ ...lack, tests: lack.tests.map(({ file, name, status }) => ({ file, name, status })) }));
}
