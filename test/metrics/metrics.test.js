import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { createRepo, ENV, ROOT } from '../support/repo.js';

let repo;
const metrics = async (...args) => JSON.parse((await repo.tdd(['metrics', '--format', 'json', ...args])).stdout);
const column = ({ periods }, key) => periods.map((period) => period[key]);

beforeAll(() => {
  repo = createRepo();
  const git = (day, ...args) => {
    const env = { ...ENV, GIT_AUTHOR_DATE: `2026-${day}T12:00:00Z`, GIT_COMMITTER_DATE: `2026-${day}T12:00:00Z` };
    execFileSync('git', args, { cwd: repo.root, env });
    return repo.git('rev-parse', 'HEAD');
  };
  const commit = (day, ...subjects) => subjects.map((one) => git(day, 'commit', '--allow-empty', '-m', one)).at(-1);
  const merge = (day, subject, work) => {
    repo.git('switch', '-q', '-C', 'work');
    const tip = work();
    repo.git('switch', '-q', 'main');
    git(day, 'merge', '--no-ff', '-m', subject, 'work');
    return tip;
  };

  // January: two features, one of them after a red; no issue; one release under two names.
  const base = commit('01-05', 'chore: start', 'test: add failing spec for totals', 'feat: total', 'Implement tax');
  git('01-06', 'tag', '-a', '-m', 'first', 'v1.0.0');
  ['shop@1.0.0', 'nightly'].forEach((tag) => repo.git('tag', tag));
  // February: a feature that was written in January, and mended twice before its merge; then two escaped fixes.
  const head = merge('02-02', 'feat: refunds (#2)', () =>
    commit('01-30', 'RED: refunds', 'feat: refunds', 'fix: round', 'RED: zero', 'feat(found-zero): Fix: zero'),
  );
  commit('02-10', 'SHOP-3 Fixed the total', 'docs: fix a typo', 'fixup! docs: fix a typo');
  merge('02-20', 'Merge branch work', () => commit('02-19', 'hotfix: tax'));
  // March is quiet. April: a feature that only its merge names, and one escaped fix.
  merge('04-01', 'feat: coupons', () => commit('04-01', 'wip'));
  commit('04-02', 'fix(cart): coupons');

  const coach = (approved, ...messages) => ({
    event: 'quality_coach_review',
    approved,
    findings: messages.map((message) => ({ kind: 'test', message })),
  });
  const found = ['DEFECT', 'OBSERVATION'].map((kind) => ({ kind, title: kind }));
  const events = [
    { event: 'run_started', base },
    { event: 'attempt_rejected', role: 'tester', cause: 'gate' },
    { event: 'attempt_rejected', role: 'tester', cause: 'timeout' },
    { event: 'attempt_rejected', role: 'implementer', cause: 'gate' },
    coach(false, 'weak check'),
    coach(true, 'weak check'),
    { event: 'exploratory_testing', findings: found },
    { event: 'final_audit', verdict: 'pass', head },
  ].map((event) => JSON.stringify({ at: '2026-02-01T08:00:00.000Z', run: 'r', step: 's', ...event }));
  repo.write({ 'tdd-session.jsonl': `${events.join('\n')}\n{"event":"agent_tu` });
});

describe('tdd metrics', () => {
  it('matches the figures worked out from the history', async () => {
    const report = await metrics();
    const expected = {
      period: ['2026-01', '2026-02', '2026-03', '2026-04'],
      features: [2, 1, 0, 1],
      coachIssues: [0, 1, 0, 0],
      explorerIssues: [0, 1, 0, 0],
      escapedIssues: [0, 2, 0, 1],
      ratio: [null, 1 / 4, null, 1],
      escapeRate: [0, 2, null, 1],
      releases: [1, 0, 0, 0],
      redFirstShare: [1 / 2, 2 / 5, null, 0],
      provenShare: [0, 3 / 5, null, 0],
      invalidReds: [0, 1, 0, 0],
      coachRejectionRate: [null, 1 / 2, null, null],
    };
    expect(Object.fromEntries(Object.keys(expected).map((key) => [key, column(report, key)]))).toEqual(expected);
    expect(report.total).toMatchObject({ features: 4, issues: 5, ratio: 4 / 5 });
    expect(report.trend).toMatchObject({ earlier: { ratio: 3 / 4 }, recent: { ratio: 1 }, direction: 'improving' });
    expect(report.sources.sessionLog).toEqual({ events: 8, unreadLines: 1 });
  });

  it('counts by week from a given day', async () => {
    const report = await metrics('--by', 'week', '--since', '2026-02-11');
    expect(report.periods[0]).toMatchObject({ period: '2026-W07', start: '2026-02-09' });
    expect(column(report, 'escapedIssues')).toEqual([0, 1, 0, 0, 0, 0, 0, 1]);
  });

  it("counts a tracker's issues in place of fixes", async () => {
    const report = await metrics('--issues', path.join(ROOT, 'fixtures/issues/jira.csv'));
    expect(column(report, 'escapedIssues')).toEqual([1, 2, 0, 0]);
  });

  it('prints a table in which a period with no issues says so', async () => {
    const { stdout } = await repo.tdd(['metrics']);
    expect(stdout).toMatch(/^2026-01 +2 +0 +0 +0 +no issues +0\.00 +1 +50% +0% +0 +–$/m);
    expect(stdout).toContain('The ratio is improving: 1 feature, 1 issue in the last 2 months; 3 features, 4 issues');
  });

  it("draws a page that keeps a file's name as text", async () => {
    repo.write({ '<b>.csv': 'created\n2026-02-03\n' });
    const { stdout } = await repo.tdd(['metrics', '--format', 'html', '--issues', '<b>.csv']);
    expect(stdout).toContain('&lt;b&gt;.csv');
    expect(stdout.match(/<circle class="(blue dot|green ring)"/g)).toHaveLength(3);
    expect(stdout).not.toMatch(/NaN|Infinity|undefined/);
  });

  it('says so where nothing is recent enough', async () => {
    const { stdout } = await repo.tdd(['metrics', '--since', '2026-04-20']);
    expect(stdout).toMatch(/^Nothing has happened since 2026-04-20\./);
  });

  it('calls nothing proven where there is no session log', async () => {
    const bare = createRepo({});
    bare.commit('test: add failing spec for totals');
    bare.commit('feat: total');
    const { total, trend } = JSON.parse((await bare.tdd(['metrics', '--format', 'json'])).stdout);
    expect({ ...total, trend }).toMatchObject({ redFirstShare: 1, provenShare: null, trend: null });
  });
});
