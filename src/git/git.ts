import { execa } from 'execa';
import { TddError } from '../system/errors.ts';

/** What `git rev-parse --local-env-vars` lists. Hooks inherit these, and they would aim a child at the wrong repository. */
const REPOSITORY_VARIABLE =
  /^GIT_(ALTERNATE_OBJECT_DIRECTORIES|CONFIG|OBJECT_DIRECTORY|DIR|WORK_TREE|IMPLICIT_WORK_TREE|GRAFT_FILE|INDEX_FILE|REPLACE_REF_BASE|PREFIX|INTERNAL_SUPER_PREFIX|SHALLOW_FILE|COMMON_DIR)$/;

export interface GitOptions {
  input?: string | Uint8Array;
  env?: Record<string, string | undefined>;
  /** It takes a lock in the user's repository, so it must outlive a kill of this process group. It gets no terminal. */
  locks?: boolean;
}

export interface GitResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** The environment for git: no inherited repository, no replaced objects, and no lock on the user's index. */
export function gitEnv(): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name));
  return { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: '0', GIT_NO_REPLACE_OBJECTS: '1', LC_ALL: 'C' };
}

/** Runs git, and leaves its exit code to the caller. The final newline of the output is dropped. */
export async function tryGit(cwd: string, args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
  const { exitCode, stdout, stderr, shortMessage } = await execa('git', args, {
    cwd,
    env: { ...gitEnv(), ...options.env },
    extendEnv: false,
    input: options.input ?? '',
    detached: options.locks ?? false,
    maxBuffer: Infinity,
    reject: false,
  });
  if (exitCode !== undefined) return { code: exitCode, stdout, stderr };
  throw new TddError(`git could not be run in ${cwd}.`, 'Install git 2.39 or later, on PATH.', shortMessage);
}

/** Runs git, and throws where it fails. */
export async function git(cwd: string, args: readonly string[], options?: GitOptions): Promise<string> {
  const { code, stdout, stderr } = await tryGit(cwd, args, options);
  if (code === 0) return stdout;
  throw new TddError(`git ${args[0]} failed.`, 'Mend what git reports, then run this again.', stderr || stdout);
}

export async function gitVersion(cwd: string): Promise<string> {
  return /\d+\.\d+(\.\d+)?/.exec(await git(cwd, ['version']))?.[0] ?? '0.0';
}
