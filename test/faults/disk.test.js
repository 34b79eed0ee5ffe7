import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { saveState, STATE_FILE } from '../../src/loop/state.ts';
import { withHooks } from '../hooks/support.js';
import { loopProject, put, QUICK, sourceOf } from '../loop/support.js';
import { openRepo, tempFolder } from '../support/repo.js';
import { fee, shopWithCycle, spec } from '../support/shop.js';
import { needs } from '../support/toolchains.js';

const FILES = "import fs from 'node:fs';\nimport os from 'node:os';";
const mount = (folder) => spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=4m', 'tmpfs', folder]).status === 0;
const unmount = (folder) => spawnSync('umount', ['-l', folder]).status === 0;

/** A disk of 4 MB. `fill` is a line of shell that leaves no room on it. */
function smallDisk() {
  const root = tempFolder();
  expect(mount(root)).toBe(true);
  onTestFinished(() => unmount(root));
  const filler = path.join(root, 'filler');
  const fill = `cat /dev/zero >> ${filler} 2> /dev/null`;
  return { root, fill, fillUp: () => spawnSync('sh', ['-c', fill]), free: () => fs.rmSync(filler) };
}

function moveTo(disk, repo) {
  fs.cpSync(repo.root, path.join(disk.root, 'repo'), { recursive: true });
  return openRepo(path.join(disk.root, 'repo'));
}

const refusal = (disk) => ({
  exitCode: 2,
  stderr: expect.stringMatching(new RegExp(`The disk that holds ${disk.root}.* is full.*→ Free some space`, 's')),
});
const trial = tempFolder();

describe.runIf(needs('the right to mount a tmpfs', mount(trial) && unmount(trial)))('a full disk', () => {
  it('under the scratch folder stops an audit at its start', async () => {
    const disk = smallDisk();
    disk.fillUp();
    expect(await shopWithCycle().tdd(['audit'], { env: { TMPDIR: disk.root } })).toMatchObject(refusal(disk));
    expect(fs.readdirSync(disk.root)).toEqual(['filler']);
  });

  it.each([
    ['says so and tidies up', 'try { fs.writeFileSync(file, Buffer.alloc(5e6)); } finally { fs.rmSync(file); }'],
    ['hides the cause', 'try { fs.writeFileSync(file, Buffer.alloc(5e6)); } catch { assert.fail("not saved"); }'],
  ])('that fails a test, which %s, gives no red, then or later', async (_, body) => {
    const [disk, repo] = [smallDisk(), shopWithCycle()];
    repo.git('branch', '-f', 'main');
    repo.commit('test: save', {
      'test/save.test.js': spec('saves', `const file = os.tmpdir() + '/a'; ${body}`, FILES),
    });
    expect(await repo.tdd(['audit'], { env: { TMPDIR: disk.root } })).toMatchObject(refusal(disk));
    expect(await repo.audit()).toMatchObject({ verdict: 'pass', open: [] });
  });

  it('under the cache costs time and nothing else', async () => {
    const [disk, repo] = [smallDisk(), shopWithCycle()];
    disk.fillUp();
    expect((await repo.audit('--cache-dir', disk.root)).verdict).toBe('pass');
    expect(fs.readdirSync(disk.root)).toEqual(['filler']);
  });

  it('under the repository lets an audit through, and stops a commit and a rollback with nothing lost', async () => {
    const disk = smallDisk();
    const repo = withHooks(moveTo(disk, shopWithCycle()));
    await repo.tdd(['install']);
    disk.fillUp();
    expect((await repo.audit()).verdict).toBe('pass');
    expect(await repo.tdd(['rollback', 'HEAD'])).toMatchObject(refusal(disk));
    disk.free();
    expect(repo.git('status', '--short')).toBe('');

    // The earlier hook runs first, once git has written what it needs for tdd's.
    repo.write({ '.git/hooks-before-tdd/commit-msg': `#!/bin/sh\n${disk.fill}; true\n` });
    fs.chmodSync(repo.path('.git/hooks-before-tdd/commit-msg'), 0o755);
    const stopped = await repo.tryCommit('refactor: turn it round', fee('Math.min(12, hours * 2)'));
    expect(stopped).toMatchObject({ ...refusal(disk), exitCode: 1 });
    disk.free();
    expect(repo.git('status', '--short')).toBe('M  src/fee.js');
  });

  it("keeps a run's last state where only a part of the next one fits", () => {
    const { root } = smallDisk();
    saveState(root, { title: 'short' });
    expect(() => saveState(root, { title: 'long'.repeat(2e6) })).toThrow('ENOSPC');
    expect(fs.readdirSync(root)).toEqual([STATE_FILE]);
    expect(JSON.parse(openRepo(root).read(STATE_FILE))).toEqual({ title: 'short' });
  });

  it('stops a run wherever it is, costs it no try, and leaves it ready to resume', async () => {
    const [disk, scratch] = [smallDisk(), smallDisk()];
    const scripts = {
      'tester.one.1': disk.fill,
      'implementer.one.1': `${scratch.fill}; ${put('src/one.js', sourceOf('one'))}`,
    };
    const project = loopProject({ config: QUICK, scripts });
    const repo = moveTo(disk, project);
    const steps = [{ id: 'one', title: 'Add one' }];
    fs.writeFileSync(project.place('plan.json'), JSON.stringify({ steps }));
    const run = () => repo.tdd(['run', '--plan', project.place('plan.json')], { env: { TMPDIR: scratch.root } });

    disk.fillUp();
    expect(await run()).toMatchObject(refusal(disk));
    disk.free();
    expect(await run()).toMatchObject(refusal(disk));
    disk.free();
    expect(await run()).toMatchObject(refusal(scratch));
    scratch.free();
    expect(await run()).toMatchObject({ exitCode: 0 });
    expect(repo.read('tdd-session.jsonl')).not.toContain('attempt_rejected');
    expect(project.turns().filter((turn) => turn.startsWith('research'))).toHaveLength(1);
  });
});

it('takes a test of what happens on a full disk for a test like any other', async () => {
  const repo = shopWithCycle();
  const save = (body) => ({ 'src/save.js': `export function save(write) {\n  ${body}\n}\n` });
  repo.git('branch', '-f', 'main', repo.commit('chore: save', save('return write();')));
  const body = "assert.equal(save(() => { throw new Error('ENOSPC: no space left on device'); }), 'full');";
  repo.commit('test: add failing spec for a full disk', {
    'test/save.test.js': spec('survives', body, "import { save } from '../src/save.js';"),
  });
  repo.commit('fix: survive it', save("try { return write(); } catch { return 'full'; }"));
  expect((await repo.audit()).verdict).toBe('pass');
});
