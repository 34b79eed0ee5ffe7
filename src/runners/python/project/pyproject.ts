import { type Json, objectIn, stringsIn } from '../../../system/json.ts';
import { listIn, tableAt, textsIn, valueAt } from './toml.ts';

// What pyproject.toml says, in the standard tables and in those of the common build tools.

/** The table with the name, the version and the entry points. */
export function aboutIn(pyproject: Json): Json {
  return { ...tableAt(pyproject, 'tool.poetry'), ...tableAt(pyproject, 'project') };
}

export function entryPointsIn(about: Json): Record<string, Record<string, string>> {
  const groups = { ...tableAt(about, 'plugins'), ...tableAt(about, 'entry-points'), console_scripts: about['scripts'] };
  return Object.fromEntries(
    Object.entries(groups).map(([group, entries]) => [group, Object.fromEntries(stringsIn(entries))]),
  );
}

/** The folders, other than the usual ones, that a build takes the packages from. */
export function sourceFoldersIn(pyproject: Json): string[] {
  const tool = tableAt(pyproject, 'tool');
  return textsIn([
    listIn(valueAt(tool, 'poetry.packages')).map((one) => objectIn(one)['from']),
    tableAt(tool, 'setuptools.package-dir')[''],
    ['setuptools.packages.find.where', 'pdm.build.package-dir', 'uv.build-backend.module-root'].map((key) =>
      valueAt(tool, key),
    ),
    textsIn(valueAt(tool, 'hatch.build.targets.wheel.packages')).map((folder) => `${folder}/..`),
  ]);
}

export function takesVersionFromGit(pyproject: Json): boolean {
  const tools = textsIn(valueAt(pyproject, 'build-system.requires'));
  return tools.some((name) => /[-_](?:scm|vcs|versioning)\b|^versioningit/i.test(name));
}

/** The modules that a build writes the version into, from the project's folder. */
export function versionFilesIn(pyproject: Json): string[] {
  const keys = [
    'setuptools_scm.write_to',
    'setuptools_scm.version_file',
    'hatch.build.hooks.vcs.version-file',
    'hatch.build.hooks.version.path',
    'versioningit.write.file',
  ];
  return textsIn(keys.map((key) => valueAt(pyproject, `tool.${key}`))).filter((file) => file.endsWith('.py'));
}
