import path from 'node:path';
import { type LoadedPolicy, loadPolicy } from '../config/load.ts';
import { parsePolicy, POLICY_FILE } from '../config/parse.ts';
import { hiddenLoosening } from '../config/loosening.ts';
import type { Repository } from '../git/repository.ts';
import type { Tree } from '../git/tree.ts';
import { resultCacheIn } from '../replay/cache.ts';
import { projectsOf } from '../replay/projects.ts';
import { isCi } from '../system/ci.ts';
import type { Opening } from '../model/options.ts';

export interface PolicyInForce extends LoadedPolicy {
  /** What a person must accept about these rules. */
  review: string[];
}

/** The policy, with the caller's overrides. A branch's own config can supply a runner, and nothing else. */
export async function rulesFor(
  repository: Repository,
  base: Tree,
  head: Tree,
  options: Opening,
): Promise<PolicyInForce> {
  const loaded = await loadPolicy(repository, base, options.config, options.committedPolicy);
  // Only the base, or a file that the user has not committed, can open paths in the sandbox.
  const { sandbox } = (options.configIsOfBranch ? await loadPolicy(repository, base) : loaded).policy;
  const policy = {
    ...loaded.policy,
    sandbox,
    rules: { ...loaded.policy.rules, ...options.rules },
    strict: options.strict || loaded.policy.strict,
  };
  const own = loaded.source === 'defaults' ? await head.text(POLICY_FILE) : undefined;
  if (own === undefined || (await projectsOf(head, policy)).length > 0) {
    return { ...loaded, policy, review: await hiddenLoosening(loaded, base) };
  }
  const { framework, projects, prepare, env, app } = parsePolicy(own, `${POLICY_FILE} on the branch`);
  return {
    ...loaded,
    policy: { ...policy, framework, projects, prepare, app, env: { pass: [], set: env.set } },
    review: ['The branch supplies its own runner settings.'],
  };
}

/** An agent can write to the repository's cache, so CI uses only one that it is given. */
export function cacheFolder(repository: Repository, { cache, cacheDir }: Opening): string | undefined {
  if (cache === false) return undefined;
  if (cacheDir !== undefined) return path.resolve(cacheDir);
  return isCi() && cache !== true ? undefined : resultCacheIn(repository.commonDir);
}
