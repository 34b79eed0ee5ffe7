import fs from 'node:fs';
import os from 'node:os';
import { describe, expect, it } from 'vitest';
import { notesReads } from '../../src/replay/access-times.ts';
import { openReplay } from '../support/replay.js';
import { createRepo } from '../support/repo.js';
import { spyFile } from '../support/sandbox.js';
import { needs } from '../support/toolchains.js';

const spec = (name, more = '') => `import fs from 'node:fs';
import assert from 'node:assert';
import test from 'node:test';
test('${name}', () => {
  assert.match(fs.readFileSync('../out.txt', 'utf8'), /^price/);
  ${more}
});
`;

/** Two projects that share one build, which logs each of its runs. */
function shop(more) {
  const { file: log, policy } = spyFile();
  const manifest = JSON.stringify({ type: 'module', scripts: { test: 'node --test' } });
  const repo = createRepo({
    '.tdd.config.json': JSON.stringify({
      ...policy,
      projects: [{ dir: 'cart' }, { dir: 'till' }],
      prepare: `cp price.txt out.txt && cat price.txt >> ${log}`,
    }),
    'price.txt': 'price 0\n',
    'cart/package.json': manifest,
    'till/package.json': manifest,
    'cart/cart.test.js': spec('cart', more),
    'till/till.test.js': spec('till', more),
  }).branch();
  for (const price of [1, 2, 3]) repo.commit(`chore: price ${price}`, { 'price.txt': `price ${price}\n` });
  return { repo, builds: () => fs.readFileSync(log, 'utf8').trim().split('\n') };
}

it('builds each tree once, for the listings and the runs of all projects', async () => {
  const { repo, builds } = shop();
  expect((await repo.audit('--jobs', '1', '--rule', 'no-red=off')).verdict).toBe('pass');
  expect(builds().sort()).toEqual(['price 0', 'price 1', 'price 2', 'price 3']);
});

it('builds again where a test has altered the output', async () => {
  const { repo } = shop("fs.writeFileSync('../out.txt', 'spoilt');");
  const { stdout } = await repo.tdd(['next', '--format', 'json']);
  const report = await repo.audit('--jobs', '1', '--rule', 'no-red=off');
  expect([JSON.parse(stdout).open, report.findings]).toEqual([[], []]);
});

it("runs the build of a workspace's root once for all its packages, as the root's own script", async () => {
  const { file: log, policy } = spyFile();
  const pretest = `echo price > out.txt && echo $npm_package_name >> ${log}`;
  const member = (name) => ({
    [`${name}/package.json`]: JSON.stringify({ name, type: 'module', scripts: { test: 'node --test' } }),
    [`${name}/${name}.test.js`]: spec(name),
  });
  const scripts = { pretest, test: 'npm test --workspaces' };
  const repo = createRepo({
    'package.json': JSON.stringify({ name: 'shop', workspaces: ['cart', 'till'], scripts }),
    '.tdd.config.json': JSON.stringify(policy),
    ...member('cart'),
    ...member('till'),
  }).branch();
  repo.commit('docs: say what it is', { 'README.md': 'A shop\n' });
  expect((await repo.audit('--jobs', '1')).verdict).toBe('pass');
  expect(fs.readFileSync(log, 'utf8')).toMatch(/^(shop\n){1,2}$/);
});

describe.runIf(needs('a file system that notes reads', notesReads(os.tmpdir())))(
  'a build that is already there',
  () => {
    const check = (more = '') => spec('price', more).replace('../out.txt', 'out/price.md');

    /** Audits one commit for each of `edits`. The build copies `price.md`, does `more`, and logs its run. */
    async function audit(edits, { more = '', test = '', args = [] } = {}) {
      const { file: log, policy } = spyFile();
      const pretest = `rm -rf out && sh build.sh${more}`;
      const repo = createRepo({
        '.tdd.config.json': JSON.stringify(policy),
        'package.json': JSON.stringify({ type: 'module', scripts: { pretest, test: 'node --test test/*.test.js' } }),
        'build.sh': `mkdir out; cp price.md out; echo built >> ${log}`,
        'reset.sh': 'true\n',
        'price.md': 'price 0\n',
        'notes.md': 'Notes\n',
        'test/price.test.js': check(test),
      }).branch();
      for (const edit of edits) repo.commit('chore: edit', edit);
      const { verdict, findings } = await repo.audit('--jobs', '1', ...args);
      expect(verdict).not.toBe('error');
      const builds = fs.readFileSync(log, 'utf8').trim().split('\n').length;
      return { builds, rules: findings.map(({ rule }) => rule) };
    }
    const NOTES = [{ 'notes.md': 'More notes\n' }];

    it('serves trees that differ in prose and tests that it did not read', async () => {
      const edits = [...NOTES, { 'test/price.test.js': check('// Again') }, { 'test/other.test.js': check() }];
      const test = "fs.writeFileSync('test/left-over', '', { flag: 'wx' });";
      expect((await audit(edits, { test })).builds).toBe(1);
    });

    it('does not serve a tree that differs in prose that it read', async () => {
      const { rules } = await audit([{ 'price.md': 'free\n' }, { 'price.md': 'price 1\n' }]);
      expect(rules).toContain('regression');
    });

    it('serves trees that differ in a hidden folder that it did not read', async () => {
      const edits = [{ '.github/labels.yml': 'bug: red\n' }, { '.github/owners.yml': 'all: me\n' }];
      expect((await audit(edits)).builds).toBe(1);
    });

    it('is made again where a test has altered its output', async () => {
      const test = "fs.writeFileSync('out/price.md', 'spoilt');";
      expect((await audit([{ 'test/price.test.js': check(`${test} // Again`) }], { test })).rules).toEqual([]);
    });

    it.each([
      ['asks git', { more: ' && git rev-parse HEAD > out/commit' }],
      ['has a step that writes nothing in the checkout', { more: ' && sh reset.sh' }],
      ['is audited in full', { args: ['--full'] }],
    ])('is made for each tree where it %s', async (_, options) => {
      expect((await audit(NOTES, options)).builds).toBeGreaterThan(1);
    });
  },
);

