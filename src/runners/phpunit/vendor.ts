import fs from 'node:fs';
import path, { posix } from 'node:path';
import type { Tree } from '../../git/tree.ts';
import { TddError } from '../../system/errors.ts';
import { stringsIn } from '../../system/json.ts';
import { run } from '../../system/process.ts';
import { runnerMissing } from '../failures.ts';
import { readData } from '../../git/data.ts';
import type { Host, Project, Workspace } from '../types.ts';

export const INSTALL = 'Install PHP and Composer, and run `composer install`.';

/** The tree for which each vendor folder's autoloader was written. */
const dumped = new Map<string, Tree>();

export function installedPackages({ dir }: Project, { userRoot }: Host): string {
  const record = path.join(userRoot, dir, 'vendor/composer/installed.json');
  return fs.existsSync(record) ? fs.readFileSync(record, 'utf8') : '';
}

/** Composer's autoloader finds the source from its own real path, so a link to the user's would load the user's code. */
export async function provideVendor(project: Project, workspace: Workspace): Promise<void> {
  const { tree, root, userRoot, env, timeouts } = workspace;
  const [vendor, manifest] = [posix.join(project.dir, 'vendor'), posix.join(project.dir, 'composer.json')];
  if (!tree.has(manifest) || tree.hasFolder(vendor)) return;
  const [installed, copy] = [path.join(userRoot, vendor), path.join(root, vendor)];
  workspace.keep(vendor);
  if (!fs.existsSync(copy)) {
    dumped.delete(copy);
    if (fs.existsSync(installed)) {
      fs.cpSync(fs.realpathSync(installed), copy, {
        recursive: true,
        verbatimSymlinks: true,
        mode: fs.constants.COPYFILE_FICLONE,
      });
    } else if (await needsPackages(tree, manifest)) throw runnerMissing(project, INSTALL);
  }

  const earlier = dumped.get(copy);
  const { autoload, 'autoload-dev': forTests } = await readData(tree, manifest);
  const mapsClasses = JSON.stringify([autoload, forTests]).includes('"classmap"');
  const hasSameManifest = earlier !== undefined && earlier.entry(manifest)?.oid === tree.entry(manifest)?.oid;
  if (earlier === tree || (hasSameManifest && !mapsClasses)) return;
  const command = ['composer', 'dump-autoload', '--dev', '--no-scripts', '--no-plugins', '--no-interaction'];
  const { code, missing, output } = await run(command, {
    sandbox: workspace.sandbox,
    cwd: path.join(root, project.dir),
    env,
    timeoutSeconds: timeouts.install,
  });
  if (missing && !fs.existsSync(copy)) throw runnerMissing(project, INSTALL);
  if (!missing && code !== 0)
    throw new TddError('Composer could not write the autoloader.', `Mend ${manifest} in that commit.`, output);
  dumped.set(copy, tree);
}

/** PHPUnit itself may be on PATH. Names without a slash are PHP and its extensions. */
async function needsPackages(tree: Tree, manifest: string): Promise<boolean> {
  const data = await readData(tree, manifest);
  const names = [...stringsIn(data.require).keys(), ...stringsIn(data['require-dev']).keys()];
  return names.some((name) => name.includes('/') && name !== 'phpunit/phpunit');
}
