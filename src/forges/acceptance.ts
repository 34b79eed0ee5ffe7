import { loadPolicy } from '../config/load.ts';
import type { Repository } from '../git/repository.ts';
import { resolveBase } from '../history/range.ts';
import type { CiEvent } from './types.ts';

export const NOT_THE_AUTHOR = 'The author cannot, unless the policy on the base sets "authorMayAccept".';

/** Whether the event accepts a `review`. Whoever is or may be the author needs the base's policy to allow it. */
export async function isAccepted(
  repository: Repository,
  { acceptedBy }: CiEvent,
  { base, config }: { base?: string | null; config?: string },
): Promise<boolean> {
  if (acceptedBy === undefined) return false;
  if (acceptedBy === 'other') return true;
  const tree = await repository.treeOf(await resolveBase(repository, base ?? undefined));
  return (await loadPolicy(repository, tree, config, true)).policy.authorMayAccept;
}
