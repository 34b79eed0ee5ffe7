import fs from 'node:fs';
import path from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import { globSync } from 'tinyglobby';
import type { Tree } from '../../git/tree.ts';
import { ancestors } from '../../system/folders.ts';
import { type Json, objectIn, stringsIn } from '../../system/json.ts';

/**
 * A language whose tests can start although a package is absent. Go, Cargo, Maven, Gradle, Bundler and Mix fetch all
 * that a project declares or stop, so there a missing package is the commit's own fault.
 */
export interface Ecosystem {
  /** Matches the names of its source files. */
  readonly code: RegExp;
  /** The package that a runner's message says is missing. */
  missingIn(text: string): string | undefined;
  /** Whether a manifest asks for it from a registry, if only as an extra. */
  declares(tree: Tree, name: string): Promise<boolean>;
  /** Whether it is a package of the repository itself, whose name may lead to built files. */
  isOwn?(tree: Tree, name: string): Promise<boolean>;
  /** Whether the user's own working tree has it, for the project in `dir`. */
  isInstalled(userRoot: string, dir: string, name: string): boolean;
  readonly remedy: string;
}

const PACKAGE_JSON = /^package\.json$/;
const MISSING_IMPORT =
  /(?:Cannot find (?:module|package) ['"]|Failed to resolve import "|Failed to load url )((?:@\w[\w.-]*\/)?\w[\w.-]*)[/'" ]/;

const node: Ecosystem = {
  code: /\.([cm]?[jt]sx?|vue|svelte)$/,
  missingIn: (text) => MISSING_IMPORT.exec(text)?.[1],
  async declares(tree, name) {
    if (await isOwnNodePackage(tree, name)) return false;
    const lists = (await manifestsOf(tree)).flatMap(Object.entries).filter(([key]) => /dependencies$/i.test(key));
    const ranges = lists.flatMap(([, list]) => stringsIn(list).get(name) ?? []);
    return ranges.some((range) => !range.startsWith('workspace:'));
  },
  isOwn: isOwnNodePackage,
  isInstalled: (userRoot, dir, name) =>
    ancestors(dir).some((folder) => {
      const place = path.join(userRoot, folder, 'node_modules', name);
      // A link that leads out of node_modules is one of the project's own packages.
      return fs.existsSync(place) && fs.realpathSync(place).includes('/node_modules/');
    }),
  remedy: 'Add it to `devDependencies` in package.json, and commit the lockfile.',
};

async function isOwnNodePackage(tree: Tree, name: string): Promise<boolean> {
  return (await manifestsOf(tree)).some((manifest) => manifest['name'] === name);
}

async function manifestsOf(tree: Tree): Promise<Json[]> {
  return (await textsOf(tree, PACKAGE_JSON)).map((text) => objectIn(parseJson(text)));
}

const PYTHON_MANIFEST = /^(pyproject\.toml|setup\.(py|cfg)|tox\.ini|Pipfile|(uv|poetry|pdm)\.lock)$/;
const REQUIREMENTS = /requirements.*\.(txt|in)$/;

const python: Ecosystem = {
  code: /\.py$/,
  missingIn: (text) => /(?:No module named|could not import) '(\w+)/.exec(text)?.[1],
  async declares(tree, name) {
    // PyYAML is imported as `yaml`, and python-dateutil as `dateutil`.
    const distribution = `(?:py|python[-_])?${name.replaceAll('_', '[-_.]')}`;
    const onALine = new RegExp(`^\\s*${distribution}(?![\\w.-])`, 'im');
    // Without a version, the word may be the project's own name, or a keyword.
    const withVersion = new RegExp(
      `(?<![\\w.-])${distribution}(\\[.*\\])?\\s*([<>=~!]=|[<>]|= ["{][\\^~>*\\dv ])`,
      'i',
    );
    const [lists, manifests] = [await textsOf(tree, REQUIREMENTS), await textsOf(tree, PYTHON_MANIFEST)];
    return lists.some((text) => onALine.test(text)) || manifests.some((text) => withVersion.test(text));
  },
  isInstalled(userRoot, dir, name) {
    const local = ancestors(dir).flatMap((folder) =>
      ['.venv', 'venv'].map((venv) => path.join(userRoot, folder, venv)),
    );
    const active = ['VIRTUAL_ENV', 'CONDA_PREFIX'].flatMap((variable) => process.env[variable] || []);
    const pattern = `lib/python*/site-packages/${name}{.py,/__init__.py}`;
    return [...local, ...active].some((cwd) => globSync(pattern, { cwd }).length > 0);
  },
  remedy: "Add it to the project's test dependencies, such as the `dev` group of pyproject.toml or requirements.txt.",
};

export const ECOSYSTEMS: readonly Ecosystem[] = [node, python];

function textsOf(tree: Tree, name: RegExp): Promise<string[]> {
  return Promise.all(tree.find(name).map(async (file) => (await tree.text(file)) ?? ''));
}
