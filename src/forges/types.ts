import type { RangeOptions } from '../model/options.ts';

/** What a CI run is about, as its forge tells it. */
export interface CiEvent {
  readonly head: string;
  /** The branch that the work goes into, where the event names it. */
  readonly branch: string | undefined;
  /** A commit of that branch, which may lag behind its tip. */
  readonly base?: string | undefined;
  /** For a push: the branch that was pushed, and its tip before, unless it is new. */
  readonly push?: { readonly branch: string | undefined; readonly before: string | undefined };
  readonly pullRequest?: RangeOptions['pullRequest'];
  /** The pull request is merged or closed. */
  readonly closed?: boolean;
  /** The commits are those of a merge queue. */
  readonly queued?: boolean;
  /** Who has accepted this very head. It is `unknown` where the forge does not say who the author is. */
  readonly acceptedBy?: 'author' | 'other' | 'unknown' | undefined;
  /** How a maintainer can. */
  readonly howToAccept?: string;
}
