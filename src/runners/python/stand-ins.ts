import type { OwnPackage } from './project/packages.ts';

/** What an install of a package would add beside its code, as files: its commands in `bin`, and its `metadata`. */
export function standInsFor({ name, version, entryPoints }: OwnPackage, isInstalled: boolean): [string, string][] {
  const commands = Object.entries(entryPoints['console_scripts'] ?? {}).flatMap(
    ([command, target]): [string, string][] => {
      const [, module, fn] = /^([\w.]+):([\w.]+)/.exec(target) ?? [];
      const script = `#!/usr/bin/env python3\nimport sys\nimport ${module} as entry\n\nsys.exit(entry.${fn}())\n`;
      return module && /^\w[\w.-]*$/.test(command) ? [[`bin/${command}`, script]] : [];
    },
  );
  if (isInstalled) return commands;
  const folder = `metadata/${name.replaceAll('-', '_')}-0.dist-info`;
  const sections = Object.entries(entryPoints).flatMap(([group, entries]) => [
    `[${group}]`,
    ...Object.entries(entries).map(([key, target]) => `${key} = ${target}`),
  ]);
  return [
    ...commands,
    [`${folder}/METADATA`, `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`],
    [`${folder}/entry_points.txt`, sections.join('\n')],
  ];
}

/** A module that cannot be imported. It keeps a subprocess from an installed copy of one that the commit lacks. */
export function absentModule(name: string): [string, string] {
  return [`metadata/${name}.py`, 'raise ModuleNotFoundError(f"No module named {__name__!r}", name=__name__)\n'];
}

/** The modules that a build of the package would write its version into, with the names that the tools give it. */
export function versionModules({ version, versionFiles }: OwnPackage): [string, string][] {
  const text = [
    `version = __version__ = VERSION = ${JSON.stringify(version)}`,
    'version_tuple = __version_tuple__ = tuple(int(part) if part.isdigit() else part for part in version.split("."))',
    'commit_id = __commit_id__ = None\n',
  ].join('\n');
  return versionFiles.map((file) => [file, text]);
}
