import path from 'node:path';
import type { Tree } from '../../git/tree.ts';
import { belongsToTests } from '../../model/paths.ts';
import { literally } from '../../syntax/kit/names.ts';
import { groupBy } from '../../system/collections.ts';
import { type Ecosystem, ECOSYSTEMS } from './ecosystems.ts';
import { pathsIn } from './evidence.ts';
import type { Lack, Search, Unpassed } from './types.ts';

const BUILD_IT = 'Set `prepare` in .tdd.config.json to the command that builds it, such as `npm run build`.';

export async function lackingPackages(search: Search): Promise<Lack[]> {
  const lacks: Lack[] = [];
  for (const ecosystem of ECOSYSTEMS) {
    const own = search.unpassed.filter(({ file }) => ecosystem.code.test(file));
    for (const [name, tests] of groupBy(own, ({ text }) => ecosystem.missingIn(text))) {
      if (name === undefined || !(await isThirdParty(name, tests, ecosystem, search))) continue;
      const [cause, remedy] = (await ecosystem.isOwn?.(search.tree, name))
        ? [`The tests load ${name}, this repository's own package, and it is not built.`, BUILD_IT]
        : [`The package ${name} is not installed for the tests.`, ecosystem.remedy];
      lacks.push({ kind: 'package', name, cause, remedy, tests });
    }
  }
  return lacks;
}

/** A module that is yet to be written, a misspelt one and a dependency that a commit removed are all missing too. */
async function isThirdParty(
  name: string,
  tests: readonly Unpassed[],
  ecosystem: Ecosystem,
  { replay, tree, base }: Search,
): Promise<boolean> {
  if (holdsModule(tree, name, ecosystem) || (base && holdsModule(base, name, ecosystem))) return false;
  if (await ecosystem.declares(tree, name)) return true;
  if (base && (await ecosystem.declares(base, name))) return false;

  for (const test of tests) {
    if (test.status === 'skipped') return true;
    if (ecosystem.isInstalled(replay.repository.root, test.unit.project.dir, name)) return true;
    if (base && (await wasImportedBySource(name, test, base))) return true;
  }
  return false;
}

/** The runner names the file whose import failed. A test may import what is yet to be written, and source may not. */
async function wasImportedBySource(name: string, test: Unpassed, base: Tree): Promise<boolean> {
  const importers = [test.failure?.file ?? [], pathsIn(test.text, test)].flat().filter((file) => !belongsToTests(file));
  const texts = await Promise.all(importers.map((file) => base.text(file)));
  const word = new RegExp(`(?<![\\w-])${literally(name)}(?![\\w-])`);
  return texts.some((text) => word.test(text ?? ''));
}

/** Whether the project has a module or a folder of code by this name. */
function holdsModule(tree: Tree, name: string, { code }: Ecosystem): boolean {
  const own = path.posix.basename(name);
  return tree
    .find(code)
    .some((file) => path.posix.parse(file).name === own || path.posix.dirname(file).split('/').includes(own));
}
