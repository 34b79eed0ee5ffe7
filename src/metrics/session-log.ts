import * as z from 'zod/mini';
import type { DatedCommit } from '../git/timeline.ts';
import type { LoopEvent } from '../loop/events.ts';
import type { Count, Occurrence } from './types.ts';

const text = z.optional(z.string());

/** The fields that are read. Older versions of tdd wrote to the same file, and a kill may have cut a line short. */
const eventSchema = z.object({
  event: z.string(),
  at: z.iso.datetime({ offset: true }),
  run: text,
  step: text,
  role: text,
  cause: text,
  base: text,
  head: text,
  commit: text,
  verdict: text,
  approved: z.optional(z.boolean()),
  alone: z.optional(z.boolean()),
  findings: z._default(z.array(z.object({ kind: text, title: text, message: text })), []),
});

export type LoggedEvent = z.output<typeof eventSchema> & Pick<LoopEvent, 'event'>;

export function parseSessionLog(log: string): { events: LoggedEvent[]; unreadLines: number } {
  const lines = log.split('\n').filter((line) => line.trim() !== '');
  const events = lines.flatMap((line) => {
    try {
      return [eventSchema.parse(JSON.parse(line)) as LoggedEvent];
    } catch {
      return [];
    }
  });
  return { events, unreadLines: lines.length - events.length };
}

/** What the coach, the explorer and the gates found. A finding that one run repeats counts once. */
export function loopOccurrences(events: readonly LoggedEvent[]): Occurrence[] {
  const seen = new Set<string>();
  const isNew = (...parts: unknown[]): boolean => {
    const key = JSON.stringify(parts);
    if (seen.has(key)) return false;
    seen.add(key);
    return true;
  };
  const countsOf = ({ event, run, step, role, cause, approved, alone, findings }: LoggedEvent): Count[] => {
    if (event === 'attempt_rejected') return role === 'tester' && cause === 'gate' ? ['invalidReds'] : [];
    if (event === 'exploratory_testing') {
      const issues = findings.filter(({ kind, title }) => kind !== 'OBSERVATION' && isNew(run, title));
      return issues.map(() => 'explorerIssues');
    }
    // A step's only reviewer does the coach's job too.
    if (event !== 'quality_coach_review' && !alone) return [];
    const issues = findings.filter(({ message }) => isNew(run, step, message)).map((): Count => 'coachIssues');
    return ['coachReviews', ...(approved ? [] : (['coachRejections'] as const)), ...issues];
  };
  return events.flatMap((event) => countsOf(event).map((count) => ({ count, at: Date.parse(event.at) })));
}

/** The commits that the loop replayed: each green that passed its gate, and each branch that passed its last audit. */
export function provenCommits(events: readonly LoggedEvent[], commits: readonly DatedCommit[]): Set<string> {
  const parentOf = new Map(commits.map(({ sha, parents }) => [sha, parents[0]]));
  const bases = new Map(events.filter(({ event }) => event === 'run_started').map(({ run, base }) => [run, base]));
  const proven = events.flatMap(({ event, run, commit, head, verdict }) => {
    if (event === 'tdd_green_verified') return commit ?? [];
    if (event !== 'final_audit' || verdict !== 'pass') return [];
    const branch: string[] = [];
    for (let at = head; at !== undefined; at = parentOf.get(at)) {
      if (at === bases.get(run)) return branch;
      branch.push(at);
    }
    return [];
  });
  return new Set(proven);
}
