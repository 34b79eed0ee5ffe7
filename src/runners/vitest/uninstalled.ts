import { posix } from 'node:path';
import { TddError } from '../../system/errors.ts';
import { ancestors } from '../../system/folders.ts';
import { findInstalled } from '../javascript/dependencies/installed.ts';
import { dependenciesOf, readPackage } from '../javascript/packages.ts';
import type { UnitResult } from '../result-types.ts';
import type { Workspace } from '../types.ts';

const NOT_FOUND =
  /(?:Cannot find (?:module|package)|Failed to (?:load url|resolve import)) ["']?((?:@[\w.-]+\/)?\w[\w.-]*)/;

/** A package that should be installed and is not says nothing about the code, so it must not count as a red. */
export async function refuseUninstalled(results: readonly UnitResult[], { root, tree }: Workspace): Promise<void> {
  for (const { file, tests, failure } of results.flatMap((result) => result.files)) {
    for (const each of [failure, ...tests.map((test) => test.failure)]) {
      const name = each?.kind === 'missing' ? NOT_FOUND.exec(each.message)?.[1] : undefined;
      if (name === undefined) continue;
      for (const dir of ancestors(posix.dirname(each?.file ?? file))) {
        if (!dependenciesOf((await readPackage(tree, dir)).manifest).has(name) || findInstalled(root, dir, name))
          continue;
        throw new TddError(
          `${posix.join(dir, 'package.json')} declares ${name}, which is not installed.`,
          "Install the project's dependencies, and try again.",
          each?.message,
        );
      }
    }
  }
}
