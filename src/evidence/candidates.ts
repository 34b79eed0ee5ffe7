import type { CommitFacts } from '../trail/facts.ts';
import { redsOf } from '../trail/sides.ts';
import type { Ledger } from '../ledger/types.ts';
import type { Claim } from '../model/report.ts';
import type { Tree } from '../git/tree.ts';
import type { Replay } from '../replay/replay.ts';
import { groupBy, remember } from '../system/collections.ts';
import { shortSha } from '../system/text.ts';
import { countsAny } from './counts.ts';
import { contradiction, type PossibleOutput, possibleOutputOf, withOutput } from './possible-output.ts';
import { runTests } from './runs.ts';
import type { Statement } from './statements.ts';

/** A tree on which quoted output may have been made. */
export interface CandidateTree {
  /** Undefined for the base. */
  readonly commit: CommitFacts | undefined;
  readonly tree: Tree;
  /** The only test files that run on the tree, where a probe made it. */
  readonly files?: readonly string[];
  possible: PossibleOutput;
  /** The runner's own command has been run on it. */
  commandRan?: boolean;
}

/** A quoted statement that is false on every tree that it could be about. The message describes the likeliest tree. */
export interface Mismatch {
  readonly commit: CommitFacts | undefined;
  readonly message: string;
  readonly output: string | undefined;
}

/** How many trees the runner's own command is run on, for one statement that the replay does not bear out. */
const MOST_COMMAND_RUNS = 3;

export class CandidateTrees {
  private readonly replay: Replay;
  private readonly known = new Map<Tree, CandidateTree>();

  constructor(replay: Replay) {
    this.replay = replay;
  }

  ofLedger({ outcomes, files }: Ledger, commit?: CommitFacts): CandidateTree {
    return remember(this.known, outcomes.tree, () => {
      const hidden = [...files.values()].flat().filter(({ outcome }) => outcome === 'hidden');
      return { commit, tree: outcomes.tree, possible: possibleOutputOf([...outcomes.files.values()], hidden.length) };
    });
  }

  /** The commit's own tree. A marked or derived red is seen on another, which comes first. */
  async ofCommit(commit: CommitFacts, phase: Claim | undefined): Promise<CandidateTree[]> {
    const reds = phase === 'red' || !phase ? redsOf(commit).filter(({ tree }) => tree.id !== commit.tree.id) : [];
    const probes: CandidateTree[] = [];
    for (const [tree, tests] of groupBy(reds, (test) => test.tree)) {
      const files = tests.map(({ file }) => file);
      const probed = await this.replay.outcomes(tree, { files });
      const results = [...new Map([...commit.ledger.outcomes.files, ...probed.files]).values()];
      const hidden = tests.filter(({ outcome }) => outcome !== 'failed').length;
      probes.push(
        remember(this.known, tree, () => ({ commit, tree, files, possible: possibleOutputOf(results, hidden) })),
      );
    }
    return [...probes, this.ofLedger(commit.ledger, commit)];
  }

  /**
   * The runner's own command may count or word things differently from the replay, so it is run before a quote is
   * called false.
   */
  async findMismatch(statement: Statement, candidates: readonly CandidateTree[]): Promise<Mismatch | undefined> {
    const agrees = ({ possible }: CandidateTree): boolean => contradiction(statement, possible) === undefined;
    if (candidates.some(agrees)) return undefined;
    const failing =
      statement.kind === 'counts'
        ? countsAny(statement.counts, 'failed')
        : !('passed' in statement && statement.passed);
    const unlikely = ({ possible }: CandidateTree): number => Number((possible.failure !== undefined) !== failing);
    const likeliest = candidates.toSorted((a, b) => unlikely(a) - unlikely(b));
    const [first] = likeliest;
    if (!first) return undefined;
    for (const candidate of likeliest.filter((one) => unlikely(one) === unlikely(first)).slice(0, MOST_COMMAND_RUNS)) {
      await this.runOwnCommand(candidate);
      if (agrees(candidate)) return undefined;
    }
    const place = first.commit ? shortSha(first.commit.sha) : 'the base';
    const quote = statement.line.replaceAll(/\s+/g, ' ').slice(0, 200);
    return {
      commit: first.commit,
      message: `The pull request says "${quote}", but at ${place} ${contradiction(statement, first.possible)}.`,
      output: statement.kind === 'failure' ? first.possible.failure : undefined,
    };
  }

  private async runOwnCommand(candidate: CandidateTree): Promise<void> {
    if (candidate.commandRan) return;
    const runs = await runTests(this.replay, candidate.tree, candidate.files);
    candidate.possible = withOutput(candidate.possible, runs.map(({ output }) => output).join('\n'));
    candidate.commandRan = true;
  }
}
