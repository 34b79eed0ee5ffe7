import type { Edits } from '../history/edits.ts';
import { codeOf } from '../ledger/observe.ts';
import type { TestRun } from '../ledger/types.ts';
import { names } from '../replay/selection.ts';
import type { Trace } from '../runners/result-types.ts';
import { isCode, ownName } from '../syntax/declaration-diff.ts';
import { includesInOrder } from '../syntax/kit/tokens.ts';

/**
 * Whether an earlier test fails only because a commit deletes the code that it tested, or hides it.
 * `run` is that test on the commit's source, and `trace` is what it used when it passed.
 */
export function lostItsSubject(run: TestRun, trace: Trace | undefined, { files, source }: Edits): boolean {
  const deletedFiles = files.filter(({ kind, after }) => kind === 'source' && !after).map(({ path }) => path);
  if (run.outcome === 'absent') return deletedFiles.includes(run.file) || source.onlyDeletes;
  // A test that runs a deleted program sees it only as wrong output.
  if (trace?.beyond === 'subprocess' && deletedFiles.length > 0 && source.onlyDeletes) return true;

  // A test that reached its subject, and then crashed or failed a check, still has one.
  const isMissing = run.outcome === 'hidden' || run.failure?.kind === 'missing';
  if (!isMissing && !source.onlyDeletes) return false;
  const deleted = new Set([...source.deleted, ...source.madePrivate].map(ownName));
  if (codeOf(run).some((token) => deleted.has(token))) return true;
  // Where the syntax does not show what it used, the file that no longer loads does.
  const usedDeletedFile =
    trace !== undefined && deletedFiles.some((file) => names(trace, file) || trace.beyond === 'tree');
  return run.failure?.kind === 'missing' && (usedDeletedFile || (!run.case && deleted.size > 0));
}

/** Whether a commit only takes code away, as one does that withdraws a feature. */
export function onlyTakesAway({ source }: Edits): boolean {
  const shrinks = source.diffs.every(({ gone, added }) =>
    added
      .filter(isCode)
      .every((later) => gone.some(({ name, tokens }) => name === later.name && includesInOrder(tokens, later.tokens))),
  );
  return source.behaviour && shrinks && source.unparsed.every(({ after }) => !after);
}
