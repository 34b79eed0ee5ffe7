import { type Branch, listBranches, movesOf } from '../../git/branches.ts';
import { listCommits } from '../../git/history.ts';
import type { Repository } from '../../git/repository.ts';

/** How a branch gains a commit that somebody made just now. A rebase, a merge, a pull and a reset only move it. */
const AUTHORED = /^(commit|cherry-pick|am|push)$/;

/** Commits that somebody has added to a branch. */
export interface Arrival {
  readonly branch: string;
  /** The commit before the first of them. */
  readonly from: string;
  readonly head: string;
}

/** Notices new commits on any local branch. It needs no hook: a branch's reflog says how it moved. */
export class Arrivals {
  private readonly repository: Repository;
  private known: Map<string, Branch>;

  private constructor(repository: Repository, known: Map<string, Branch>) {
    this.repository = repository;
    this.known = known;
  }

  static async from(repository: Repository): Promise<Arrivals> {
    return new Arrivals(repository, await listBranches(repository));
  }

  /** What has come since the last call. */
  async take(): Promise<Arrival[]> {
    const before = this.known;
    this.known = await listBranches(this.repository);
    const moved = [...this.known].filter(([name, { sha }]) => before.get(name)?.sha !== sha);
    return (await Promise.all(moved.map(([name, { sha }]) => this.arrivalOn(name, sha, before)))).flat();
  }

  private async arrivalOn(branch: string, head: string, before: ReadonlyMap<string, Branch>): Promise<Arrival[]> {
    const old = before.get(branch)?.sha;
    const log = await movesOf(this.repository, branch);
    const latest = log.findIndex(({ sha }) => sha === head);
    const moves = log.slice(Math.max(0, latest));
    const last = moves.find(({ sha, action }) => sha === old || !AUTHORED.test(action));
    const seen = [...[...before.values()].map(({ sha }) => sha), ...(last ? [last.sha] : [])];
    const commits = await listCommits(this.repository, ['--first-parent', head, '--not', ...new Set(seen)]);
    const from = commits[0]?.parents[0];
    // With no reflog, only commits that follow straight on from the old tip can be told from replayed ones.
    const isNew = log.length > 0 || old === undefined || from === old;
    const isLinear = commits.every(({ parents }) => parents.length === 1);
    return from !== undefined && isNew && isLinear ? [{ branch, from, head }] : [];
  }
}
