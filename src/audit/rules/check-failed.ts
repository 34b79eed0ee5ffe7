import type { Tree } from '../../git/tree.ts';
import { describeCommand, type Executed } from '../../replay/commands.ts';
import { TddError } from '../../system/errors.ts';
import type { Command } from '../../system/process.ts';
import type { CommitFacts } from '../../trail/facts.ts';
import { openReds } from '../../ledger/ledger.ts';
import type { Rule, RuleTools } from '../rule.ts';

interface NewFailure {
  commit: CommitFacts;
  command: Command;
  output: string;
}

export const rule: Rule<NewFailure[]> = {
  id: 'check-failed',
  raised: "One of the policy's `checks` newly fails on a green, a combined commit or a refactor.",
  reason: 'A cycle is finished only when the type checker and the linter agree.',
  allows: 'A red that does not type-check yet, and a check that already failed before the cycle.',
  remedy: 'Mend what the check reports, and amend this commit.',

  async probe({ commits, policy }, tools) {
    const due = commits.filter(
      ({ editPhase }) => editPhase === 'green' || editPhase === 'combined' || editPhase === 'refactor',
    );
    const found = due.flatMap((commit) => policy.checks.map((command) => newFailure(tools, commit, command)));
    return (await Promise.all(found)).flat();
  },

  check: (_, failures) =>
    failures.map(({ commit, command, output }) => ({
      commit,
      message: `${describeCommand(command)} fails with this commit, and passed before.`,
      output: output.trim().split('\n').slice(0, 20).join('\n'),
    })),
};

async function newFailure({ replay }: RuleTools, commit: CommitFacts, command: Command): Promise<NewFailure[]> {
  const passes = async (tree: Tree): Promise<boolean> => (await replay.execute(tree, command)).code === 0;
  const result = finished(await replay.execute(commit.tree, command), command);
  if (result.code === 0) return [];

  // A red may leave the check failing until its last green. What counts then is the tree from before the cycle.
  let start = commit;
  while (start.parent && openReds(start.ledgerBefore).length > 0) start = start.parent;
  const endsCycle = openReds(commit.ledger).length === 0;
  const passedBefore = (await passes(commit.edits.before)) || (endsCycle && (await passes(start.edits.before)));
  return passedBefore ? [{ commit, command, output: result.output }] : [];
}

function finished(result: Executed, command: Command): Executed {
  if (!result.missing && !result.timedOut) return result;
  throw new TddError(
    `The check ${describeCommand(command)} ${result.missing ? 'could not be started' : 'timed out'}.`,
    'Install it, or change `checks` or `timeouts.run` in .tdd.config.json.',
    result.output,
  );
}
