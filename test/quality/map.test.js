import { beforeAll, expect, it } from 'vitest';
import { createRepo, NODE_PROJECT } from '../support/repo.js';
import { testFile } from './support.js';

let repo;

beforeAll(() => {
  repo = createRepo({
    ...NODE_PROJECT,
    'rates.json': '20\n',
    'src/vat.js': "import fs from 'node:fs';\nexport const vat = () => Number(fs.readFileSync('rates.json'));\n",
    'src/bill.js': "import { vat } from './vat.js';\nexport const bill = (net) => net + vat();\n",
    'src/all.js': "export * from './bill.js';\nexport const name = 'shop';\n",
    'src/alone one.js': 'export const alone = 1;\n',
    ...testFile('vat', '{ vat }', 'assert.equal(vat(), 20);'),
    ...testFile('bill', '{ bill }', 'assert.equal(bill(1), 21);'),
    ...testFile('all', '{ name }', "assert.equal(name, 'shop');"),
  });
});

it('lists the tests that guard a file, the most direct first, from any folder', async () => {
  const { stdout } = await repo.tdd(['map', 'vat.js', 'alone one.js'], { cwd: repo.path('src') });
  expect(stdout).toMatchInlineSnapshot(`
    "src/vat.js
      imports  test/vat.test.js
      runs     test/bill.test.js
      loads    test/all.test.js
      $ node --test test/vat.test.js test/bill.test.js test/all.test.js

    src/alone one.js
      No test guards it."
  `);
});

it('knows which tests read a data file, and gives a command that runs them', async () => {
  const [{ tests, commands }] = JSON.parse((await repo.tdd(['map', 'rates.json', '--format', 'json'])).stdout);
  expect(tests).toEqual([
    { test: 'test/vat.test.js', relation: 'reads' },
    { test: 'test/bill.test.js', relation: 'reads' },
  ]);
  expect((await repo.run('sh', ['-c', commands[0]])).stdout).toMatch(/pass 2/);
});

it("saves the map and a skill, and never over a file of the user's", async () => {
  await repo.tdd(['map', '--write']);
  expect(repo.read('.tdd-map.txt').split('\n').slice(1)).toEqual([
    'src/all.js: test/all.test.js',
    "'src/alone one.js':",
    'src/bill.js: test/bill.test.js test/all.test.js',
    'src/vat.js: test/vat.test.js test/bill.test.js test/all.test.js',
    '',
  ]);
  expect(repo.read('.claude/skills/tdd-map/SKILL.md')).toMatch(/^---\nname: tdd-map\n/);
  expect((await repo.tdd(['map', '--write'])).exitCode).toBe(0);

  repo.write({ '.tdd-map.txt': 'my notes\n' });
  expect((await repo.tdd(['map', '--write'])).stderr).toContain('.tdd-map.txt exists, and tdd did not write it.');
  expect(repo.read('.tdd-map.txt')).toBe('my notes\n');
});

it('says so where a file or a runner is missing', async () => {
  expect((await repo.tdd(['map', 'src/tax.js'])).stderr).toContain('no file or folder src/tax.js');
  expect((await createRepo({ 'a.js': '' }).tdd(['map'])).stderr).toContain('No test runner was found');
});
