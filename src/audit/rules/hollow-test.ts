import { nameOf } from '../../history/functions.ts';
import { type GreenStubRun, stubRunOf } from '../../quality/stub-run/green.ts';
import { count } from '../../system/text.ts';
import type { RawFinding, Rule } from '../rule.ts';
import { agree, capitalised, these } from '../../trail/wording.ts';

export const rule: Rule<GreenStubRun[]> = {
  id: 'hollow-test',
  raised:
    'Every test that a green closed still passes when the functions that it wrote return nothing or junk, or executes no check, or only reads the source as text. A warning where only some do.',
  reason: 'A missing module fails any test, even one that checks nothing. A test must also fail on wrong code.',
  allows:
    'A test that reproduced a crash in real code; a test that something does not happen; a green that changes only data.',
  remedy:
    'Call the real function and check the exact result. Amend the red with that test, and rebase the green on it.',
  outranks: ['untested-code'],

  async probe({ commits }, { replay, notChecked }) {
    const tried = await Promise.all(commits.map((commit) => stubRunOf(replay, commit)));
    const runs = tried.filter((run) => run !== undefined);
    for (const { commit, unchecked } of runs) {
      if (unchecked !== undefined) notChecked({ rule: 'hollow-test', commit: commit.sha, reason: unchecked });
    }
    return runs;
  },

  check: (_, runs) => runs.filter(({ hollow }) => hollow.length > 0).map(findingOf),
};

function findingOf({ commit, functions, hollow, proven }: GreenStubRun): RawFinding {
  const tests = hollow.map(({ test }) => test);
  const [first, ...others] = functions;
  const subject =
    first && others.length === 0 ? nameOf(first) : `the ${count(functions.length, 'function')} of this commit`;
  const value = hollow.every(({ passes }) => passes === 'both') ? 'nothing, or junk' : 'junk';
  const onStubs = `still ${agree(tests, 'passes', 'pass')} when ${subject} ${agree(functions, 'returns', 'return')} ${value}`;
  const idle = hollow.every(({ passes }) => passes === 'unchecked')
    ? `${agree(tests, 'passes', 'pass')} without executing any check`
    : hollow.some(({ passes }) => passes === 'as-text')
      ? `${agree(tests, 'reads', 'read')} the source as text, and never ${agree(tests, 'enters', 'enter')} the changed code`
      : undefined;
  const mendsRegression = commit.closed.some(({ closedBy }) => closedBy?.opening.cause === 'regression');
  return {
    commit,
    tests,
    atMost: !proven || mendsRegression ? 'warning' : undefined,
    message: `${capitalised(these(tests))} ${idle ?? onStubs}.`,
    basis: [...tests, ...hollow.flatMap(({ runs }) => runs), ...commit.derived],
  };
}