describe.runIf(needs('a file system that notes reads', notesReads(os.tmpdir())))('in a workspace', () => {
  const reading = (file) => spec('price').replace('../out.txt', file);

  /** `till` depends on `cart`. Its test reads its own source and the build of `cart`. */
  async function audit(edits) {
    const { file: log, policy } = spyFile();
    const build = `for p in cart till; do mkdir $p/out; cp $p/price.md $p/out; done; echo built >> ${log}`;
    const member = (name, dependencies) => JSON.stringify({ name, type: 'module', dependencies });
    const repo = createRepo({
      '.tdd.config.json': JSON.stringify(policy),
      'package.json': JSON.stringify({ scripts: { pretest: 'sh build.sh', test: 'node --test till/*.test.js' } }),
      'pnpm-workspace.yaml': 'packages: [cart, till]\n',
      'build.sh': build,
      'cart/package.json': member('cart'),
      'till/package.json': member('till', { cart: 'workspace:*' }),
      'cart/price.md': 'price 0\n',
      'till/price.md': 'price 0\n',
      'till/own.test.js': reading('till/price.md'),
      'till/cart.test.js': reading('cart/out/price.md'),
    }).branch();
    for (const edit of edits) repo.commit('chore: edit', edit);
    const { findings } = await repo.audit('--jobs', '1');
    const builds = fs.readFileSync(log, 'utf8').trim().split('\n').length;
    return { builds, regressions: findings.filter(({ rule }) => rule === 'regression').flatMap(({ tests }) => tests) };
  }
  const breakAndMend = (file) => [{ [file]: 'free\n' }, { [file]: 'price 1\n' }];

  it('builds nothing again for a change to a package whose output no test uses', async () => {
    expect(await audit(breakAndMend('till/price.md'))).toEqual({
      builds: 1,
      regressions: ['till/own.test.js > price'],
    });
  });

  it('builds again for a change to a package whose output a test uses', async () => {
    expect((await audit(breakAndMend('cart/price.md'))).regressions).toEqual(['till/cart.test.js > price']);
  });

  it('builds again where a test uses an output only before the head', async () => {
    const [built, own] = ['till/out/price.md', 'till/price.md'].map((file) => ({ 'till/own.test.js': reading(file) }));
    const { regressions } = await audit([built, ...breakAndMend('till/price.md'), own]);
    expect(regressions).toEqual(['till/own.test.js > price']);
  });
});

it("gives a probe whose trace nobody reads its own tree's build", async () => {
  const scripts = { pretest: 'cp price.md out.txt', test: 'node --test price.test.js' };
  const repo = createRepo({
    'package.json': JSON.stringify({ type: 'module', scripts }),
    'price.md': 'price 0\n',
    'price.test.js': spec('price').replace('../out.txt', 'out.txt'),
  });
  const { replay, treeAt } = await openReplay(repo);
  const tree = await treeAt('HEAD');
  const [project] = await replay.projects(tree);
  const request = { units: ['price.test.js'], timeoutSeconds: 60 };
  const outputOn = (probed) =>
    replay.collect(probed, project, request, ({ root }) => fs.readFileSync(`${root}/out.txt`, 'utf8'));
  expect(await outputOn(tree)).toBe('price 0\n');
  expect(await outputOn(tree.with([['price.md', 'price 1\n']]))).toBe('price 1\n');
});

it.runIf(notesReads(os.tmpdir()))('builds nothing more for a comparison whose tests use no output', async () => {
  const { file: log, policy } = spyFile();
  const scripts = { pretest: 'sh build.sh', test: 'node --test' };
  const repo = createRepo({
    '.tdd.config.json': JSON.stringify(policy),
    'package.json': JSON.stringify({ type: 'module', scripts }),
    'build.sh': `cp fee.js copy.txt && cat fee.js >> ${log}`,
    'fee.js': 'export const fee = (hours) => hours * 2;\n',
    'fee.test.js':
      "import test from 'node:test';\nimport { fee } from './fee.js';\ntest('charges', () => void fee(3));\n",
  }).branch();
  repo.commit('refactor: add', { 'fee.js': 'export const fee = (hours) => hours + hours;\n' });
  expect((await repo.audit('--jobs', '1')).proofs).toEqual({ compared: 1 });
  expect(fs.readFileSync(log, 'utf8')).not.toContain('__tdd');
});
