import type { CommitFacts, Trail } from '../trail/facts.ts';
import { openReds } from '../ledger/ledger.ts';
import { greensOf, redsOf } from '../trail/sides.ts';
import type { Tools } from '../trail/walk.ts';
import { unique } from '../system/collections.ts';
import { shortSha } from '../system/text.ts';
import { resultOf } from './cycles.ts';
import { wordsOf } from './normalise.ts';
import { commitNamed, namedAs, type Quoted, type QuotedCommit } from './resolve.ts';
import type { Statement } from './statements.ts';
import { type Mismatch, type CandidateTree, CandidateTrees } from './candidates.ts';

type QuotedOutput = Quoted['outputs'][number];

/** Each mismatch may cost runs of the suite, and the remedy is the same for all. */
const MOST_MISMATCHES = 3;
const CONVENTIONAL = /^\w+(\([^)]*\))?!?: /;

/** Where a pull request's evidence disagrees with the replay: the first fault of each entry and each output. */
export async function checkEvidence(trail: Trail, quoted: Quoted, tools: Tools): Promise<Mismatch[]> {
  const candidates = new CandidateTrees(tools.replay);
  const firstMismatch = async (
    statements: readonly Statement[],
    asked: CandidateTree[],
  ): Promise<Mismatch | undefined> => {
    for (const statement of statements) {
      const mismatch = await candidates.findMismatch(statement, asked);
      if (mismatch) return mismatch;
    }
    return undefined;
  };

  const checkEntry = async (entry: QuotedCommit): Promise<Mismatch | undefined> => {
    const { commit, phase, result, sealed, fingerprint } = entry;
    const mismatch = (message: string | undefined): Mismatch | undefined =>
      message === undefined ? undefined : { commit, message, output: undefined };
    if (!commit) return mismatch(await unknownCommit(trail, entry, tools));
    if (sealed && fingerprint === undefined) return mismatch(brokenSeal(entry, commit));
    if (sealed && result === resultOf(commit)) return undefined;
    const wrong = sealed ? undefined : (wrongPhase(entry, commit) ?? wrongSubject(entry, commit));
    return (
      mismatch(wrong) ?? firstMismatch(entry.statements, await candidates.ofCommit(commit, sealed ? undefined : phase))
    );
  };

  const checkOutput = async ({ statements, label, red, green }: QuotedOutput): Promise<Mismatch | undefined> => {
    // One block may hold both runs, under the caption of either.
    const { phase, sha } = red && green ? { phase: undefined, sha: undefined } : label;
    const [exact, named] = [commitNamed(trail, sha), namedAs(quoted, phase)];
    const atHead = phase === 'red' ? [] : [trail.head];
    const commits = exact ? [exact] : unique(named.length > 0 ? [...named, ...atHead] : trail.commits);
    const asked = (await Promise.all(commits.map((commit) => candidates.ofCommit(commit, phase)))).flat();
    const start = !exact && (!phase || named.length === 0) ? trail.commits[0]?.ledgerBefore : undefined;
    return firstMismatch(statements, start ? [...asked, candidates.ofLedger(start)] : asked);
  };

  const checks = [
    ...quoted.entries.map((entry) => () => checkEntry(entry)),
    ...quoted.outputs.map((output) => () => checkOutput(output)),
  ];
  const mismatches = new Map<CommitFacts | string, Mismatch>();
  for (const check of checks) {
    const mismatch = mismatches.size < MOST_MISMATCHES ? await check() : undefined;
    const key = mismatch?.commit ?? mismatch?.message;
    if (mismatch && key && !mismatches.has(key)) mismatches.set(key, mismatch);
  }
  return [...mismatches.values()];
}

async function unknownCommit(trail: Trail, { sha, phase }: QuotedCommit, tools: Tools): Promise<string | undefined> {
  // In a stack of pull requests, the red may have been merged already.
  const inherited = trail.commits.some(({ closed }) =>
    closed.some(({ closedBy }) => closedBy?.opening.cause === 'base'),
  );
  if (phase === 'red' && inherited && (await tools.repository.findCommit(sha))) return undefined;
  return `The pull request names the commit ${sha}, which this branch does not hold.`;
}

function brokenSeal({ sealed }: QuotedCommit, { sha }: CommitFacts): string {
  return `The ${sealed?.hasOutput ? 'output' : 'row'} for ${shortSha(sha)} is not what \`tdd evidence\` wrote for that commit.`;
}

function wrongPhase({ phase, result }: QuotedCommit, commit: CommitFacts): string | undefined {
  const called = `The pull request calls ${shortSha(commit.sha)} ${phase}`;
  if (phase === 'red') {
    // A red that is rewritten while it is open opens nothing new.
    if (redsOf(commit).length + openReds(commit.ledger).length === 0) return `${called}, but no test fails there.`;
    const saysPassed =
      /\bpass/i.test(result) &&
      !/(?<!\b0 )(fail|error|skip|pending|todo)|\b(not|of|only)\b|\d ?\/ ?\d|[❌✗✖]/iu.test(result);
    return saysPassed && commit.phase === 'red' ? `${called} and says "${result}", but a test fails there.` : undefined;
  }
  const stillRed = phase === 'green' && greensOf(commit).length === 0 && openReds(commit.ledger).length > 0;
  return stillRed ? `${called}, but it makes no failing test pass.` : undefined;
}

/**
 * People shorten, paraphrase and add remarks. So a quote is false only if it has the form of a commit subject, and most
 * of its words differ from the real one.
 */
function wrongSubject({ subject }: QuotedCommit, commit: CommitFacts): string | undefined {
  if (!CONVENTIONAL.test(subject) || subject.startsWith(commit.subject)) return undefined;
  const [said, real] = [wordsOf(subject.replace(CONVENTIONAL, '').slice(0, 300)), new Set(wordsOf(commit.message))];
  if (said.filter((word) => real.has(word)).length * 2 >= said.length) return undefined;
  return `The pull request says that ${shortSha(commit.sha)} is "${subject}", but it is "${commit.subject}".`;
}
