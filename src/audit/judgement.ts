import { redactorFor } from '../replay/redact.ts';
import type { Tree } from '../git/tree.ts';
import type { Revision } from '../history/revision.ts';
import type { RangeOptions } from '../model/options.ts';
import type { NotChecked, Report } from '../model/report.ts';
import { DEFAULT_LEVELS } from '../model/rule-ids.ts';
import { Reruns } from '../probes/reruns.ts';
import { stubRunOf } from '../quality/stub-run/green.ts';
import type { Outcomes } from '../replay/outcomes.ts';
import { unreadableFiles } from '../syntax/index.ts';
import { unique } from '../system/collections.ts';
import { inBackground } from '../system/promises.ts';
import type { CommitFacts, Trail } from '../trail/facts.ts';
import { brokenLater } from '../trail/head-run.ts';
import { setAsideByMerges } from '../trail/merge-run.ts';
import { recordFacts, replayAll, type Tools, type Walk } from '../trail/walk.ts';
import { applyRules, type Judged } from './findings.ts';
import { unreportedFailures } from './invariants/failing-head.ts';
import { behindBlame, behindCredit } from './invariants/repeated.ts';
import { requireAPass, requireEnvironment, requireRunners } from './invariants/tests-ran.ts';

export interface Examined {
  trail: Trail;
  judged: Judged[];
  /** The project's own run of the head. For unfinished work, the tests that were replayed there. */
  atHead: Outcomes;
  notChecked: NotChecked[];
}

interface Given {
  base: Tree;
  options: RangeOptions;
  finished: boolean;
}

/** Replays a walk, applies the rules, and checks the invariants. */
export async function examine(tools: Tools, walk: Walk, given: Given): Promise<Examined> {
  const { repository, policy, replay, kinds } = tools;
  const outcomesOf = await replayAll(tools, walk);
  const reruns = new Reruns(replay);
  const levels = { ...DEFAULT_LEVELS, ...policy.rules };
  const squashes = Boolean(given.options.squash) || levels['combined-commit'] !== 'error';
  const known = { ...given, policy, levels, squashes, scope: walk.scope, flaky: reruns.flaky };

  // The project's own run of the head needs nothing else, so it fills the time in which a worker would be idle.
  const head = walk.revisions.at(-1) as Revision;
  const ownRun = given.finished ? inBackground(replay.outcomes(head.tree, { whole: true })) : undefined;

  // A flaky test changes the facts, so they are recorded again. All but the reruns comes from memory then.
  for (;;) {
    const knownFlaky = reruns.flaky.size;
    const credits: Promise<void>[] = [];
    // These runs need only one commit. They start at once, while a checkout is still set up for it.
    const commits = await recordFacts(tools, walk, outcomesOf, known, (commit) => {
      credits.push(inBackground(reruns.confirmCredit(behindCredit(commit))));
      if (levels['hollow-test'] !== 'off') void inBackground(stubRunOf(replay, commit));
    });
    await requireRunners(replay, commits);
    const setAside = await setAsideByMerges(tools, commits);
    const broken = await brokenLater(tools, commits, setAside);
    const trail: Trail = { ...known, commits, head: commits.at(-1) as CommitFacts, brokenLater: broken, setAside };

    const notChecked = doubtsIn(trail);
    const [judged, atHead] = await Promise.all([
      applyRules(trail, { repository, policy, replay, kinds, notChecked: (one) => notChecked.push(one) }),
      ownRun ?? trail.head.ledger.outcomes,
      ...credits,
    ]);
    if (given.finished) judged.push(...(await unreportedFailures(replay, trail, atHead, judged)));
    notChecked.push(...(await requireEnvironment(replay, trail, judged)));
    await reruns.confirmBlame(behindBlame(trail, judged));
    if (reruns.flaky.size > knownFlaky) continue;

    if (given.finished) await requireAPass(replay, trail, atHead, judged);
    notChecked.sort((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
    return { trail, judged, atHead, notChecked };
  }
}

function doubtsIn({ commits }: Trail): NotChecked[] {
  const unreadIn = ({ tree, edits }: CommitFacts): string[] =>
    unreadableFiles(tree).filter((file) => edits.files.some(({ path }) => path === file));
  const unread = unique(commits.flatMap(unreadIn));
  return [
    ...unread.map((file): NotChecked => ({
      rule: 'no-red',
      reason: `The syntax of ${file} could not be read, so it is judged as text.`,
    })),
    ...commits.flatMap(({ sha, evidence }): NotChecked[] =>
      evidence?.doubt ? [{ rule: 'unverified-change', commit: sha, reason: evidence.doubt }] : [],
    ),
  ];
}

/** A test may print a secret that the policy lends it, and reports end up in CI logs and on pull requests. */
export async function withoutSecrets(report: Report, tools: Tools): Promise<Report> {
  const redact = await redactorFor(tools);
  const clean = <T extends { message: string }>(failure: T): T => ({ ...failure, message: redact(failure.message) });
  return {
    ...report,
    commits: report.commits.map((commit) => ({ ...commit, failures: commit.failures.map(clean) })),
    findings: report.findings.map((finding) => ({ ...finding, output: finding.output && redact(finding.output) })),
    open: report.open.map(clean),
  };
}
