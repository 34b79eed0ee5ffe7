import fs from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { describe, expect, it } from 'vitest';
import { createRepo, openRepo, tempFolder } from '../support/repo.js';
import { needs, npmPackages } from '../support/toolchains.js';
import { addRemote, withHooks, writeScript } from './support.js';

const managers = await npmPackages('husky@9.1.7', 'lefthook@2.3.3');
const newRepo = () => withHooks(createRepo({ 'README.md': 'a', 'docs/a.md': 'a' }));

/** A false claim that needs no test run, and that only tdd objects to. */
async function expectGuarded(repo, options) {
  const { all, exitCode } = await repo.tryCommit('test: add failing spec', {}, options);
  expect([exitCode, all]).toEqual([1, expect.stringContaining('error never-red')]);
  return all;
}

/** The git config, and each hook with its mode. */
function snapshot(repo) {
  const files = globSync(['config', 'hooks*/**'], { cwd: repo.path('.git'), onlyFiles: false }).sort();
  return files.map((file) => {
    const stats = fs.statSync(repo.path(`.git/${file}`));
    return [file, stats.mode, stats.isFile() && repo.read(`.git/${file}`)];
  });
}

describe('tdd install', () => {
  it('keeps plain hooks running with their name, neighbours, arguments and input, and uninstall restores them', async () => {
    const repo = newRepo();
    addRemote(repo);
    repo.write({ '.git/hooks/shared.sh': 'echo "${0##*/} got $*: $(cat)"; [ -z "$REFUSE" ]' });
    for (const name of ['commit-msg', 'pre-push'])
      writeScript(repo.path(`.git/hooks/${name}`), '. "${0%/*}/shared.sh"');
    const before = snapshot(repo);
    await repo.tdd(['install'], { cwd: repo.path('docs') });
    const installed = snapshot(repo);
    expect((await repo.tdd(['install'])).stdout).toContain('still run first');
    expect(snapshot(repo)).toEqual(installed);

    expect(await expectGuarded(repo)).toContain('commit-msg got .git/COMMIT_EDITMSG: \n');
    expect((await repo.tryCommit('docs: b', {}, { env: { REFUSE: '1', TDD: '0' } })).exitCode).toBe(1);
    const sha = repo.commit('docs: b');
    const { all } = await repo.try(['push', '-q', 'origin', 'main']);
    expect(all).toMatch(new RegExp(`^pre-push got origin /\\S+: refs/heads/main ${sha} .*\\n✓ tdd: main, 1 new`));

    await repo.tdd(['uninstall']);
    expect(snapshot(repo)).toEqual(before);
    expect((await repo.tdd(['uninstall'])).stdout).toContain('nothing was changed');
  });

  it('keeps a global hooksPath running, writes nothing there, and survives a move', async () => {
    const [repo, home] = [newRepo(), tempFolder()];
    for (const name of ['pre-commit', 'prepare-commit-msg'])
      writeScript(path.join(home, 'hooks', name), `echo my ${name}`);
    fs.writeFileSync(path.join(home, '.gitconfig'), '[core]\nhooksPath = ~/hooks\n');
    const options = { env: { HOME: home, GIT_CONFIG_GLOBAL: path.join(home, '.gitconfig') } };
    const before = snapshot(repo);
    await repo.tdd(['install'], options);
    expect(globSync('**', { cwd: home, dot: true })).toHaveLength(3);

    const moved = withHooks(openRepo(path.join(tempFolder(), 'moved')));
    fs.renameSync(repo.root, moved.root);
    expect(await expectGuarded(moved, options)).toContain('my pre-commit\nmy prepare-commit-msg');
    await moved.tdd(['uninstall'], options);
    expect(snapshot(moved)).toEqual(before);
  });

  it('does not write through a hooks folder that is a link into the working tree', async () => {
    const repo = newRepo();
    writeScript(repo.path('githooks/pre-commit'), 'echo tracked');
    repo.commit('chore: hooks', { 'githooks/pre-commit': (text) => text });
    fs.rmSync(repo.path('.git/hooks'), { recursive: true });
    fs.symlinkSync('../githooks', repo.path('.git/hooks'));
    await repo.tdd(['install']);
    expect(repo.git('status', '--short')).toBe('');
    expect(await expectGuarded(repo)).toContain('tracked');
  });

  it("says so where a worktree's own setting outranks it", async () => {
    const repo = newRepo();
    repo.git('config', 'extensions.worktreeConfig', 'true');
    repo.git('config', '--worktree', 'core.hooksPath', 'elsewhere');
    const before = snapshot(repo);
    expect(await repo.tdd(['install'])).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('outranks') });
    expect(snapshot(repo)).toEqual(before);
  });

  it('fails outside a repository, unless a prepare script runs it', async () => {
    const folder = openRepo(tempFolder());
    expect((await folder.tdd(['install'])).exitCode).toBe(2);
    expect((await folder.tdd(['install'], { env: { npm_lifecycle_event: 'prepare' } })).exitCode).toBe(0);
  });
});

