import { cp, readFile, writeFile } from 'node:fs/promises';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { TddError } from '../../system/errors.ts';
import { packageFile, version } from '../../system/package.ts';
import { run, UNCONFINED } from '../../system/process.ts';
import { withScratch } from '../../system/scratch.ts';

/** This very copy of tdd as a tarball. */
export function packTdd(): Promise<Buffer> {
  return withScratch(async (folder) => {
    await copyPackage(folder);
    const options = { sandbox: UNCONFINED, cwd: folder, env: process.env, timeoutSeconds: 120 };
    const { code, output } = await run(['npm', 'pack', '--offline', '--loglevel=error'], options);
    if (code !== 0) throw new TddError('npm could not pack tdd for CI.', 'Check that `npm` is on PATH.', output);
    return readFile(path.join(folder, `tdd-audit-${version}.tgz`));
  });
}

/**
 * Without its scripts: npm would run `prepare`, and an installed copy has nothing to build with. And without its
 * dependencies, which would treble a file that is committed.
 */
async function copyPackage(folder: string): Promise<void> {
  const manifest = JSON.parse(await readFile(packageFile('package.json'), 'utf8')) as { files: string[] };
  const shipped = [...manifest.files, 'LICENSE'].filter((file) => existsSync(packageFile(file)));
  await Promise.all(shipped.map((file) => cp(packageFile(file), path.join(folder, file), { recursive: true })));
  await writeFile(
    path.join(folder, 'package.json'),
    JSON.stringify({ ...manifest, scripts: undefined, bundleDependencies: undefined }, null, 2),
  );
}
