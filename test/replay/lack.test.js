import { expect, it } from 'vitest';
import { findLack } from '../../src/replay/lack/index.ts';
import { openReplay } from '../support/replay.js';
import { createRepo, NODE_PROJECT, openRepo, tempFolder } from '../support/repo.js';
import { spec } from '../support/shop.js';

const FS = "import fs from 'node:fs';";
const importing = (module) => spec('loads', 'assert.ok(true);', `import '${module}';`);

/** Each lack at the head, with the files of its tests. */
async function lacksIn(repo, policy) {
  const { replay, treeAt } = await openReplay(repo, policy);
  const lacks = await findLack(replay, await replay.outcomes(await treeAt('HEAD')), await treeAt('main'));
  return lacks.map(({ kind, name, tests }) => [kind, name, ...tests.map(({ file }) => file)]);
}

it('names an ignored file that tests need, and lends them none of its values', async () => {
  const load = "const env = fs.existsSync('.env') ? fs.readFileSync('.env', 'utf8') : '';";
  const repo = createRepo({
    ...NODE_PROJECT,
    '.gitignore': '.env\nnotes.txt\n',
    '.env': 'VAT=canary\n',
    'notes.txt': 'unrelated',
    'test/probes.test.js': spec('probes', "if (!fs.existsSync('.env')) throw new Error('Set up first');", FS),
    'test/skips.test.js': `${FS}\nimport { test } from 'node:test';\n${load}\ntest('skips', { skip: !env.includes('VAT') }, () => {});`,
    'test/broken.test.js': spec('fails anyway', `${load}\nfs.existsSync('notes.txt');\nassert.equal(1, 2);`, FS),
    'test/varies.test.js': spec('varies', `${load}\nthrow new Error(String(Math.random()));`, FS),
    'test/tells.test.js': spec('tells', `${load}\nassert.ok(!env.includes('canary'));`, FS),
  });
  expect(await lacksIn(repo)).toEqual([['ignored-file', '.env', 'test/probes.test.js', 'test/skips.test.js']]);
  expect(await lacksIn(repo, { copy: ['.env'] })).toEqual([]);
});

it('names a submodule and LFS content that are not fetched', async () => {
  const rates = createRepo({ 'rates.js': 'export const RATE = 1;' });
  const origin = createRepo({
    ...NODE_PROJECT,
    '.gitattributes': '*.bin filter=lfs\n',
    'big.bin': `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 3\n`,
    'test/big.test.js': spec('reads', "assert.equal(fs.readFileSync('big.bin').length, 3);", FS),
    'test/rates.test.js': importing('../vendor/rates/rates.js'),
    'test/red.test.js': importing('../src/new.js'),
  });
  origin.git('-c', 'protocol.file.allow=always', 'submodule', '-q', 'add', rates.root, 'vendor/rates');
  origin.commit('chore: add the rates');
  const clone = openRepo(tempFolder());
  clone.git('clone', '-q', origin.root, '.');
  expect(await lacksIn(clone)).toEqual([
    ['submodule', 'vendor/rates', 'test/rates.test.js'],
    ['lfs', 'big.bin', 'test/big.test.js'],
  ]);
});

it('tells a package that is not installed from a module that is unwritten or misspelt', async () => {
  const repo = createRepo({
    ...NODE_PROJECT,
    'src/chart.js': "import 'plotter';",
    'src/cart.js': '',
    'test/chart.test.js': importing('../src/chart.js'),
    'test/cart.test.js': importing('../src/cart.js'),
  }).branch();
  repo.commit('test: add failing specs', {
    'src/cart.js': "import 'misspelt';",
    'test/own.test.js': importing('../src/new.js'),
    'test/bare.test.js': importing('pricing'),
  });
  expect(await lacksIn(repo)).toEqual([['package', 'plotter', 'test/chart.test.js']]);
});

it("asks for a build, and not for an install, where the missing package is the project's own", async () => {
  const repo = createRepo({
    'package.json': JSON.stringify({ name: 'shop', type: 'module', scripts: { test: 'node --test' } }),
    'src/cart.js': "import 'shop/rates';",
    'test/cart.test.js': importing('../src/cart.js'),
  });
  const { replay, treeAt } = await openReplay(repo);
  const [lack] = await findLack(replay, await replay.outcomes(await treeAt('HEAD')), await treeAt('main'));
  expect([lack.cause, lack.remedy]).toEqual([
    expect.stringContaining('is not built'),
    expect.stringContaining('`prepare`'),
  ]);
});
