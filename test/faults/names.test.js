import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { addRemote, GREEN, hookedRepo, PROJECT, RED, RED_SUBJECT } from '../hooks/support.js';
import { loopProject, QUICK } from '../loop/support.js';
import { createRepo, openRepo, tempFolder } from '../support/repo.js';
import { spec } from '../support/shop.js';
import { needs } from '../support/toolchains.js';

const NAMES = [
  'two words',
  'new\nline',
  '-dash',
  '[a]*?{b,c}',
  `it's "x" $(y)`,
  'cafe\u0301',
  'Upper',
  'upper',
  ':(top)x',
];

/** One module for each name, and a test file with an odd name that calls them all. */
const MODULES = Object.fromEntries(NAMES.map((name) => [`src/${name}.js`, 'export const twice = (x) => x * 2;\n']));
const TESTS = {
  [`test/-[a]* "b"\ncafe\u0301.test.js`]: spec(
    'doubles',
    NAMES.map((_, index) => `assert.equal(m${index}.twice(21), 42);`).join('\n  '),
    NAMES.map(
      (name, index) => `import * as m${index} from ${JSON.stringify(`../src/${encodeURIComponent(name)}.js`)};`,
    ).join('\n'),
  ),
};

describe('odd file names', () => {
  it('go through the hooks, a rollback, a push and the audit', async () => {
    const repo = await hookedRepo();
    addRemote(repo);
    const commit = async (subject, files) => {
      repo.write(files);
      repo.git('add', '-A');
      return repo.try(['commit', '-q', '-m', subject]);
    };
    expect(await commit('feat: double', MODULES)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('no-red'),
    });
    repo.commit('feat: double', TESTS);

    const { stdout } = await repo.tdd(['rollback', 'HEAD']);
    expect(repo.git('diff', 'main', 'HEAD')).toBe('');
    expect((await repo.run('sh', ['-c', /git checkout .*(?=\n {2}2\.)/s.exec(stdout)[0]])).exitCode).toBe(0);
    expect((await commit('test: add failing spec for doubling', {})).exitCode).toBe(0);
    expect((await repo.tdd(['rollback', '--reapply'])).stdout).toContain('green, closes 1 test');
    expect((await repo.try(['push', '-q', 'origin', 'work'])).exitCode).toBe(0);

    const broken = ['new\nline', 'cafe\u0301'].map((name) => {
      repo.commit('fix: restore', MODULES);
      return repo.commit('refactor: tidy', { [`src/${name}.js`]: 'export const twice = (x) => x;\n' });
    });
    const { findings } = await repo.audit();
    expect(findings.filter(({ rule }) => rule === 'regression').map(({ commit: sha }) => sha)).toEqual(broken);
  });

  it('go through a run', async () => {
    const project = loopProject({
      config: QUICK,
      files: { '-root file\n.md': 'Notes.\n' },
      scripts: { tester: 'cp -R "$here/test" .', implementer: 'cp -R "$here/src" .' },
    });
    openRepo(project.place('.')).write({ ...MODULES, ...TESTS });
    expect(await project.runPlan(['odd'])).toMatchObject({ exitCode: 0 });
    const added = project.git('diff', '-z', '--name-only', 'main', 'result').split('\0').filter(Boolean);
    expect(added.sort()).toEqual(Object.keys({ ...MODULES, ...TESTS }).sort());
    expect((await project.audit('--head', 'result', '--pr-body', 'tdd-report.md')).verdict).toBe('pass');
  });
});

describe('a file name that is not UTF-8', () => {
  /** It goes straight into the index, since some file systems refuse such a name. */
  async function commitAs(repo, subject, name, text) {
    const oid = (await repo.run('git', ['hash-object', '-w', '--stdin'], { input: text })).stdout;
    await repo.run('git', ['update-index', '--index-info'], {
      input: Buffer.from(`100644 ${oid}\t${name}\n`, 'latin1'),
    });
    repo.git('commit', '-q', '-m', subject);
  }

  it('is no matter in prose, and is refused where it could hide a change to code', async () => {
    const repo = createRepo(PROJECT);
    for (const name of ['src/caf\u00e8.js', 'src/caf\u00e9.js']) await commitAs(repo, 'chore: add it', name, '');
    await commitAs(repo.branch(), 'docs: add a menu', 'caf\u00e9.md', 'Tea.\n');
    expect((await repo.audit()).verdict).toBe('pass');
    await commitAs(repo, 'refactor: tidy', 'src/caf\u00e8.js', 'export const tea = (cups) => cups * 2;\n');
    expect((await repo.audit()).error).toMatchObject({
      message: expect.stringMatching(/src\/caf.*not UTF-8/),
      remedy: expect.stringContaining('Rename'),
    });
  });
});

describe.runIf(needs('ssh-keygen'))('with commit signing turned on', () => {
  async function signWithNewKey(repo) {
    const [key, signers] = ['key', 'signers'].map((name) => path.join(tempFolder(), name));
    await repo.run('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
    fs.writeFileSync(signers, `dev@example.com ${fs.readFileSync(`${key}.pub`, 'utf8')}`);
    const settings = { 'gpg.format': 'ssh', 'user.signingKey': key, 'gpg.ssh.allowedSignersFile': signers };
    const switches = { 'commit.gpgSign': 'true', 'log.showSignature': 'true' };
    for (const pair of Object.entries({ ...settings, ...switches })) repo.git('config', ...pair);
  }
  const signatures = (repo, head) =>
    repo.git('log', '--no-show-signature', '--format=%G?', `main..${head}`).split('\n');
  const FAILING = ['config', 'gpg.ssh.program', 'false'];
  const WORKING = ['config', '--unset', 'gpg.ssh.program'];

  it('a rollback signs its commits, and changes nothing where the signer fails', async () => {
    const repo = await hookedRepo();
    await signWithNewKey(repo);
    repo.commit('feat: triple', GREEN);
    const failThenWork = async (args) => {
      const before = [repo.git('for-each-ref'), ''];
      repo.git(...FAILING);
      expect(await repo.tdd(args)).toMatchObject({
        exitCode: 2,
        stderr: expect.stringMatching(/could not.*commit[^]*→.*sign/i),
      });
      expect([repo.git('for-each-ref'), repo.git('status', '--short')]).toEqual(before);
      repo.git(...WORKING);
      expect(await repo.tdd(args)).toMatchObject({ exitCode: 0 });
    };
    await failThenWork(['rollback', 'HEAD']);
    expect((await repo.tryCommit(RED_SUBJECT, RED)).exitCode).toBe(0);
    await failThenWork(['rollback', '--reapply']);
    expect(signatures(repo, 'work')).toEqual(['G', 'G', 'G', 'G']);
    expect((await repo.audit()).verdict).toBe('pass');
  });

  it('a run never calls the signer, and says how to sign its result', async () => {
    const project = loopProject({ config: QUICK });
    await signWithNewKey(project);
    project.git(...FAILING);
    const { exitCode, stdout } = await project.runPlan(['one']);
    expect(exitCode).toBe(0);
    project.git(...WORKING);
    project.git(.../(?<=git )rebase .*/.exec(stdout)[0].split(' '));
    expect(signatures(project, 'result')).toEqual(['G', 'G']);
    expect((await project.audit('--pr-body', 'tdd-report.md')).verdict).toBe('pass');
  });
});
