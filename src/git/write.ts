import { remember } from '../system/collections.ts';
import { GIT_MODES } from './folder.ts';
import type { Repository } from './repository.ts';
import type { Tree } from './tree.ts';

/** The second setting is for hooks that git 2.54 and later read from the config. */
const NO_HOOKS = ['-c', 'core.hooksPath=/dev/null', '-c', 'hook.reference-transaction.enabled=false'];
const UNNAMED = 'refs/tdd/unnamed';
const identities = new WeakMap<Repository, Promise<string[]>>();

/** Writes `tree` as a commit on `parent`, and returns its id. No ref, index or file of the user's changes. */
export async function commitTree(
  repository: Repository,
  parent: string,
  tree: Tree,
  subject: string,
  author?: string,
): Promise<string> {
  const [user, committer] = await remember(identities, repository, () =>
    Promise.all(['AUTHOR', 'COMMITTER'].map((who) => identityOf(repository, who))),
  );
  const changes = (await repository.treeOf(parent)).changesTo(tree);
  const stream: (string | Buffer)[] = [
    `commit ${UNNAMED}\nmark :1\nauthor ${author ?? user} now\ncommitter ${committer} now\n`,
    ...data(Buffer.from(`${subject}\n`)),
    `from ${parent}\n`,
    ...changes.flatMap(({ path, after }) => (after ? [] : `D ${quote(path)}\n`)),
  ];
  for (const { path, after } of changes) {
    const bytes = await tree.bytes(path);
    if (after) stream.push(`M ${GIT_MODES[after.mode]} ${bytes ? 'inline' : after.oid} ${quote(path)}\n`);
    if (bytes) stream.push(...data(bytes));
  }
  // A ref that is reset to nothing is never written.
  stream.push(`\nget-mark :1\nreset ${UNNAMED}\nfrom ${'0'.repeat(parent.length)}\n\n`);
  const input = Buffer.concat(stream.map((part) => Buffer.from(part)));
  return repository.git([...NO_HOOKS, 'fast-import', '--quiet', '--date-format=now'], { input });
}

/** Who wrote a commit, in the form that `commitTree` takes. */
export function authorOf(repository: Repository, sha: string): Promise<string> {
  const format = ['--no-commit-header', '--encoding=UTF-8', '--format=%an <%ae>'];
  return repository.git(['rev-list', '--max-count=1', ...format, sha, '--']);
}

/** Whether the user has git sign their commits. `commitTree` never does: a signer may ask for a touch each time. */
export async function signsCommits(repository: Repository): Promise<boolean> {
  return (await repository.tryGit(['config', '--type=bool', 'commit.gpgSign'])).stdout === 'true';
}

/** With `expected`, it fails unless the ref is there. Null expects no such ref. */
export async function setRef(
  repository: Repository,
  ref: string,
  sha: string,
  expected?: string | null,
): Promise<void> {
  const old = expected === undefined ? [] : [expected ?? ''];
  await repository.git([...NO_HOOKS, 'update-ref', '-m', 'tdd', ref, sha, ...old], { locks: true });
}

export async function deleteRefs(repository: Repository, prefix: string): Promise<void> {
  const input = await repository.git(['for-each-ref', '--format=delete %(refname)', prefix]);
  if (input !== '') await repository.git([...NO_HOOKS, 'update-ref', '--stdin'], { input: `${input}\n`, locks: true });
}

async function identityOf(repository: Repository, who: string): Promise<string> {
  const { code, stdout } = await repository.tryGit(['var', `GIT_${who}_IDENT`]);
  return code === 0 ? stdout.slice(0, stdout.lastIndexOf('>') + 1) : 'tdd <tdd@localhost>';
}

function data(bytes: Buffer): (string | Buffer)[] {
  return [`data ${bytes.length}\n`, bytes, '\n'];
}

function quote(path: string): string {
  return `"${path.replaceAll(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
}
