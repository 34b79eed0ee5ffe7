import { type FileOutcome, holdsFailure, type Outcomes } from '../replay/outcomes.ts';
import { remember } from '../system/collections.ts';
import { isFailing, labelOf, observe } from './observe.ts';
import type { Ledger, Opening, TestRun, Test } from './types.ts';

/** The ledger of a tree from before the range. What fails there is open, and nobody's fault. */
export async function inherit(outcomes: Outcomes): Promise<Ledger> {
  const ledger: Ledger = { outcomes, files: new Map(), lost: [], deleted: [] };
  const failing = [...outcomes.files.values()].filter(holdsFailure).map(({ file }) => file);
  const tests = await Promise.all(failing.map(async (file) => [file, await testsIn(ledger, file)] as const));
  return { ...ledger, files: new Map(tests) };
}

export async function testsIn(ledger: Ledger, file: string): Promise<readonly Test[]> {
  const known = ledger.files.get(file);
  if (known) return known;
  return (await observe(ledger.outcomes, file)).map((run) => ({
    ...firstSeen(run, 'base'),
    open: isFailing(run) ? opening('base', null, run) : undefined,
  }));
}

export function openTests(ledger: Ledger): (Test & { open: Opening })[] {
  return [...ledger.files.values()].flat().filter((test): test is Test & { open: Opening } => test.open !== undefined);
}

/** The tests that a red in the range opened, and that are open still. */
export function openReds(ledger: Ledger): (Test & { open: Opening })[] {
  return openTests(ledger).filter(({ open }) => open.cause === 'red');
}

export function firstSeen(run: TestRun, origin: string): Test {
  return { ...run, id: `${origin} ${run.nth} ${labelOf(run)}`, lastSeen: reported(run) };
}

/** `before`, as it is seen on a later tree. */
export function seenAgain(before: Test, run: TestRun): Test {
  const { id, open, closedBy } = before;
  return { ...run, id, open, closedBy, lastSeen: reported(run) ?? before.lastSeen };
}

export function opening(cause: Opening['cause'], commit: string | null, { tree, file }: TestRun): Opening {
  return { cause, commit, source: tree, sourceChanged: cause === 'regression', fileAtRed: tree.entry(file)?.oid };
}

/** The files in which something may have happened between a ledger and a later tree. */
export function touchedFiles(ledger: Ledger, later: Outcomes): string[] {
  const earlier = ledger.outcomes;
  return [...new Set([...earlier.files.keys(), ...later.files.keys()])].filter((file) => {
    const [a, b] = [earlier.files.get(file), later.files.get(file)];
    if (!a || !b || earlier.tree.entry(file)?.oid !== later.tree.entry(file)?.oid) return true;
    return summary(a) !== summary(b) || holdsFailure(b) || ledger.files.get(file)?.some(({ marked }) => marked);
  });
}

function reported({ outcome }: TestRun): Test['lastSeen'] {
  return outcome === 'hidden' || outcome === 'absent' ? undefined : outcome;
}

const summaries = new WeakMap<object, string>();

function summary({ tests, failure }: FileOutcome): string {
  return `${Boolean(failure)} ${remember(summaries, tests, () => JSON.stringify(tests.map(({ name, status }) => [name, status])))}`;
}
