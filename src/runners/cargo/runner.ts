import { posix } from 'node:path';
import type { ProjectSettings } from '../../config/schema.ts';
import type { Change } from '../../git/tree.ts';
import { isWithin } from '../../system/folders.ts';
import { wordsOf } from '../compiled/settings.ts';
import { defineRunner } from '../define.ts';
import { ignoringNewVersion } from '../own-version.ts';
import type { Trace } from '../result-types.ts';
import { settingsOf } from './arguments.ts';
import { manifest, workspacesIn } from './manifest.ts';
import { fingerprint } from './toolchain.ts';
import type { CargoProject } from './types.ts';

const SETTINGS = /(^|\/)(Cargo\.(toml|lock)|rust-toolchain(\.toml)?|\.cargo\/config(\.toml)?)$/;
/** Benchmarks and examples only use the product, as tests do. A package inside such a folder has a `src` of its own. */
const HARNESS = /(^|\/)\.cargo\/config(\.toml)?$|^(?!(.*\/)?src\/)(.*\/)?(benches|examples|fuzz)\/.*\.rs$/;

export const runner = defineRunner<CargoProject>({
  name: 'cargo',
  detect: async (tree) => (await workspacesIn(tree)).map((dir) => projectIn(dir, [])),
  configure,
  isHarness: (path) => HARNESS.test(path),
  manifest,
  reaches,
  harmless: ignoringNewVersion(() => import('./versioning.ts')),
  fingerprint,

  command(project, units, only) {
    const { cargoArgs, testArgs } = project.settings;
    const flags = (units ?? []).flatMap((unit) => {
      const [owner = '', kind, name] = unit.split('/');
      return kind === undefined ? [] : ['-p', owner, ...(name === undefined ? ['--lib'] : [`--${kind}`, name])];
    });
    const forTests = [...testArgs, ...(only ? [only.join('::')] : [])];
    const chosen =
      flags.length > 0 ? flags.filter((flag, at) => flag !== '--lib' || flags.indexOf(flag) === at) : ['--workspace'];
    return [
      'cargo',
      'test',
      '--no-fail-fast',
      ...cargoArgs,
      ...chosen,
      ...(forTests.length > 0 ? ['--', ...forTests] : []),
    ];
  },

  async place(project, command, workspace) {
    const { Cargo } = await import('./cargo.ts');
    return new Cargo(project, workspace).place(command);
  },

  async start(project, workspace) {
    const { CargoSession } = await import('./session.ts');
    return new CargoSession(project, workspace);
  },
});

/** A new file may be a second one for a module, or one that a macro finds by listing its folder. */
function reaches({ path, before }: Change, { loads }: Trace): boolean {
  if (SETTINGS.test(path)) return true;
  return !before && path.endsWith('.rs') && loads.some((file) => isWithin(posix.dirname(file), path));
}

function configure({ dir, testRunner, testCommand }: ProjectSettings): CargoProject | undefined {
  const words = (testCommand !== undefined && wordsOf(testCommand)) || [];
  const isCargo = words[0] === 'cargo' && (words[1] === 'test' || words[1] === 'nextest');
  if (!isCargo) return testRunner === 'cargo' ? projectIn(dir, []) : undefined;
  return projectIn(dir, words);
}

function projectIn(dir: string, words: readonly string[]): CargoProject {
  return { runner: 'cargo', dir, settings: settingsOf(words) };
}
