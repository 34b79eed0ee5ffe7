import type { CommitFacts } from '../facts.ts';
import type { Sighting } from './types.ts';

/** The failures that make a commit a red, each on the tree where it was seen. */
export function redsOf(commit: CommitFacts): readonly Sighting[] {
  return commit.acts === 'combined' ? commit.derived : commit.opened;
}

/** The passes that make a commit a green. */
export function greensOf(commit: CommitFacts): readonly Sighting[] {
  if (commit.acts !== 'combined') return commit.closed;
  return commit.moves.flatMap(({ backRun, after }) => (backRun && commit.derived.includes(backRun) && after) || []);
}
