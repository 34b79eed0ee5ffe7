import type { Policy } from '../config/schema.ts';
import type { Repository } from '../git/repository.ts';
import type { Tree } from '../git/tree.ts';
import { Replay } from '../replay/replay.ts';
import { Kinds } from '../history/kinds.ts';
import { resolveBase } from '../history/range.ts';
import { splitFrom } from '../history/split-trailer.ts';
import { TddError } from '../system/errors.ts';
import { examine, withoutSecrets } from './judgement.ts';
import type { Opening, Progress } from '../model/options.ts';
import { KnownReports } from './known-reports.ts';
import { type Judgement, type Plan, planRange, type Range, type RangePlan } from './plan.ts';
import { judgePending, type Pending } from './pending.ts';
import type { Report } from '../model/report.ts';
import { cacheFolder, type PolicyInForce, rulesFor } from './setup.ts';
import { mayPassAsOne } from './squash-trial.ts';
import { summarise } from './summary.ts';
import { changedCode, type Tools, treesOf, type Walk } from '../trail/walk.ts';

export type { Judgement, Range };

/**
 * The one judge behind the audit, the hooks and the agent loop. It reads its policy once, and keeps its runners warm
 * from one judgement to the next. What it cannot verify, it throws as a `TddError`. Close it when done.
 */
export class Judge implements Tools {
  readonly repository: Repository;
  readonly policy: Policy;
  readonly replay: Replay;
  readonly kinds: Kinds;
  readonly base: { sha: string | null; tree: Tree };
  private readonly rules: PolicyInForce;
  private readonly known: KnownReports;
  private readonly progress: (change: Partial<Progress>) => void;

  private constructor(
    repository: Repository,
    base: Judge['base'],
    rules: PolicyInForce,
    replay: Replay,
    progress: Judge['progress'],
  ) {
    this.repository = repository;
    this.base = base;
    this.rules = rules;
    this.policy = rules.policy;
    this.replay = replay;
    this.kinds = new Kinds(replay, rules.policy, base.tree);
    this.known = new KnownReports(replay, [rules, base.sha]);
    this.progress = progress;
  }

  static async open(repository: Repository, options: Opening): Promise<Judge> {
    const [sha, head = null] = await Promise.all([
      options.base === null ? null : resolveBase(repository, options.base),
      repository.findCommit(options.head ?? 'HEAD'),
    ]);
    const [tree, headTree] = await Promise.all([repository.treeOf(sha), repository.treeOf(head)]);
    const rules = await rulesFor(repository, tree, headTree, options);
    let progress: Progress = { activity: '', done: 0, total: 0 };
    const report = (change: Partial<Progress>): void => options.onProgress?.((progress = { ...progress, ...change }));
    const replay = await Replay.open(repository, rules.policy, {
      head,
      base: tree,
      full: options.full ?? false,
      cacheDir: cacheFolder(repository, options),
      jobs: options.jobs,
      sandbox: options.sandbox,
      ownWork: options.ownWork,
      note: (activity) => report({ activity }),
    });
    return new Judge(repository, { sha, tree }, rules, replay, report);
  }

  /** Judges the commits from the base to the head, by the whole suite. */
  async audit(asked: Range = {}): Promise<Judgement> {
    const range = this.withDefaults(asked);
    const judgement = await this.judgeRange(await planRange(this, this.base.sha, range), range);
    return { ...judgement, report: await this.withSquashTried(judgement.report, range) };
  }

  /** The report of `audit`. Where these very commits were judged under these very rules, it comes from the cache. */
  async report(asked: Range = {}): Promise<Report> {
    const statsSoFar = this.startStats();
    const range = this.withDefaults(asked);
    const plan = await planRange(this, this.base.sha, range);
    const known = await this.known.find(plan, range);
    const report = await this.withSquashTried(known ?? (await this.judgeRange(plan, range)).report, range);
    const stats = statsSoFar();
    return { ...report, stats: known ? { ...stats, reused: known.stats.ran + known.stats.reused } : stats };
  }

