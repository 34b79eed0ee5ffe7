import { describe, expect, it } from 'vitest';
import { withRepository } from '../../src/git/with-repository.ts';
import { commitsBetween } from '../../src/history/range.ts';
import { loadRevisions } from '../../src/history/revision.ts';
import { squash } from '../../src/history/squash.ts';
import { createRepo } from '../support/repo.js';
import { fee, SHOP, spec } from '../support/shop.js';

const CAP_TEST = { 'test/cap.test.js': spec('caps', 'assert.equal(fee(9), 12);') };
const CAP = fee('Math.min(hours * 2, 12)');
const rulesOf = ({ findings }) => findings.filter(({ severity }) => severity === 'error').map(({ rule }) => rule);

describe('a squash', () => {
  it('proves an untidy branch that has merged its base, and a failing trail says so', async () => {
    const repo = createRepo(SHOP).branch();
    repo.commit('wip', { ...CAP_TEST, ...fee('Math.min(hours * 2, 11)') });
    repo.git('switch', '-q', 'main');
    repo.commit('feat: untested', { 'src/other.js': 'export const other = (x) => (x ? 1 : 2);\n' });
    repo.git('switch', '-q', 'work');
    repo.git('merge', '-q', '--no-edit', 'main');
    repo.commit('address review', CAP);

    const trail = await repo.tdd(['audit']);
    expect(trail.exitCode).toBe(1);
    expect(trail.stdout).toMatch(/As one change, this branch passes[^]*tdd split[^]*tdd audit --squash/);
    const whole = await repo.audit('--squash');
    expect(whole).toMatchObject({ verdict: 'pass', summary: { failWithout: ['test/cap.test.js > caps'] } });
    expect(whole.commits[0].files.map((file) => file.path)).toEqual(['src/fee.js', 'test/cap.test.js']);
    expect(whole.squashed).toHaveLength(3);

    repo.write({ '.tdd.config.json': '{ "squash": true }' });
    expect((await repo.audit()).verdict).toBe('pass');
    expect((await repo.audit('--no-squash')).verdict).toBe('fail');
  });

  it('is not offered as the cure for a test that was bent on the way', async () => {
    const repo = createRepo(SHOP).branch();
    repo.commit('test: add failing spec for the cap', CAP_TEST);
    repo.commit('feat: cap the fee', {
      ...fee('Math.min(hours * 2, 14)'),
      'test/cap.test.js': spec('caps', 'assert.equal(fee(9), 14);'),
    });
    const { stdout } = await repo.tdd(['audit']);
    expect(stdout).toContain('A squash would hide that a test was changed');
    expect(stdout).not.toContain('Only the way it is cut');
  });

  it('is not offered in place of a review', async () => {
    const repo = createRepo(SHOP).branch();
    repo.commit('refactor: cap the fee', CAP);
    repo.commit('test: cover the cap', CAP_TEST);
    const report = await repo.audit();
    expect(report.verdict).toBe('review');
    expect(report).not.toHaveProperty('squashWouldPass');
  });

  it('catches a change whose test passes without it', async () => {
    const repo = createRepo(SHOP).branch();
    repo.commit('feat: cap the fee, fully tested', {
      ...CAP,
      'test/cap.test.js': spec('caps', 'assert.equal(fee(6), 12);'),
    });
    expect(await repo.audit()).not.toHaveProperty('squashWouldPass');
    const whole = await repo.audit('--squash');
    expect(rulesOf(whole)).toContain('no-red');
    expect(whole.summary).toMatchObject({ failWithout: [], passAnyway: ['test/cap.test.js > caps'] });
    expect(whole.summary.unproven).toMatchObject([{ file: 'src/fee.js', lines: [2, 2], why: 'not-needed' }]);
  });

  it.each([
    [['refactor: a', 'feat: b'], 'feat: b'],
    [['refactor: a', 'refactor: b'], 'refactor: a'],
    [['refactor: a', 'fixup! refactor: a'], 'refactor: a'],
    [['refactor: a', 'tweak'], '2 commits, squashed'],
    [['refactor: a', 'fix lint'], 'refactor: a'],
    [['Fix the cap', 'refactor: b'], 'Fix the cap'],
    [['test: add failing spec for a', 'Cap it'], '2 commits, squashed'],
  ])('of %j claims what %j does', async (subjects, expected) => {
    const repo = createRepo(SHOP).branch();
    const head = subjects.map((subject, index) => repo.commit(subject, fee(`${index}`))).at(-1);
    const { subject } = await withRepository(repo.root, async (repository) => {
      const revisions = await loadRevisions(repository, await commitsBetween(repository, ['main'], head));
      return squash(repository, revisions, { red: [], green: [], refactor: [] });
    });
    expect(subject).toBe(expected);
  });
});

describe('a range that fails', () => {
  it('runs nothing the second time', async () => {
    const repo = createRepo(SHOP).branch();
    repo.commit('test: add failing spec for the cap', CAP_TEST);
    const [first, second] = [await repo.audit(), await repo.audit()];
    expect(rulesOf(first)).toEqual(['open-red']);
    expect(second).toEqual({ ...first, stats: expect.objectContaining({ ran: 0 }) });
  });

  it('has only its regression run again, which may have been bad luck', async () => {
    const repo = createRepo({ ...SHOP, 'test/other.test.js': spec('other', 'assert.ok(fee);') }).branch();
    repo.commit('refactor: the fee', fee('hours * 3'));
    expect(rulesOf(await repo.audit())).toContain('regression');
    expect(await repo.audit()).toMatchObject({ verdict: 'fail', stats: { ran: 1 } });
  });
});
