import { describe, expect, it } from 'vitest';
import { codeOf, GREEN, hookedRepo, PROJECT, RED, RED_SUBJECT, specOf } from '../hooks/support.js';
import { createRepo } from '../support/repo.js';

describe('tdd rollback', () => {
  it('ends in a trail that passes, over a stub and a rewritten test, and spares unrelated edits', async () => {
    const repo = await hookedRepo({ ...PROJECT, 'README.md': 'a' });
    const sha = repo.commit('chore(math): triple', { ...GREEN, ...specOf('triple', '3 + 3') });
    repo.write({ 'README.md': 'unsaved thoughts' });
    expect((await repo.tdd(['rollback', 'HEAD'])).stdout).toContain(`git checkout ${sha.slice(0, 7)} -- :/test/triple`);
    expect(repo.git('diff', 'main', 'HEAD')).toBe('');

    expect((await repo.tdd(['rollback', '--reapply'])).stderr).toContain('closes no open test');
    expect(repo.git('status', '--short')).toBe('M README.md');
    repo.commit(RED_SUBJECT, { ...RED, ...codeOf('triple', 0) });
    expect((await repo.tdd(['rollback', '--reapply'])).stdout).toContain('green, closes 1 test');
    expect(repo.git('show', '--format=%s', '--name-only')).toBe('feat(math): triple\n\nsrc/triple.js');
    expect(repo.read('README.md')).toBe('unsaved thoughts');
    expect((await repo.audit()).verdict).toBe('pass');
    expect((await repo.tdd(['rollback', '--reapply'])).stderr).toContain('Nothing is set aside');
  });

  it('changes nothing where uncommitted work or a later commit is in the way', async () => {
    const repo = createRepo(PROJECT).branch();
    repo.commit('feat: triple', GREEN);
    repo.write(codeOf('triple', '3 * x'));
    expect((await repo.tdd(['rollback', 'HEAD'])).stderr).toContain('src/triple.js has changes that are not committed');
    const head = repo.commit('refactor: swap');
    expect((await repo.tdd(['rollback', 'HEAD~'])).stderr).toContain('does not revert cleanly');
    expect([repo.git('rev-parse', 'HEAD'), repo.git('status', '--short')]).toEqual([head, '']);

    await repo.tdd(['rollback', head]);
    expect((await repo.tdd(['rollback', '--drop'])).stdout).toContain('no longer set aside');
  });
});