  /** The report of a range that was judged before. It judges nothing anew. */
  async knownReport(asked: Range): Promise<Report | undefined> {
    const range = this.withDefaults(asked);
    return this.known.find(await planRange(this, this.base.sha, range), range);
  }

  /** Judges a commit before it is made, by the tests that it affects. In the report its id is all zeros. */
  async pending(commit: Pending): Promise<Judgement> {
    const statsSoFar = this.startStats();
    const range = { unfinished: true, squash: commit.squash };
    const judgement = await judgePending(this, this.base.sha, commit, (plan) => this.judge(plan, range, null));
    return { ...judgement, report: { ...judgement.report, stats: statsSoFar() } };
  }

  /** Runs one share of the range's test files, for the cache. `index` counts from 1. */
  async fillShard(range: Range, index: number, count: number): Promise<void> {
    const { revisions } = await planRange(this, this.base.sha, this.withDefaults(range));
    this.replay.watch(changedCode(revisions));
    const [head, ...others] = treesOf(revisions);
    if (head) await this.replay.fillShard(head.tree, index, count);
    await Promise.all(others.map(({ tree }) => this.replay.fillShard(tree, index, count)));
  }

  close(): Promise<void> {
    return this.replay.close();
  }

  private withDefaults(range: Range): Range {
    return { ...range, squash: range.squash ?? this.policy.squash };
  }

  private async judgeRange(plan: RangePlan, range: Range): Promise<Judgement> {
    const { report, trail } = await this.judge(plan, range, plan.head);
    const messages = new Map(plan.squashed ? [] : plan.revisions.map(({ sha, message }) => [sha, message]));
    const commits = report.commits.map((one) => ({ ...one, splitFrom: splitFrom(messages.get(one.sha) ?? '') }));
    const judgement = { report: { ...report, commits, squashed: plan.squashed }, trail };
    await this.known.keep(plan, range, judgement);
    return judgement;
  }

  /** Notes in the report of a failing trail that its squash would pass, where that is so. */
  private async withSquashTried(report: Report, range: Range): Promise<Report> {
    if (!range.trySquash || range.squash || this.policy.strict) return report;
    if (!mayPassAsOne(report)) return report;
    try {
      const whole = await this.report({ ...range, squash: true, pullRequest: undefined });
      return whole.verdict === 'pass' ? { ...report, squashWouldPass: true } : report;
    } catch (error) {
      // The trail has its verdict. A squash that cannot be verified is only no way out.
      if (error instanceof TddError) return report;
      throw error;
    }
  }

  /** Returns a function that gives the time and the runs since now. */
  private startStats(): () => Report['stats'] {
    const [started, before] = [performance.now(), { ...this.replay.stats }];
    return () => ({
      seconds: Math.round(performance.now() - started) / 1000,
      ran: this.replay.stats.ran - before.ran,
      reused: this.replay.stats.reused - before.reused,
    });
  }

  private async judge(plan: Plan, range: Range, head: string | null): Promise<Judgement> {
    const statsSoFar = this.startStats();
    const walk: Walk = {
      ...plan,
      onReplayed: (done, total) =>
        this.progress({ activity: done < total ? 'replaying commits' : 'checking the tests', done, total }),
    };
    const given = { base: this.base.tree, options: range, finished: !range.unfinished };
    const examined = await examine(this, walk, given);
    const { trail, notChecked } = examined;

    const { verdict, ...summary } = await summarise(examined, this.rules.review);
    const stats = statsSoFar();
    const about = { version: 1, verdict, base: this.base.sha, head, policy: this.rules.source } as const;
    return {
      report: await withoutSecrets(
        { ...about, ...summary, notChecked, unconfined: this.replay.unconfined, stats },
        this,
      ),
      trail,
    };
  }
}
