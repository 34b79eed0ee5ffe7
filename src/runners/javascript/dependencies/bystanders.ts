import { stringsIn } from '../../../system/json.ts';
import type { Dependency, Needs } from './needs.ts';

const TOOL =
  /^@?(?:typescript-)?(eslint|prettier|oxlint|stylelint|biomejs|neostandard|standard|xo|tsd|tstyche|husky|lint-staged|commitlint|semantic-release|changesets|changelogen|release-it|size-limit|c8|nyc|coveralls|knip|publint|typedoc)(?:$|[-/])/;
const TYPE_CHECKING_LOADERS = ['ts-jest', 'ts-node'];

/**
 * Whether no test can depend on this package's version: a linter, a formatter, a release tool or a set of types.
 * Bots bump those weekly, and each bump would cost an install. A project that builds on the tool is the exception.
 */
export function isBystander({ packages, external }: Needs, { name }: Dependency): boolean {
  if (name.startsWith('@types/')) return !external.some((other) => TYPE_CHECKING_LOADERS.includes(other.name));
  const tool = TOOL.exec(name)?.[1];
  const builtOn = packages.flatMap(({ manifest }) => [
    String(manifest.name),
    ...stringsIn(manifest.dependencies).keys(),
    ...stringsIn(manifest.peerDependencies).keys(),
  ]);
  return tool !== undefined && !builtOn.some((other) => other.includes(tool));
}
