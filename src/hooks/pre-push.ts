import kleur from 'kleur';
import type { Judge } from '../audit/judge.ts';
import { withLocalJudge } from '../cycle/local-judge.ts';
import { awaitsMerge } from '../cycle/policy-edit.ts';
import { type Commit, listCommits } from '../git/history.ts';
import type { Repository } from '../git/repository.ts';
import { isFixup } from '../history/fixups.ts';
import { isWip } from '../history/wip.ts';
import { blocks, type Report } from '../model/report.ts';
import { renderFindings, renderNotes, renderTrail } from '../report/formats/text.ts';
import { POLICY_NOT_YET } from '../report/overview.ts';
import { unique } from '../system/collections.ts';
import { oneLine } from '../system/terminal.ts';
import { count, shortSha } from '../system/text.ts';
import { policyExcuse } from './advice.ts';
import { cannotVerify, letThrough, stopped } from './output.ts';
import { type Push, pushesOf } from './push-range.ts';

const HOW_TO_GO_ON =
  'Mend each error as its → line says, then push again. To push unchecked, put TDD=0 before the command.';

/** Audits the new commits of every pushed ref. */
export async function prePush(repository: Repository, remote: string, input: string): Promise<number> {
  try {
    const codes = [0];
    for (const push of await pushesOf(repository, remote, input)) codes.push(await checkPush(repository, push));
    return Math.max(...codes);
  } catch (error) {
    console.error(cannotVerify(error, 'push'));
    return 2;
  }
}

async function checkPush(repository: Repository, push: Push): Promise<number> {
  const { base, head, toDefault } = push;
  const name = oneLine(push.name);
  const findExcuse = (): Promise<string | undefined> => policyExcuse(repository, { base }, toDefault);
  const refuse = async (why: string): Promise<number> => {
    const excuse = await findExcuse();
    console.error(excuse ? letThrough('push', excuse) : stopped('push', why));
    return excuse ? 0 : 1;
  };

  const commits = await listCommits(repository, [head, '--not', ...push.from]);
  const wips = commits.filter(({ subject }) => isWip(subject));
  if (toDefault && wips.length > 0) {
    for (const { sha, subject } of wips) {
      console.error(`${kleur.red('✗')} ${shortSha(sha)} is work in progress: ${oneLine(subject)}`);
    }
    return refuse(
      `${name} takes no work in progress.\n  Finish it with \`git rebase -i\` or \`tdd split\`, or push to a side branch.`,
    );
  }
  const last = lastFinished(commits);
  if (!last) {
    console.error(`tdd: ${name} brings only work in progress, so nothing was checked.`);
    return 0;
  }

  try {
    const report = await withLocalJudge(repository, { base, head }, (judge) =>
      auditPush(judge, { ...push, head: last.sha }),
    );
    if (!report.findings.some(blocks)) {
      console.error(renderPassed(name, report, wips.length));
      return 0;
    }
    const editsPolicy =
      report.policy === 'base' && (await awaitsMerge(repository, base, head, await repository.treeOf(head)));
    const notes = unique([...renderNotes(report), ...(editsPolicy ? [POLICY_NOT_YET] : [])]);
    console.error(`${[renderTrail(report), ...renderFindings(report), ...notes].join('\n\n')}\n`);
    return await refuse(`the trail of ${name} fails the audit.\n  ${HOW_TO_GO_ON}`);
  } catch (error) {
    const excuse = wips.length > 0 ? 'it holds work in progress.' : await findExcuse();
    console.error(cannotVerify(error, 'push', excuse));
    return excuse ? 0 : 2;
  }
}

/** The last of `commits`, or the one below the work in progress that they end with. */
function lastFinished(commits: readonly Commit[]): Commit | undefined {
  const bySha = new Map(commits.map((commit) => [commit.sha, commit]));
  let commit = commits.at(-1);
  while (commit && isWip(commit.subject)) commit = bySha.get(commit.parents[0] ?? '');
  return commit;
}

/** On a side branch a red may be open, a fixup may await its target, and a `wip` commit is not judged. */
async function auditPush(judge: Judge, { head, from, base, toDefault }: Push): Promise<Report> {
  if (toDefault) return judge.report({ head, from, trySquash: true });
  if (judge.policy.squash) return judge.report({ head, from: base === null ? from : [base] });

  const range = { head, from, continues: true };
  const soFar = await judge.report({ ...range, unfinished: true });
  const isFinished =
    soFar.open.every(({ cause }) => cause === 'base') && !soFar.commits.some(({ subject }) => isWip(subject));
  const report = isFinished && soFar.verdict !== 'fail' ? await judge.report(range) : soFar;
  const unjudged = report.commits.filter(({ subject }) => isFixup(subject) || isWip(subject)).map(({ sha }) => sha);
  return { ...report, findings: report.findings.filter(({ commit }) => !unjudged.includes(commit)) };
}

function renderPassed(name: string, report: Report, wips: number): string {
  const open = report.open.filter(({ cause }) => cause !== 'base').length;
  const audited = report.squashed
    ? `${count(report.squashed.length, 'commit')} audited as one`
    : `${count(report.commits.length, 'new commit')} audited`;
  const lines = [
    `${kleur.green('✓')} tdd: ${name}, ${audited}`,
    ...(open > 0 ? [`  With ${count(open, 'test')} open, the audit in CI fails until a green follows.`] : []),
    ...(wips > 0 ? [`  It holds ${count(wips, 'commit')} of work in progress, which CI judges like any other.`] : []),
    ...report.review.map((reason) => `  In CI a person must accept this: ${oneLine(reason)}`),
  ];
  return [...renderFindings(report), lines.join('\n')].join('\n\n');
}
