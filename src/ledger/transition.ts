import type { Claim } from '../model/report.ts';
import { isLiteral, sameTokens } from '../syntax/kit/tokens.ts';
import type { Edit } from './edited.ts';
import { firstSeen, opening, seenAgain } from './ledger.ts';
import { isFailing, isMarked } from './observe.ts';
import type { Pair } from './pairing.ts';
import type { TestRun, Test, Transition } from './types.ts';

/** What bears on a test's fate, of the commit as a whole. */
export interface Circumstances {
  readonly sha: string;
  readonly claim: Claim | null;
  /** It changes source beyond stubs. */
  readonly changesCode: boolean;
  /** The commit that it reverts. */
  readonly reverts: string | undefined;
  /** Whether it adds a failing test to this file. */
  addsRedTo(file: string): boolean;
  /** Whether it changes this file. */
  changes(file: string): boolean;
}

/** Decides what became of one test. A test that is hidden is left as kept: only the whole commit can excuse that. */
export function transition({ before, after }: Pair, edit: Edit, commit: Circumstances): Transition {
  if (!after) return { event: 'removed', before, after, edited: false };
  if (!before) return arrival(after, edit, commit);

  const test = seenAgain(before, after);
  const becomes = (event: Transition['event'], changes: Partial<Test> = {}): Transition => {
    return { event, before, after: { ...test, ...changes }, edited: edit !== undefined };
  };

  if (after.outcome === 'passed') {
    if (!before.open && before.outcome !== 'failed') return becomes('kept');
    const closedBy = { commit: commit.sha, opening: before.open ?? opening('base', null, before) };
    return becomes('fixed', { open: undefined, closedBy });
  }
  if (!isFailing(after)) return becomes(wasDisabled(before, after, commit) ? 'disabled' : 'kept', { open: undefined });

  const { open, closedBy } = before;
  if (closedBy && closedBy.commit === commit.reverts) return becomes('kept', { open: closedBy.opening });
  if (commit.reverts === undefined && opens(before, after, edit, commit)) {
    return becomes('opened', { open: open?.cause === 'red' ? open : opening('red', commit.sha, after) });
  }
  if (open || after.outcome === 'hidden') return becomes('kept');
  // It passed, or it was skipped and now runs. Only one that a merge brings may have failed unseen.
  return before.lastSeen === 'passed' || before.lastSeen === 'skipped'
    ? becomes('regressed', { open: opening('regression', commit.sha, after) })
    : becomes('kept', { open: opening('base', null, after) });
}

function arrival(after: TestRun, edit: Edit, commit: Circumstances): Transition {
  const test = firstSeen(after, commit.sha);
  const becomes = (event: Transition['event'], open?: Test['open']): Transition => {
    return { event, before: undefined, after: { ...test, open }, edited: true };
  };
  if (!isFailing(after)) return becomes('added');
  if (commit.changes(after.file) || edit !== undefined) return becomes('opened', opening('red', commit.sha, after));
  // Nobody wrote it here: the file as a whole now fails, or tests are made from data or newly collected.
  return after.name.length === 0 || commit.changesCode
    ? becomes('regressed', opening('regression', commit.sha, after))
    : becomes('opened', opening('red', commit.sha, after));
}

/** Whether a failing test fails by this commit's design. */
function opens(before: Test, after: TestRun, edit: Edit, commit: Circumstances): boolean {
  if (before.open) {
    if (commit.changesCode || edit === undefined || edit === 'unseen') return false;
    if (before.open.cause === 'base' && commit.claim !== 'red' && failsAsItDid(before, after)) return false;
    if (edit === 'body' || (edit === 'context' && before.open.cause === 'red')) return true;
    return commit.claim === 'red' && (before.open.cause === 'red' || !commit.addsRedTo(after.file)) && edit !== 'file';
  }
  if (isMarked(before.case) && !isMarked(after.case)) return true;
  if (edit === 'body') return true;
  // An older test that a new red hides has shown no failure of its own.
  if (after.outcome === 'hidden' && commit.addsRedTo(after.file)) return false;
  return edit === 'context' || (edit !== undefined && !commit.changesCode);
}

/** It fails in the same words, or asks for what it did, as after a port to another runner. */
function failsAsItDid(before: TestRun, after: TestRun): boolean {
  if (after.failure?.kind === 'exception' && after.failure.message === before.failure?.message) return true;
  const valuesOf = (test: TestRun): string[] => test.case?.body.filter(isLiteral).sort() ?? [];
  return valuesOf(before).length > 0 && sameTokens(valuesOf(before), valuesOf(after));
}

function wasDisabled(before: Test, after: TestRun, commit: Circumstances): boolean {
  if (before.lastSeen !== undefined) return before.lastSeen !== 'skipped';
  // It has only ever been hidden. It may be skipped on a condition, as its author meant.
  return (
    before.open !== undefined && (commit.changes(after.file) || after.outcome === 'absent') && after.name.length > 0
  );
}
