import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { expect, it } from 'vitest';
import { createRepo, openRepo, tempFolder } from '../support/repo.js';
import { fee, shopWithCycle, spec } from '../support/shop.js';

const phases = (report) => [report.verdict, ...report.commits.map(({ phase }) => phase)];
const CYCLE = ['pass', 'red', 'green'];
const reads = (file, text) =>
  spec(`reads ${file}`, `assert.equal(fs.readFileSync('${file}', 'utf8'), '${text}');`, "import fs from 'node:fs';");

it('audits a SHA-256 repository with odd file names and signing turned on', async () => {
  const repo = shopWithCycle({ 'src/-a "b"\n$(c)*.js': '', 'src/ü/😀.js': '' }, ['--object-format=sha256']);
  repo.git('switch', '-q', 'main');
  repo.commit('docs: add a readme', { 'README.md': 'Fees.\n' });
  repo.git('switch', '-q', 'work');
  repo.git('merge', '-q', '--no-edit', 'main');
  repo.git('config', 'commit.gpgsign', 'true');
  repo.git('config', 'log.showSignature', 'true');
  const objects = repo.git('count-objects');
  expect(phases(await repo.audit())).toEqual([...CYCLE, 'merge']);
  expect(repo.git('count-objects')).toBe(objects);
});

it('audits a sparse, partial clone from a subfolder of a linked worktree', async () => {
  const origin = shopWithCycle();
  origin.git('config', 'uploadpack.allowFilter', 'true');
  const clone = openRepo(tempFolder());
  clone.git('clone', '-q', '--filter=blob:none', '--sparse', `file://${origin.root}`, '.');
  const linked = openRepo(tempFolder());
  clone.git('worktree', 'add', '-q', '--detach', linked.root);
  linked.git('sparse-checkout', 'set', 'src');
  expect(phases(await openRepo(linked.path('src')).audit())).toEqual(CYCLE);
});

it('sees a regression that comes through a submodule, a symbolic link or Git LFS', async () => {
  const rates = createRepo({ rate: 'low' });
  const repo = shopWithCycle({
    'test/rate.test.js': reads('rates/rate', 'low'),
    'test/link.test.js': reads('current/name', 'a'),
    'test/big.test.js': reads('big.bin', 'one'),
    'a/name': 'a',
    'b/name': 'b',
  });
  const link = (target) => {
    fs.rmSync(repo.path('current'), { force: true });
    fs.symlinkSync(target, repo.path('current'));
  };
  const pointer = (content) => {
    const oid = createHash('sha256').update(content).digest('hex');
    repo.write({ [`.git/lfs/objects/${oid.slice(0, 2)}/${oid.slice(2, 4)}/${oid}`]: content });
    return { 'big.bin': `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize 3\n` };
  };
  repo.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', rates.root, 'rates');
  link('a');
  repo.git('branch', '-f', 'main', repo.commit('chore: add them', pointer('one')));

  openRepo(repo.path('rates')).commit('raise the rate', { rate: 'high' });
  const blamed = [repo.commit('chore: update the rates')];
  link('b');
  blamed.push(repo.commit('chore: point at b'), repo.commit('chore: new data', pointer('two')));
  const { findings } = await repo.audit();
  expect(findings.map(({ rule, commit }) => [rule, commit])).toEqual(blamed.map((sha) => ['regression', sha]));
});

it('is not swayed by a test that floods its output or leaves a child running', async () => {
  const noisy =
    "spawn('sleep', ['1000'], { stdio: 'inherit' }).unref();\n  for (let n = 0; n < 50; n++) console.log('x'.repeat(1e6));\n  assert.equal(fee(1), 2);";
  const repo = shopWithCycle({
    'test/noisy.test.js': spec(
      'is noisy',
      noisy,
      "import { spawn } from 'node:child_process';\nimport { fee } from '../src/fee.js';",
    ),
  });
  repo.commit('refactor: turn it round', fee('Math.min(12, hours * 2)'));
  expect(phases(await repo.audit())).toEqual([...CYCLE, 'refactor']);
});
