import path from 'node:path';
import { unique } from '../../system/collections.ts';
import { digest } from '../../system/digest.ts';
import { TddError } from '../../system/errors.ts';
import { isWithin } from '../../system/folders.ts';
import { describeProject } from '../failures.ts';
import type { Host, Workspace } from '../types.ts';
import { inputsOf } from './install/inputs.ts';
import { install } from './install/install.ts';
import { homeOf, neighboursOf, planFor, subjectOf } from './install/plan.ts';
import { chosenIndexes } from './install/settings.ts';
import type { Needs, Plan } from './install/types.ts';
import { namedPython, otherPythons, usualPythons } from './interpreters.ts';
import { packagesIn, versionFromGit } from './project/packages.ts';
import { allows, type VersionRule, versionRules } from './project/python-version.ts';
import { NO_QUESTION, type Interpreter, survey } from './survey.ts';
import type { PythonProject } from './types.ts';

/** The Python that runs a tree's tests. */
export interface Environment {
  readonly interpreter: Interpreter;
  /** The copy of the repository that its editable and local packages were installed from. */
  readonly source: string;
  /** The files of the tree that decide what it holds. */
  readonly inputs: readonly string[];
  /** See `neighboursOf`. */
  readonly neighbours: readonly string[];
}

const FRAMEWORKS: Readonly<Record<string, string>> = { pytest: 'pytest', django: 'django' };
/** A new environment may come with these, whatever the lockfile says. */
const SEEDS = ['pip', 'setuptools', 'wheel'];

/** Every interpreter that a tree might be run with, and what each has installed. */
export async function fingerprint(project: PythonProject, host: Host): Promise<string> {
  const usual = await usualPythons(project, host);
  const found = await Promise.all(usual.map((python) => survey(python, NO_QUESTION, project.dir, host)));
  const contents = found.map((one) => [one?.python, one?.version, one?.packages]);
  const version = await versionFromGit(await packagesIn(host.head, [project.dir]), host);
  return digest(contents, otherPythons(host), chosenIndexes(), version);
}

/** The user's own environment where it is what the tree asks for, or else one in the store. `names`: its own packages. */
export async function environmentFor(
  project: PythonProject,
  names: readonly string[],
  workspace: Workspace,
): Promise<Environment> {
  const { tree, userRoot } = workspace;
  const { dir } = await homeOf(tree, project.dir);
  const rules = await versionRules(tree, dir);
  const usual = await usualPythons(project, workspace);
  const started = await Promise.all(usual.map((python) => survey(python, NO_QUESTION, project.dir, workspace)));
  const available = started.filter((one) => one !== undefined);
  const suitable = available.filter(({ release }) => meetsAll(rules, release));
  if (suitable.length === 0) suitable.push(...(await otherPython(rules, project, workspace)));

  const environmentOf = async (interpreter: Interpreter, source: string, plan: Plan): Promise<Environment> => ({
    interpreter,
    source,
    inputs: inputsOf(plan, tree),
    neighbours: await neighboursOf(project, plan, interpreter.release, workspace),
  });

  for (const candidate of suitable) {
    const plan = await planFor(await subjectOf(project, tree, candidate.release));
    const interpreter = await reusable(candidate, plan, project, names, workspace);
    if (interpreter) return environmentOf(interpreter, userRoot, plan);
  }

  const [found] = suitable;
  const base = found ?? available[0];
  if (!base) throw pythonMissing(project, rules);
  const subject = await subjectOf(project, tree, base.release);
  const plan = await planFor(subject);
  // Conda brings a Python of its own.
  if (!found && plan.tool?.name !== 'Conda') throw pythonMissing(project, rules);
  const neighbours = await neighboursOf(project, plan, base.release, workspace);
  const { python, source } = await install(
    { project, subject, plan, base, neighbours, framework: FRAMEWORKS[project.runner] },
    workspace,
  );
  const interpreter = await survey(python, { ...NO_QUESTION, names }, project.dir, workspace);
  if (interpreter) return environmentOf(interpreter, source, plan);
  throw new TddError(
    `The Python that was installed for ${describeProject(project)} does not start, or is older than 3.8.`,
    `Check the version that the project asks for. If that is right, delete ${path.resolve(python, '../../..')} and run this again.`,
  );
}

/** The interpreter, if it holds what the plan would install. */
async function reusable(
  candidate: Interpreter,
  plan: Plan,
  project: PythonProject,
  names: readonly string[],
  host: Host,
): Promise<Interpreter | undefined> {
  // Where nothing can be compared, only an interpreter that the policy names is taken on trust.
  const isNamed = namedPython(project, host) !== undefined;
  const needs: Needs | undefined = plan.needs ?? (isNamed ? { required: [], optional: [] } : undefined);
  const framework = FRAMEWORKS[project.runner];
  if (!needs || (framework !== undefined && !(framework in candidate.packages))) return undefined;
  if (needs.hasOwnIndex && !candidate.isVirtual) return undefined;
  if (!matchesLock(candidate, needs, names)) return undefined;

  const isProjectsOwn = isNamed || isWithin(host.userRoot, candidate.python);
  const optional = needs.optional.filter((line) => !isProjectsOwn || line.startsWith('pytest'));
  const question = {
    requirements: unique([...needs.required, ...optional]),
    // A development tool may be absent, but not at another version.
    constraints: [...(needs.constraints ?? []), ...needs.optional],
    names,
  };
  const answer = await survey(candidate.python, question, project.dir, host);
  return answer?.unmet.length === 0 ? answer : undefined;
}

function matchesLock({ packages }: Interpreter, { locked }: Needs, own: readonly string[]): boolean {
  if (!locked) return true;
  return Object.entries(packages).every(([name, { identity }]) => {
    const identities = locked.get(name);
    return own.includes(name) || (identities ? identities.includes(identity) : SEEDS.includes(name));
  });
}

/** The newest Python outside the usual places that meets the rules, if there is one. */
async function otherPython(rules: readonly VersionRule[], project: PythonProject, host: Host): Promise<Interpreter[]> {
  const mayMeet = (minor: number): boolean => ['0', '99'].some((patch) => meetsAll(rules, `3.${minor}.${patch}`));
  for (const { python } of otherPythons(host).filter(({ minor }) => mayMeet(minor))) {
    const found = await survey(python, NO_QUESTION, project.dir, host);
    if (found && meetsAll(rules, found.release)) return [found];
  }
  return [];
}

function meetsAll(rules: readonly VersionRule[], release: string): boolean {
  return rules.every(({ range }) => allows(range, release));
}

function pythonMissing(project: PythonProject, rules: readonly VersionRule[]): TddError {
  const wanted = rules.map(({ file, range }) => `${range} (${file})`).join(' and ');
  return new TddError(
    `${describeProject(project)} needs Python ${wanted || '3.8 or later'}, and none was found.`,
    'Install that Python, as with `uv python install` or `pyenv install`, or put it on PATH. tdd runs Python 3.8 and later.',
  );
}
