import type { Tree } from '../git/tree.ts';
import { waiversOf } from '../history/claims.ts';
import { splitTrailer } from '../history/split-trailer.ts';
import { isWip } from '../history/wip.ts';
import type { CommitFacts } from '../trail/facts.ts';
import type { Pair } from './pairs.ts';

/** A commit of the new branch. */
export interface NewCommit {
  readonly tree: Tree;
  readonly message: string;
  /** The commit that it comes from, whose author it keeps. */
  readonly origin: string;
}

/** The commits of a mixed commit's pairs. The last green keeps its message, and each commit keeps its waivers. */
export function commitsOfPairs(commit: CommitFacts, pairs: readonly Pair[]): NewCommit[] {
  const waivers = [...waiversOf(commit.message)].map(([rule, reason]) => `Tdd-Waive: ${rule} ${reason}`);
  const newCommit = (tree: Tree, subject: string): NewCommit => ({
    tree,
    message: `${subject}\n\n${[...waivers, splitTrailer(commit.sha)].join('\n')}`,
    origin: commit.sha,
  });
  return pairs.flatMap((pair, index) => {
    const about = topicOf(commit, pair);
    const isWhole = pairs.length === 1 && describesChange(commit);
    const subject = isWhole ? commit.subject : `Make ${about} pass`;
    const green =
      index === pairs.length - 1 ? withMessageOf(commit, pair.green, subject) : newCommit(pair.green, subject);
    return [newCommit(pair.red, `test: add failing spec for ${about}`), green];
  });
}

/** A commit that holds all of `commit`'s message, under `subject`. */
export function withMessageOf(commit: CommitFacts, tree: Tree, subject: string): NewCommit {
  const text = subject === commit.subject ? commit.message : `${subject}\n\n${commit.message}`;
  // Git reads trailers from the last paragraph only, so ours joins any that are there.
  const endsInTrailers = /\n\n(?:[\w-]+: .*\n?)+$/.test(text);
  return { tree, message: `${text}${endsInTrailers ? '\n' : '\n\n'}${splitTrailer(commit.sha)}`, origin: commit.sha };
}

/** Whether a mixed commit's subject is true of its green. */
function describesChange({ subject, claim }: CommitFacts): boolean {
  return claim !== 'red' && claim !== 'refactor' && !isWip(subject) && !subject.endsWith(', squashed');
}

/** The title of a pair's only test, or else its files. */
function topicOf({ derived }: CommitFacts, { proving }: Pair): string {
  const tests = derived.filter(({ file }) => proving.includes(file));
  const title = tests.length === 1 ? tests[0]?.name.at(-1)?.replaceAll(/\s+/g, ' ').trim() : undefined;
  if (title && title.length <= 60) return `"${title}"`;
  return proving.length > 1 ? `${proving[0]} and ${proving.length - 1} more` : `${proving[0]}`;
}
