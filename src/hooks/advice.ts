import { loadPolicy } from '../config/load.ts';
import type { Policy } from '../config/schema.ts';
import { localOpening, type LocalOptions } from '../cycle/local-judge.ts';
import type { Repository } from '../git/repository.ts';

/** If the policy lets a failing commit or push through, the reason why. */
export async function policyExcuse(
  repository: Repository,
  options: LocalOptions,
  toDefault: boolean,
): Promise<string | undefined> {
  const policy = await policyInForce(repository, options);
  if (policy?.hooks === 'advise') return 'the policy sets "hooks" to "advise". CI still audits it.';
  if (policy?.squash && !toDefault) return 'the branch will be squashed, so a later commit can mend this.';
  return undefined;
}

/** Undefined where it is not valid. The hook has then said so already. */
async function policyInForce(repository: Repository, options: LocalOptions): Promise<Policy | undefined> {
  const { base, config, committedPolicy } = await localOpening(repository, options);
  return loadPolicy(repository, await repository.treeOf(base), config, committedPolicy).then(
    ({ policy }) => policy,
    () => undefined,
  );
}