describe.runIf(needs('husky and lefthook', managers))('beside a hook manager', () => {
  const options = { env: { PATH: `${managers}/.bin${path.delimiter}${process.env.PATH}`, NO_COLOR: '1' } };

  it('runs with Husky in either order, after Husky installs again, and in a new worktree', async () => {
    const repo = newRepo();
    repo.write({ '.husky/commit-msg': 'echo "husky got $1"' });
    await repo.tdd(['install']);
    await repo.run('husky', [], options);
    expect(await expectGuarded(repo)).toContain('husky got .git/COMMIT_EDITMSG');

    const linked = withHooks(openRepo(path.join(tempFolder(), 'linked')));
    repo.git('worktree', 'add', '-q', linked.root);
    await linked.tdd(['install']);
    await repo.run('husky', [], options);
    await expectGuarded(linked);
    expect(await expectGuarded(repo)).toContain('husky got');

    await repo.tdd(['uninstall']);
    expect(repo.git('config', 'core.hooksPath')).toBe('.husky/_');
    expect((await repo.tryCommit('test: add failing spec')).all).toBe('husky got .git/COMMIT_EDITMSG');
  });

  it('runs with lefthook, also once that has written its hooks anew', async () => {
    const repo = newRepo();
    const config = (word) => ({ 'lefthook.yml': `commit-msg:\n  jobs:\n    - run: echo ${word} got {1}\n` });
    repo.write(config('first'));
    await repo.run('lefthook', ['install'], options);
    const before = repo.read('.git/hooks/commit-msg');
    await repo.tdd(['install']);
    expect(await expectGuarded(repo, options)).toContain('first got .git/COMMIT_EDITMSG');

    repo.write(config('second'));
    await repo.run('lefthook', ['install'], options);
    expect(repo.read('.git/hooks/commit-msg')).toBe(before);
    expect(await expectGuarded(repo, options)).toContain('second got');
    await repo.tdd(['uninstall']);
    expect(repo.read('.git/hooks/commit-msg')).toBe(before);
    expect(fs.readdirSync(repo.path('.git/hooks'))).not.toContain('commit-msg.old');
  });
});

describe.runIf(needs('pre-commit'))('beside pre-commit', () => {
  it('runs with it, and lets it install again', async () => {
    const repo = newRepo();
    const options = { env: { PRE_COMMIT_HOME: tempFolder() } };
    const hook = '{ id: own, name: own check, entry: "true", language: system, always_run: true }';
    repo.commit('chore: hooks', { '.pre-commit-config.yaml': `repos: [{ repo: local, hooks: [${hook}] }]\n` });
    await repo.run('pre-commit', ['install'], options);
    await repo.tdd(['install']);
    expect(await expectGuarded(repo, options)).toMatch(/own check\.+Passed/);
    expect((await repo.run('pre-commit', ['install'], options)).exitCode).toBe(0);
    expect((await expectGuarded(repo, options)).match(/own check/g)).toHaveLength(1);
    expect((await expectGuarded(repo, options)).match(/own check/g)).toHaveLength(1);
  });
});
