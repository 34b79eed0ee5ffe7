import type { Trace } from '../result-types.ts';
import type { Project } from '../types.ts';
import type { Asked } from './project/scripts.ts';

export type Framework = 'pytest' | 'unittest' | 'django';

export interface PythonProject extends Project {
  readonly runner: Framework;
  readonly settings: {
    /** pytest's own arguments. For unittest and Django, Python's: `manage.py test`, or `-m unittest discover`. */
    readonly args: readonly string[];
    /** The interpreter that the policy's command names by its path, from the project's folder. */
    readonly python?: string;
    /** The variables that the project's own command sets. */
    readonly env?: Readonly<Record<string, string>>;
    readonly asked?: Asked;
  };
}

/** An exception, as host/events.py describes it. */
export interface Thrown {
  /** Its class, then those that it inherits from. */
  readonly classes: readonly string[];
  readonly text: string;
  readonly file: string | null;
  readonly line: number | null;
}

/** Lines count from 1, and columns in bytes from 0. */
export type Region = readonly [line: number, column: number, endLine: number, endColumn: number, ran: boolean];

/** What the host writes. A `scope` is the file or the folder whose tests did not load. */
export type Event =
  | { event: 'configured' }
  | { event: 'begin' }
  | { event: 'exit'; code: number; milliseconds: number }
  | { event: 'file'; file: string | null }
  | { event: 'broken'; scope: string; error: Thrown }
  | { event: 'skipped'; scope: string; reason: string }
  | { event: 'internal'; error: Thrown }
  | { event: 'collected'; id: string; name: string[]; file: string | null }
  | { event: 'selected'; ids: string[] }
  | { event: 'started'; id: string }
  | { event: 'thrown'; id: string; error: Thrown }
  | { event: 'report'; id: string; when: 'setup' | 'call' | 'teardown'; outcome: string; text: string }
  | { event: 'end'; trace: Trace; coverage: Record<string, Region[]> };

/** One start of the runner. */
export interface Visit {
  /** Its exit code, or the negated number of the signal that ended it. */
  readonly code: number;
  readonly events: readonly Event[];
  readonly output: string;
}

export function eventsOf<Name extends Event['event']>(visit: Visit, name: Name): Extract<Event, { event: Name }>[] {
  return visit.events.filter((one): one is Extract<Event, { event: Name }> => one.event === name);
}

/** The part of a visit that belongs to each file that it forked for, in order. */
export function splitByFile(visit: Visit): Visit[] {
  const starts = visit.events.flatMap(({ event }, at) => (event === 'begin' ? at : []));
  const shared = visit.events.slice(0, starts[0]);
  return starts.map((start, index) => {
    const rest = visit.events.slice(start, starts[index + 1]);
    const exit = rest.find((one) => one.event === 'exit');
    // After the last file come the events of the process that forked it.
    const own = exit ? rest.slice(0, rest.indexOf(exit) + 1) : rest;
    return { ...visit, code: exit?.code ?? visit.code, events: [...shared, ...own] };
  });
}
