import { withEach } from '../../system/promises.ts';
import { bullets } from '../../system/text.ts';
import type { Repo, Run } from '../run.ts';
import type { Step } from '../state.ts';

/** Checkouts of the run's other repositories, for a role to read. What it changes in them is dropped. */
export interface OtherRepos {
  readonly folders: readonly string[];
  /** For the prompt. Empty in a run with one repository. */
  readonly description: string;
  readonly env: Record<string, string>;
}

type NamedFolder = [repository: string, folder: string];

/** A step sees the result so far in each repository that it depends on. A role of the whole run sees them all. */
export function withOtherRepos<T>(
  run: Run,
  own: Repo,
  step: Step | undefined,
  use: (others: OtherRepos) => Promise<T>,
): Promise<T> {
  if (run.repos.length === 1) return use({ folders: [], description: '', env: {} });
  const needed = step ? dependenciesOf(run, step).map((one) => run.repoOf(one)) : run.repos;
  const others = run.repos.filter((repo) => repo !== own && needed.includes(repo));
  const withCheckout = async (repo: Repo, work: (place: NamedFolder) => Promise<T>): Promise<T> => {
    const { name, tip } = repo.state;
    const contents = { tree: await repo.repository.treeOf(tip), head: tip, needsDependencies: false };
    return (await repo.checkouts.lend(contents, (folder) => work([name, folder]))).value;
  };
  return withEach(others, withCheckout, (folders) => use(describe(own, new Map(folders))));
}

/** The steps that this one depends on, directly or not, in the order of the plan. */
export function dependenciesOf({ state: { steps } }: Run, step: Step): Step[] {
  const ids = new Set(step.dependsOn);
  // A loop over a Set also visits the items that are added during the loop.
  for (const id of ids) steps.find((one) => one.id === id)?.dependsOn.forEach((other) => ids.add(other));
  return steps.filter(({ id }) => ids.has(id));
}

function describe({ state }: Repo, folders: ReadonlyMap<string, string>): OtherRepos {
  const lines = [...folders].map(([name, folder]) => `${name}: ${folder}, to read only`);
  const apart = 'The tests of each repository run without the others, so never refer to a path outside your checkout.';
  return {
    folders: [...folders.values()],
    description: `${bullets([`${state.name}: your checkout`, ...lines])}\n\n${apart}`,
    env: { TDD_REPO: state.name, TDD_OTHER_REPOS: JSON.stringify(Object.fromEntries(folders)) },
  };
}
