import type { CommitFacts, Trail } from '../trail/facts.ts';
import type { Claim } from '../model/report.ts';
import { remember } from '../system/collections.ts';
import { readPullRequest, type ParsedText, type ParsedEntry } from './pull-request.ts';
import { fingerprintOf } from './seal.ts';

/** A pull request's evidence, joined to the commits of the range. */
export interface Quoted extends ParsedText {
  readonly entries: readonly QuotedCommit[];
}

export interface QuotedCommit extends ParsedEntry {
  /** Undefined where the range holds no such commit, even rebased. */
  readonly commit: CommitFacts | undefined;
}

const known = new WeakMap<Trail, Promise<Quoted>>();

/** Both evidence rules ask, and the commits are looked for once. */
export function quotedIn(trail: Trail, text: string): Promise<Quoted> {
  return remember(known, trail, async () => {
    const { entries, outputs } = readPullRequest(text);
    let fingerprints: Promise<string[]> | undefined;
    const rebased = async ({ fingerprint }: ParsedEntry): Promise<CommitFacts | undefined> => {
      if (fingerprint === undefined) return undefined;
      fingerprints ??= Promise.all(trail.commits.map(fingerprintOf));
      return trail.commits[(await fingerprints).indexOf(fingerprint)];
    };
    const resolve = async (entry: ParsedEntry): Promise<QuotedCommit> => ({
      ...entry,
      commit: commitNamed(trail, entry.sha) ?? (await rebased(entry)),
    });
    return { entries: await Promise.all(entries.map(resolve)), outputs };
  });
}

/** A fixup stands for the commit that it was folded into. */
export function commitNamed({ commits }: Trail, name: string | undefined): CommitFacts | undefined {
  const start = name?.toLowerCase();
  return start
    ? commits.find((commit) => [commit, ...commit.fixups].some(({ sha }) => sha.startsWith(start)))
    : undefined;
}

/** The commits that the text names for a phase. An entry with no phase of its own serves any. */
export function namedAs({ entries }: Quoted, wanted: Claim | undefined): CommitFacts[] {
  const fitting = entries.filter(({ phase }) => !wanted || !phase || phase === wanted);
  return fitting.flatMap(({ commit }) => commit ?? []);
}
