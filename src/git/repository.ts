import { TddError } from '../system/errors.ts';
import { git, type GitOptions, type GitResult, tryGit } from './git.ts';
import { Objects } from './objects.ts';
import { Tree } from './tree.ts';

/** The user's repository. Every path in it is absolute, and comes from git. Close it when done. */
export class Repository {
  /** The top of this working tree. */
  readonly root: string;
  /** This worktree's own git folder. */
  readonly gitDir: string;
  /** The git folder that all worktrees share. */
  readonly commonDir: string;
  readonly shallow: boolean;
  readonly objectFormat: string;
  readonly objects: Objects;
  /** Full ids that are known to name commits. */
  private readonly commits = new Set<string>();

  private constructor([root = '', gitDir = '', commonDir = '', shallow = '', format = '']: string[]) {
    this.root = root;
    this.gitDir = gitDir;
    this.commonDir = commonDir;
    this.shallow = shallow === 'true';
    this.objectFormat = format;
    this.objects = new Objects(root, format);
  }

  static async open(cwd: string): Promise<Repository> {
    const facts = ['--show-toplevel', '--git-dir', '--git-common-dir', '--is-shallow-repository'];
    const result = await tryGit(cwd, ['rev-parse', '--path-format=absolute', ...facts, '--show-object-format']);
    if (result.code === 0) return new Repository(result.stdout.split('\n'));
    throw new TddError(
      `${cwd} is not in the working tree of a git repository.`,
      'Run tdd inside a clone, or start one with `git init`.',
      result.stderr,
    );
  }

  git(args: readonly string[], options?: GitOptions): Promise<string> {
    return git(this.root, args, options);
  }

  tryGit(args: readonly string[], options?: GitOptions): Promise<GitResult> {
    return tryGit(this.root, args, options);
  }

  /** The id of the commit that `ref` names, if any. */
  async findCommit(ref: string): Promise<string | undefined> {
    if (this.commits.has(ref)) return ref;
    const { code, stdout } = await this.tryGit(['rev-parse', '-q', '--verify', '--end-of-options', `${ref}^{commit}`]);
    if (code !== 0) return undefined;
    this.commits.add(stdout);
    return stdout;
  }

  async resolveCommit(ref: string): Promise<string> {
    const sha = await this.findCommit(ref);
    if (sha !== undefined) return sha;
    if (ref === 'HEAD')
      throw new TddError('This branch has no commits yet.', 'Commit your files: tdd reads only commits.');
    throw new TddError(
      `No commit is named "${ref}" in this repository.`,
      this.shallow
        ? 'This clone is shallow. Run `git fetch --unshallow`, or set `fetch-depth: 0` in CI.'
        : 'Check the name with `git branch --all`, or get the commit with `git fetch`.',
    );
  }

  /** The tree of a commit, given by its full id. Null gives the empty tree. */
  async treeOf(sha: string | null): Promise<Tree> {
    const header = sha === null ? undefined : (await this.objects.read(sha)).toString('latin1', 0, 80);
    return Tree.load(this.objects, header?.match(/^tree (\w+)/)?.[1] ?? null);
  }

  /** The tree of `HEAD`, which is empty before a first commit. */
  async headTree(): Promise<Tree> {
    return this.treeOf((await this.findCommit('HEAD')) ?? null);
  }

  close(): void {
    this.objects.close();
  }
}
