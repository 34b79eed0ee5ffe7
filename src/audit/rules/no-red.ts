import { describeDifference } from '../../model/difference.ts';
import { openReds } from '../../ledger/ledger.ts';
import type { CommitFacts } from '../../trail/facts.ts';
import { agree, these, uncollected } from '../../trail/wording.ts';
import { unsettledUnder } from '../obligations/source.ts';
import type { Rule } from '../rule.ts';
import { listPlaces, placeOfChange, testFor } from '../source-wording.ts';

const EXEMPT = 'If this code is no part of the product, list it under `exempt` in .tdd.config.json.';

export const rule: Rule = {
  id: 'no-red',
  raised:
    'A commit changes source and closes no failing test, and it claims a feature or a fix. Or it claims nothing, and behaviour differs or no test executes the change.',
  reason: 'Nothing shows that any test needs the change.',
  allows:
    'The same program: types, comments, layout, renames, moves and dead code. Code that is out of scope. A change that tests execute and in which the comparison finds no difference, unless it claims a feature or a fix.',
  remedy: `Commit a failing test first, then this change. ${EXEMPT}`,

  check: ({ commits, options }) =>
    unsettledUnder('no-red', commits).map(({ commit, settlement }) => {
      const place = placeOfChange(commit);
      const what =
        commit.phase === 'merge'
          ? `This merge adds a change to ${place.file} that neither parent has`
          : `This commit changes ${place.file}`;
      const passAnyway = commit.moves.filter(({ backRun }) => backRun?.outcome === 'passed');
      const aboutTests = passAnyway.length > 0 ? ' The tests that it brings pass on the earlier source too.' : '';
      return {
        commit,
        ...place,
        tests: passAnyway.flatMap(({ after }) => after ?? []),
        message: `${what}, and no test failed without it.${aboutTests}${skippedHere(commit)}${whatIsKnown(commit)}${uncollected(commit)}`,
        remedy: settlement.withdraws
          ? 'If only the withdrawn feature behaves differently, a maintainer can accept it.'
          : `${options.squash ? remedyForSquash(commit) : remedyFor(commit)} ${EXEMPT}`,
        difference: commit.evidence?.differences[0],
        atMost: settlement.withdraws ? 'review' : undefined,
      };
    }),
};

/** New tests that a condition skips, such as a version of Node, may be the ones that need the change. */
function skippedHere({ moves }: CommitFacts): string {
  const skipped = moves.flatMap(({ before, after }) => (!before && after?.outcome === 'skipped' ? after : []));
  return skipped.length > 0 ? ` It adds ${these(skipped)}, which ${agree(skipped, 'is', 'are')} skipped here.` : '';
}

function whatIsKnown({ evidence }: CommitFacts): string {
  const [difference] = evidence?.differences ?? [];
  if (difference) return ` ${describeDifference(difference, '`')}.`;
  return evidence?.shows === 'not-executed' ? ` No test executes ${listPlaces(evidence.unexecuted)}.` : '';
}

function remedyFor({ phase, edits, ledger, evidence, claim }: CommitFacts): string {
  if (phase === 'merge') return 'Redo the merge without that change, and make it in a cycle of its own.';
  if (edits.source.beyondStubs.length === 0 && openReds(ledger).length > 0) {
    return 'Stubs belong in the red that needs them: amend it, or commit this with `--fixup`.';
  }
  const [difference] = evidence?.differences ?? [];
  const mayKeepBehaviour = claim !== 'green' && evidence?.shows === 'not-executed';
  const test = mayKeepBehaviour
    ? 'Commit a test that executes this code first: a failing one if behaviour changes, a passing one if not.'
    : 'Commit a failing test first, then this change.';
  return `${difference ? testFor(difference) : test} \`tdd rollback\` sets a commit aside for that.`;
}

/** The order of a squashed branch's commits does not matter. */
function remedyForSquash({ evidence }: CommitFacts): string {
  const [difference] = evidence?.differences ?? [];
  return difference
    ? `Add a test that \`${difference.call}\` ${difference.after}.`
    : 'Add a test that fails without this change.';
}
