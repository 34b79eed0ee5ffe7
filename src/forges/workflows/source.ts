import { readFile } from 'node:fs/promises';
import { objectIn } from '../../system/json.ts';
import { packageFile, version } from '../../system/package.ts';
import { shellLine } from '../../system/text.ts';

const NPM_REGISTRY = 'https://registry.npmjs.org';

/** Where CI gets the very copy of tdd that is running now. */
export type InstallSource =
  | { readonly kind: 'registry'; readonly registry: string }
  /** A git URL with its commit, or the address of a tarball. */
  | { readonly kind: 'url'; readonly url: string }
  /** This copy came from a folder or a local tarball, so it is packed and committed. */
  | { readonly kind: 'committed' };

/** npm notes it for a project's dependency. For a global one, the package's own build has noted it. */
export async function findSource(): Promise<InstallSource> {
  const [lockfile, origin] = await Promise.all([readJson('../.package-lock.json'), readJson('dist/origin.json')]);
  const locked = objectIn(objectIn(lockfile['packages'])['node_modules/tdd-audit']);
  return sourceAt(String(locked['resolved'] ?? origin['resolved'] ?? ''));
}

/** `resolved` is an address as npm writes it in a lockfile. */
export function sourceAt(resolved: string): InstallSource {
  const url = resolved.replace(/(https?:\/\/)[^/@]*@/, '$1');
  if (!/^(git[+:]|https?:)/.test(url)) return { kind: 'committed' };
  const [registry = '', file] = url.split('/tdd-audit/-/');
  return file === `tdd-audit-${version}.tgz` ? { kind: 'registry', registry } : { kind: 'url', url };
}

/** Shell lines that install tdd in `$TDD_HOME`, outside the checkout. `$BASE` is the base branch. */
export function installLines(source: InstallSource, tarball: string): string[] {
  const install = (...args: string[]): string =>
    `(cd "$TDD_HOME" && echo '{}' > package.json && npm install --no-audit --no-fund ${shellLine(args)})`;
  switch (source.kind) {
    case 'registry': {
      const registry = source.registry === NPM_REGISTRY ? [] : ['--registry', source.registry];
      return [install('--ignore-scripts', ...registry, `tdd-audit@${version}`)];
    }
    case 'url':
      // A clone is built by its `prepare` script.
      return [source.url.startsWith('git') ? install(source.url) : install('--ignore-scripts', source.url)];
    case 'committed':
      return [
        '# From the base, so that a branch cannot change its own judge.',
        `if ! git show "refs/remotes/origin/$BASE:${tarball}" > "$TDD_HOME/tdd-audit.tgz"; then`,
        `  echo "$BASE lacks ${tarball}. Run tdd init, and commit that file to $BASE."`,
        '  exit 2',
        'fi',
        install('--ignore-scripts', './tdd-audit.tgz'),
      ];
  }
}

async function readJson(file: string): Promise<Record<string, unknown>> {
  return objectIn(await readFile(packageFile(file), 'utf8').then(JSON.parse, () => undefined));
}
