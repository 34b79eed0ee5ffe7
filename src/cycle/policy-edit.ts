import { parsePolicy, POLICY_FILE } from '../config/parse.ts';
import { sameEntry } from '../git/folder.ts';
import { mergeBase } from '../git/history.ts';
import type { Repository } from '../git/repository.ts';
import type { Tree } from '../git/tree.ts';

/**
 * Whether a commit with these files would change the policy of `HEAD`. That edit is uncommitted now, but it will not be
 * at the push, so it must not count for the commit either. It throws where the new policy is not valid.
 */
export async function commitsPolicy(repository: Repository, tree: Tree): Promise<boolean> {
  const head = await repository.headTree();
  if (hasSamePolicy(head, tree)) return false;
  const text = await tree.text(POLICY_FILE);
  if (text !== undefined) parsePolicy(text, POLICY_FILE);
  return true;
}

/** Whether `tree`, on the branch that ends at `head`, holds an edit to the policy that the base does not have yet. */
export async function awaitsMerge(
  repository: Repository,
  base: string | null,
  head: string,
  tree: Tree,
): Promise<boolean> {
  const inForce = await repository.treeOf(base);
  if (base === null || !inForce.has(POLICY_FILE) || hasSamePolicy(inForce, tree)) return false;
  // The difference may be the base's own, made after the branch left it.
  const start = await repository.treeOf((await mergeBase(repository, base, head)) ?? null);
  return !hasSamePolicy(start, tree);
}

function hasSamePolicy(one: Tree, other: Tree): boolean {
  return sameEntry(one.entry(POLICY_FILE), other.entry(POLICY_FILE));
}
