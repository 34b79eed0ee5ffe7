import { COMMIT_LIMIT, resolveBase } from '../history/range.ts';
import type { Judge } from '../audit/judge.ts';
import { blocks, type Finding, type Report } from '../model/report.ts';
import type { Repository } from '../git/repository.ts';
import { sameEntry } from '../git/folder.ts';
import { commitsNotIn } from '../git/upstream.ts';
import { keptChanges } from '../git/set-aside.ts';
import { policyBase, withLocalJudge } from './local-judge.ts';
import { renderFinding } from '../report/formats/text.ts';
import { count, shortSha } from '../system/text.ts';
import { type Due, renderDue, renderFailures, whatIsDue } from './due.ts';
import { ownWork } from './own-work.ts';

/** How much of a long branch is judged, where no audit of it is in the cache. */
const LATEST_COMMITS = 20;

/** What `tdd next --format json` prints. */
export interface Next extends Due {
  version: 1;
  head: string | null;
  /** The errors that the audit will hold against the commits. On a long branch, those of the latest. */
  findings: Finding[];
  /** Commits that `tdd rollback` has set aside. */
  kept: string[];
}

/** Where the cycle stands, from the commits alone. `base` is the branch that the work goes into. */
export async function whatIsNext(repository: Repository, base?: string): Promise<Next> {
  const [head = null, kept] = await Promise.all([repository.findCommit('HEAD'), keptChanges(repository)]);
  const report = head === null ? { open: [], commits: [], findings: [] } : await reportAt(repository, head, base);
  return { version: 1, head, ...whatIsDue(report), findings: report.findings.filter(blocks), kept };
}

export function renderNext(next: Next): string {
  const own = next.open.filter(({ cause }) => cause !== 'base');
  const inherited = next.open.filter(({ cause }) => cause === 'base');
  const list = (title: string, tests: Next['open']): string[] =>
    tests.length > 0 ? [[title, ...renderFailures(tests)].join('\n')] : [];
  const kinds = next.mayEdit.map((kind) => (kind === 'exempt' ? 'prose and data' : kind)).join(', ');
  const kept = next.kept.map(
    (sha) => `\n${shortSha(sha)} is set aside: once a red for it is committed, run \`tdd rollback --reapply\`.`,
  );
  return [
    ...next.findings.map((finding) => renderFinding(finding, shortSha(finding.commit))),
    ...list(`${count(inherited.length, 'test')} failed before this work began:`, inherited),
    ...list(`${count(own.length, 'test')} open:`, own),
    `${renderDue(next)}\nYou may edit: ${kinds}.${kept.join('')}`,
  ].join('\n\n');
}

async function reportAt(repository: Repository, head: string, given: string | undefined): Promise<Report> {
  const named = given === undefined ? undefined : await resolveBase(repository, given);
  const [base, from] = await Promise.all([named ?? policyBase(repository), ownWork(repository, named)]);
  return withLocalJudge(repository, { base }, async (judge) => {
    if (from) return latestReport(judge, head, from);
    // With no commits to judge, an empty one shows what is open, and which red opened it.
    const tree = await repository.treeOf(head);
    return (await judge.pending({ tree, parents: [head], message: '', wholeSuite: true })).report;
  });
}

/** The report of the whole branch where that is short or was judged before. Otherwise, that of its latest commits. */
async function latestReport(judge: Judge, head: string, from: readonly string[]): Promise<Report> {
  const { repository, policy } = judge;
  const whole = { head, from, unfinished: true };
  const { size } = await commitsNotIn(repository, head, from);
  const isShort = size <= LATEST_COMMITS;
  if (isShort || (policy.squash && size <= COMMIT_LIMIT)) return judge.report(whole);
  const known = size <= COMMIT_LIMIT && (await judge.knownReport(whole));
  if (known) return known;

  const { from: cut } = await commitsNotIn(repository, head, from, LATEST_COMMITS);
  const latest = await judge.report({ ...whole, from: cut, continues: true, squash: false });
  // A test that fails from before the cut is an older red of this branch only if the branch wrote to its file.
  const [start, now] = await Promise.all([repository.treeOf(from[0] ?? null), repository.treeOf(head)]);
  const mayHideRed = latest.open.some(
    ({ cause, file }) => cause === 'base' && !sameEntry(start.entry(file), now.entry(file)),
  );
  return mayHideRed && from.length > 0 && size <= COMMIT_LIMIT ? judge.report(whole) : latest;
}
