import fs from 'node:fs';
import path from 'node:path';
import type { Judge } from '../audit/judge.ts';
import { uncommittedIn } from '../git/working-tree.ts';
import { isFailing, labelOf } from '../ledger/observe.ts';
import type { Tree } from '../git/tree.ts';
import { functionsIn } from '../history/functions.ts';
import { unique } from '../system/collections.ts';
import { TddError } from '../system/errors.ts';
import { filterAsync } from '../system/promises.ts';
import { accept, describeFailures, propose, requirePass, runTests } from './gates/judging.ts';
import { stepSchema } from '../config/plan.ts';
import { freeName, slug } from '../system/names.ts';
import { Rejection } from './rejection.ts';
import { redMessage } from './messages.ts';
import type { Run } from './run.ts';
import { newStep, type Step } from './state.ts';

/** `--cover`: a step for each source file with functions at or below `paths`. */
export async function coverSteps({ kinds, base: { tree } }: Judge, paths: readonly string[]): Promise<Step[]> {
  const steps: Step[] = [];
  for (const file of filesAt(tree, paths)) {
    if ((await functionsIn(tree, file)).length === 0 || (await kinds.of(tree, file)) !== 'source') continue;
    const id = freeName(slug(path.posix.parse(file).name), (name) => steps.some((step) => step.id === name));
    const context = `Pin down what the functions in ${file} do today. The code must not change.`;
    steps.push(newStep(stepSchema.parse({ id, title: `Cover ${file}`, context, implementationFiles: [file] })));
  }
  if (steps.length > 0) return steps;
  throw new TddError(
    `No committed source file with a function lies at ${paths.join(', ') || 'the root'}.`,
    'Give --cover source code that is committed, in a language that tdd can read.',
  );
}

/** `--tests`: proves that a person's tests fail. Those that are not committed yet become the step's red. */
export async function addGivenTests(run: Run, paths: readonly string[]): Promise<void> {
  const { state, first: repo } = run;
  const { judge, repository } = repo;
  const base = judge.base.tree;
  const read = (file: string): Buffer | undefined => {
    const place = path.join(repository.root, file);
    return fs.statSync(place, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(place) : undefined;
  };
  const tree = base.with((await uncommittedIn(repository, paths)).map((file) => [file, read(file)]));
  const collected = new Set(
    (await judge.replay.listings(tree)).flatMap(({ units }) => units.flatMap(({ files }) => files)),
  );
  const isTestFile = async (file: string): Promise<boolean> =>
    (await judge.kinds.of(tree, file)) === 'test' || collected.has(file);
  const testFiles = await filterAsync(filesAt(tree, paths), isTestFile);
  if (testFiles.length === 0) {
    throw new TddError(
      `The runner finds no test at ${paths.join(', ')}.`,
      'Give --tests a test file, or a folder of them.',
    );
  }

  const failing = (await runTests(repo, tree, testFiles)).filter(isFailing);
  if (failing.length === 0) {
    throw new TddError(
      'These tests pass already, so there is nothing to implement.',
      'Write a test that fails, or use --cover.',
    );
  }
  const broken = failing.filter(({ failure }) => failure?.kind === 'syntax');
  if (broken.length > 0)
    throw new TddError('These tests do not parse.', 'Mend them, then run this again.', describeFailures(broken));

  const name = state.title.replace(/^Implement /, '');
  const context = `A person wrote these tests, and they are the whole contract:\n${failing.map(labelOf).join('\n')}`;
  const planned = stepSchema.parse({ id: slug(name), title: `Make the ${name} tests pass`, context, testFiles });
  const step: Step = { ...newStep(planned), start: repo.state.base, status: 'red', next: 'implementer' };
  state.steps.push(step);
  if (base.equals(tree)) {
    return run.emit('tdd_red_verified', step, { commit: repo.state.base, subject: '', tests: failing.map(labelOf) });
  }
  state.adopted = [...paths];
  await commitRed(run, step, tree);
}

async function commitRed(run: Run, step: Step, tree: Tree): Promise<void> {
  try {
    const red = await propose(run, step, tree, redMessage(step, `specify ${step.id}`));
    if (red.report.verdict !== 'pass') requirePass(red);
    await accept(run, step, red);
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    throw new TddError('These tests are not a true red.', 'Mend them, then run this again.', error.detail);
  }
}

function filesAt(tree: Tree, paths: readonly string[]): string[] {
  return unique(paths.flatMap((one) => (tree.has(one) ? [one] : tree.paths(one))));
}
