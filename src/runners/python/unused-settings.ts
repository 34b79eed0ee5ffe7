import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { oncePerVersion } from '../../git/per-version.ts';
import type { Change, Tree } from '../../git/tree.ts';
import { objectIn, withoutKeys } from '../../system/json.ts';
import type { Trace } from '../result-types.ts';
import { nameIn } from './project/packages.ts';
import { readToml } from './project/toml.ts';

// pyproject.toml also holds a project's description and the settings of its linters. No test depends on those.

const DESCRIPTIVE = ['description', 'readme', 'classifiers', 'keywords', 'urls', 'authors', 'maintainers', 'license'];
const CHECKERS = /^(ruff|mypy|(based)?pyright|ty|black|isort|pylint|codespell|typos|towncrier|pyproject-fmt)$/;
const REQUIREMENTS_FILE = /requirements[\w.-]*\.txt$/;
/** As in `ruff>=0.4,<1`, with no extras, address or marker. */
const PLAIN_REQUIREMENT = /^[\w.-]+ *([<>=!~]=?=? *[\w.*+]+[ ,]*)+$/;
/** Code that opens one of these files, or asks what it says of the project. */
const READS_THEM = /\.toml\b|requirements[\w.-]*\.txt|\b(metadata|requires|distribution)\(/;

const readsThem = oncePerVersion((text) => READS_THEM.test(text));
const settingsIn = oncePerVersion(readToml);

/** Those of `changes` that edit pyproject.toml or a list of requirements, and only in parts that a run had no use for. */
export async function editsOfUnusedSettings(
  changes: readonly Change[],
  { packages: used, loads }: Trace,
  [earlier, later]: readonly [Tree, Tree],
): Promise<Change[]> {
  if (!used) return [];
  const harmless: Change[] = [];
  for (const change of changes.filter(({ before, after }) => before?.mode === 'file' && after?.mode === 'file')) {
    const [old, current] = [await usedPartOf(earlier, change.path, used), await usedPartOf(later, change.path, used)];
    if (old !== undefined && isDeepStrictEqual(old, current)) harmless.push(change);
  }
  if (harmless.length === 0) return [];
  return (await Promise.all(loads.map((file) => readsThem(later, file)))).includes(true) ? [] : harmless;
}

/** Undefined for another kind of file, or one that does not parse. */
async function usedPartOf(tree: Tree, file: string, used: readonly string[]): Promise<unknown> {
  const text = (await tree.text(file)) ?? '';
  const loosen = (value: unknown): unknown => withoutUnusedRanges(value, used);
  if (REQUIREMENTS_FILE.test(file)) return loosen(text.split('\n').map((line) => line.trim()));
  const settings = posix.basename(file) === 'pyproject.toml' ? await settingsIn(tree, file) : undefined;
  if (!settings) return undefined;

  const project = withoutKeys(objectIn(settings['project']), DESCRIPTIVE);
  const tools = objectIn(settings['tool']);
  const idle = Object.keys(tools).filter((name) => CHECKERS.test(name) && !used.includes(name));
  return [
    withoutKeys(settings, ['project', 'tool', 'dependency-groups']),
    withoutKeys(project, ['dependencies', 'optional-dependencies']),
    withoutKeys(tools, idle),
    loosen([project['dependencies'], project['optional-dependencies'], settings['dependency-groups']]),
  ];
}

/** The same lists and tables, in which a package that the run did not use has only its name. */
function withoutUnusedRanges(value: unknown, used: readonly string[]): unknown {
  if (typeof value === 'string') {
    return PLAIN_REQUIREMENT.test(value) && !used.includes(nameIn(value)) ? nameIn(value) : value;
  }
  if (Array.isArray(value)) return value.map((inner) => withoutUnusedRanges(inner, used));
  return Object.entries(objectIn(value)).map(([key, inner]) => [key, withoutUnusedRanges(inner, used)]);
}
