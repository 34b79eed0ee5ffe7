import { loadPolicy } from '../config/load.ts';
import type { Repository } from '../git/repository.ts';
import { resolveBase } from '../history/range.ts';
import type { CiEvent } from './types.ts';

export const NOT_THE_AUTHOR = 'The author cannot, unless the policy on the base sets "authorMayAccept".';

/** Whether the event accepts a `review`. The author can accept only where the base's policy allows it. */
export async function isAccepted(
  repository: Repository,
  { acceptance, head }: CiEvent,
  { base, config }: { base?: string | null; config?: string },
): Promise<boolean> {
  if (acceptance === undefined) return false;
  if (acceptance.by === 'other') return true;

  const sha = await resolveBase(repository, base ?? undefined);
  const isOwn = acceptance.by === 'author' || (await wroteAny(repository, acceptance, `${sha}..${head}`));
  if (!isOwn) return true;
  const { policy } = await loadPolicy(repository, await repository.treeOf(sha), config, true);
  return policy.authorMayAccept;
}

async function wroteAny(repository: Repository, person: { names: readonly string[] }, range: string): Promise<boolean> {
  const plainly = (name: string): string => name.normalize().trim().toLowerCase();
  const output = await repository.git([
    'rev-list',
    '--no-commit-header',
    '--format=%an%n%ae',
    '--no-merges',
    range,
    '--',
  ]);
  const authors = new Set(output.split('\n').map(plainly));
  return person.names.some((name) => authors.has(plainly(name)));
}
