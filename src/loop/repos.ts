import fs from 'node:fs';
import path from 'node:path';
import { loadPolicy } from '../config/load.ts';
import type { PlannedStep } from '../config/plan.ts';
import { areNested, isBranchName, listBranches } from '../git/branches.ts';
import type { Repository } from '../git/repository.ts';
import { withRepository } from '../git/with-repository.ts';
import { unique } from '../system/collections.ts';
import { TddError } from '../system/errors.ts';
import { freeName, slug } from '../system/names.ts';
import type { RepoState, State } from './state.ts';

/** Where a run is started. */
export interface Home {
  /** The root of the repository that holds the current folder, or else that folder. */
  readonly folder: string;
  readonly isRepository: boolean;
}

export interface RepoChoice {
  cwd: string;
  /** The paths given to `--repo`. */
  repo?: readonly string[] | undefined;
  config?: string | undefined;
}

/** A run over several repositories may start in the folder above them. `mayBeOutside` allows that. */
export async function findHome(cwd: string, mayBeOutside: boolean): Promise<Home> {
  try {
    return { folder: await rootOf(cwd), isRepository: true };
  } catch (error) {
    if (!mayBeOutside || !(error instanceof TddError)) throw error;
    return { folder: fs.realpathSync(cwd), isRepository: false };
  }
}

/** The roots of a run's repositories: the current one, then those of `--repo`, or else those of the policy. */
export async function chooseRoots(home: Home, { cwd, repo, config }: RepoChoice): Promise<string[]> {
  const listed = repo?.map((one) => path.resolve(cwd, one)) ?? (await listedInPolicy(home.folder, config));
  const missing = listed.find((folder) => !fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory());
  if (missing !== undefined) {
    throw new TddError(`${missing} is not a folder.`, 'Give --repo or `execution.repos` the path of a clone.');
  }
  return unique([...(home.isRepository ? [home.folder] : []), ...(await Promise.all(listed.map(rootOf)))]);
}

/** Each repository starts from its `HEAD`, and gets a result branch named after `title`, or the one that is `wanted`. */
export async function startRepos(
  home: Home,
  roots: readonly string[],
  title: string,
  wanted: string | undefined,
): Promise<State['repos']> {
  const repos: RepoState[] = [];
  for (const root of roots) {
    const name = freeName(path.basename(root), (one) => repos.some((repo) => repo.name === one));
    await withRepository(root, async (repository) => {
      const base = await repository.findCommit('HEAD');
      if (base === undefined) {
        throw new TddError(`The repository ${name} has no commit.`, 'Commit the project with its test runner first.');
      }
      const branch = await resultBranch(repository, base, title, wanted);
      repos.push({ name, path: path.relative(home.folder, root) || '.', base, branch, tip: base });
    });
  }
  const [first, ...others] = repos;
  if (!first) throw new TddError('The run has no repository.', 'Run tdd inside a clone, or give --repo.');
  return [first, ...others];
}

/** Why the steps do not fit these repositories, if they do not. A step may give its repository by name or by path. */
export function repoProblem(steps: readonly PlannedStep[], repos: readonly RepoState[]): string | undefined {
  const names = repos.map(({ name }) => `"${name}"`).join(', ');
  const unknown = steps.find((step) => step.repo && !findRepo(step, repos));
  if (unknown) return `The step "${unknown.id}" names the repository "${unknown.repo}", and the run has ${names}.`;
  const unnamed = repos.length > 1 ? steps.find((step) => !step.repo) : undefined;
  return unnamed && `The step "${unnamed.id}" needs a \`repo\`: one of ${names}.`;
}

/** The step with its repository by name. With a single repository it names none. */
export function withRepoName(step: PlannedStep, repos: readonly RepoState[]): PlannedStep {
  return { ...step, repo: repos.length > 1 ? findRepo(step, repos)?.name : undefined };
}

function findRepo({ repo = '' }: PlannedStep, repos: readonly RepoState[]): RepoState | undefined {
  const byName = (name: string): RepoState | undefined => repos.find((one) => one.name === name);
  return byName(repo) ?? repos.find((one) => path.relative(one.path, repo) === '') ?? byName(path.basename(repo));
}

function rootOf(folder: string): Promise<string> {
  return withRepository(folder, (repository) => Promise.resolve(repository.root));
}

function listedInPolicy(root: string, config: string | undefined): Promise<string[]> {
  return withRepository(root, async (repository) => {
    const tree = await repository.headTree();
    const { policy } = await loadPolicy(repository, tree, config);
    return policy.execution.repos.map((one) => path.resolve(root, one));
  });
}

/** A branch that holds any work is never taken over. */
async function resultBranch(
  repository: Repository,
  base: string,
  title: string,
  wanted: string | undefined,
): Promise<string> {
  const branches = await listBranches(repository);
  const isTaken = (name: string): boolean => {
    const branch = branches.get(name);
    return branch !== undefined && (branch.sha !== base || branch.worktree !== undefined);
  };
  const name = wanted ?? freeName(`tdd/${slug(title)}`, isTaken);
  const refuse = (why: string): TddError =>
    new TddError(
      `The result cannot go to a branch named ${name} in ${path.basename(repository.root)}: ${why}.`,
      'Choose a new name with --branch.',
    );

  const clash = [...branches.keys()].find((other) => areNested(name, other));
  if (clash !== undefined) throw refuse(`there is a branch ${clash}`);
  if (isTaken(name)) throw refuse('it exists already');
  if (!(await isBranchName(repository, name))) throw refuse('git does not allow that name');
  return name;
}
