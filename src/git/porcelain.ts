import { gitEnv, type GitResult } from './git.ts';
import type { Repository } from './repository.ts';

/**
 * Runs a command such as `git commit` as the user would: with their hooks, signer and settings.
 * A call can cost 50 ms, so keep it off the paths of the hooks and the audit.
 */
export async function porcelain(repository: Repository, args: readonly string[], input?: string): Promise<GitResult> {
  const { simpleGit } = await import('simple-git');
  const env = gitEnv();
  let result: GitResult = { code: 0, stdout: '', stderr: '' };
  const git = simpleGit(repository.root, {
    // simple-git refuses some settings, to protect servers from untrusted callers. These are the user's own.
    allowEnvironment: Object.keys(env),
    allowConfig: ['*'],
    unsafe: { allowUnsafeConfigEnvCount: true, allowAbbreviatedOptions: true },
    input: () => input,
    // By default, a hook that fails in silence counts as a success.
    errors(_, { exitCode, stdOut, stdErr }) {
      result = { code: exitCode, stdout: Buffer.concat(stdOut).toString(), stderr: Buffer.concat(stdErr).toString() };
      return undefined;
    },
  });
  await git.env(env).raw([...args]);
  return result;
}
