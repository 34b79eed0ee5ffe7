import type { Tree } from '../../git/tree.ts';
import { fullName, isFailing, labelOf } from '../../ledger/observe.ts';
import type { TestRun } from '../../ledger/types.ts';
import { unique } from '../../system/collections.ts';
import { TddError } from '../../system/errors.ts';
import { bullets } from '../../system/text.ts';
import { describeFailures, runTests } from './judging.ts';
import { blameTurn, Rejection, ruleBroken } from '../rejection.ts';
import type { Repo } from '../run.ts';
import type { Step } from '../state.ts';

// Held-out tests are further cases of the contract, in files that the implementer never sees.

export type HeldOut = Step['heldOut'];

/** Quoted text, a row of a table in brackets, and a word with a digit. */
const VALUES = /(?<!\w)(["'`]).*?\1|\[.*\]|-?[\w.]*\d[\w.]*/g;

/** The green passes the tests that the implementer saw, and fails held-out ones. */
export class TooNarrow extends Rejection {
  /** With the runner's output, so never for the implementer. */
  readonly forTester: string;

  constructor(parts: readonly string[], forTester: string) {
    const message = 'too-narrow: the code passes the visible tests, but fails held-out cases of the same contract.';
    const advice = 'You will not be shown those cases. Write the general rule that the contract states.';
    const about = parts.length > 0 ? `The failing cases are about:\n${bullets(parts)}` : '';
    super('gate', message, { rules: ['too-narrow'], detail: [message, about, advice].filter(Boolean).join('\n\n') });
    this.forTester = forTester;
  }
}

/** The held-out files that `tree` does not hold yet. */
export function pendingIn(tree: Tree, heldOut: HeldOut): string[] {
  return Object.keys(heldOut).filter((file) => !tree.has(file));
}

export function withHeldOut(tree: Tree, heldOut: HeldOut): Tree {
  return tree.with(pendingIn(tree, heldOut).map((file) => [file, heldOut[file]]));
}

/** Takes the files that the tester named out of its work. Only a new test file can be held out. */
export async function takeHeldOut(
  { judge }: Repo,
  before: Tree,
  written: Tree,
  named: readonly string[],
): Promise<{ visible: Tree; heldOut: HeldOut }> {
  const heldOut: HeldOut = {};
  for (const file of named.filter((one) => written.has(one) && !before.has(one))) {
    const kind = await judge.kinds.of(written, file).catch(blameTurn);
    if (kind === 'test') heldOut[file] = (await written.text(file)) ?? '';
  }
  return { visible: written.withFrom(before, Object.keys(heldOut)), heldOut };
}

/** Rejects held-out files that no implementation could pass. */
export async function requireRunnable(repo: Repo, red: Tree, heldOut: HeldOut): Promise<void> {
  const files = pendingIn(red, heldOut);
  const tests = await runTests(repo, withHeldOut(red, heldOut), files).catch(blameTurn);
  const broken = tests.filter(({ failure }) => failure?.kind === 'syntax');
  if (broken.length > 0) throw ruleBroken('broken-red', 'a held-out file does not parse.', describeFailures(broken));
  const empty = files.find((file) => !tests.some((test) => test.file === file));
  if (empty === undefined) return;
  const message = `The runner finds no test in the held-out file ${empty}.`;
  const advice = `Name and place it like the other test files. If the runner's config allows no new file, \
put these cases with the visible tests, and hold nothing out.`;
  throw new Rejection('gate', message, { detail: `${message} ${advice}` });
}

/** Runs the step's held-out tests on a green, and throws `TooNarrow` unless they pass. */
export async function requireGeneral(repo: Repo, step: Step, green: Tree): Promise<void> {
  const running = runTests(repo, withHeldOut(green, step.heldOut), pendingIn(green, step.heldOut));
  const tests = await running.catch((error: unknown) => {
    // The output of a run that hung or crashed would show the cases.
    throw error instanceof TddError ? new TooNarrow([], `${error.message}\n${error.output ?? ''}`) : error;
  });
  const failing = tests.filter(isFailing);
  if (failing.length === 0) return;
  throw new TooNarrow(unique(failing.map((test) => partOf(test, step.context))), describeFailures(failing));
}

/** A test's title says which part of the contract it checks. Values in it are hidden, unless the contract gives them. */
function partOf(test: TestRun, contract: string): string {
  const title = fullName(test.case?.name ?? test.name) || labelOf(test);
  const given = new Set(contract.match(VALUES)?.map((value) => value.replace(/\.$/, '')));
  return title.replaceAll('_', ' ').replaceAll(VALUES, (value) => (given.has(value) ? value : '…'));
}
