import { describe, expect, it } from 'vitest';
import { seeded } from '../../bench/support/history.js';
import { createRepo, NODE_PROJECT } from '../support/repo.js';
import { copyModules, needs, npmPackages } from '../support/toolchains.js';

// Generated histories, in which any commit may break a test from a distance. SELECTION_SEEDS=20 tries more of them.
const SEEDS = Array.from({ length: Number(process.env.SELECTION_SEEDS ?? 1) }, (_, index) => index + 1);
const vitest = await npmPackages('vitest@4', 'vite@7');
const VITEST_PROJECT = {
  'package.json': '{ "type": "module", "scripts": { "test": "vitest run" }, "devDependencies": { "vitest": "^4" } }',
};

/** Each value reaches the tests by another road. All start at 1, where every test passes. */
const START = {
  inner: 1,
  outer: 1,
  top: 1,
  fallback: 1,
  lazy: 1,
  data: 1,
  listed: 1,
  optional: 1,
  invalid: 1,
  idle: 1,
  added: 1,
  shadow: 1,
};

function filesFor(v) {
  return {
    'src/core.js': [
      `export const TOP = ${v.top};`,
      `export function inner() {\n  return Number(${v.inner});\n}`,
      ...(v.added === 1 ? [] : ['/** New. */\nexport function added() {\n  return 1;\n}']),
      ...(v.shadow === 1 ? [] : ['function Number() {\n  return 0;\n}']),
      `export function outer(extra = ${v.fallback}) {\n  const twice = () => ${v.outer} * 2;\n  return twice() + extra;\n}`,
      `export function idle() {\n  const a = ${v.idle};\n  const ${v.invalid === 1 ? 'b' : 'a'} = 2;\n  return a;\n}\n`,
    ].join('\n'),
    'src/wrap.js': "import { inner } from './core.js';\nexport const wrapped = () => inner() + 1;\n",
    'src/lazy.js': `export default () => ${v.lazy};\n`,
    'data/value.json': `${v.data}\n`,
    [`notes/${v.listed}.md`]: 'A note.\n',
    [`notes/${3 - v.listed}.md`]: null,
    'override.txt': v.optional === 1 ? null : 'on\n',
  };
}

function testsFor(module) {
  const file = (imports, check) =>
    `import assert from 'node:assert/strict';\nimport fs from 'node:fs';\nimport { test } from '${module}';\n${imports}\ntest('holds', async () => {\n  ${check}\n});\n`;
  const core = "import * as core from '../src/core.js';";
  return {
    'test/wrap.test.js': file("import { wrapped } from '../src/wrap.js';", 'assert.equal(wrapped(), 2);'),
    'test/outer.test.js': file(core, 'assert.deepEqual([core.outer(), Object.keys(core).length], [3, 4]);'),
    'test/top.test.js': file(core, "assert.equal(core.TOP + JSON.parse(fs.readFileSync('data/value.json')), 2);"),
    'test/lazy.test.js': file(
      '',
      "const name = ['..', 'src', 'lazy.js'].join('/');\n  assert.equal((await import(name)).default(), 1);",
    ),
    'test/files.test.js': file(
      '',
      "assert.deepEqual([fs.readdirSync('notes'), fs.existsSync('override.txt')], [['1.md'], false]);",
    ),
  };
}

function generate(seed, project, module) {
  const random = seeded(seed);
  const values = { ...START };
  const present = (files) => Object.fromEntries(Object.entries(files).filter(([, text]) => text !== null));
  const repo = createRepo({ ...project, ...testsFor(module), ...present(filesFor(values)) }).branch();
  let broken;
  for (let index = 0; index < 7; index++) {
    const earlier = present(filesFor(values));
    const name = Object.keys(START)[random(Object.keys(START).length)];
    if (broken && broken !== name) values[broken] = 1;
    values[name] = 3 - values[name];
    broken = name;
    const files = Object.entries(filesFor(values)).filter(([file, text]) => text !== null || file in earlier);
    repo.commit(`refactor: change ${name}`, Object.fromEntries(files));
  }
  return repo;
}

async function expectAgreement(repo) {
  const judged = ({ verdict, commits, findings }) => ({
    verdict,
    commits: commits.map(({ phase, opened, closed, counts }) => ({ phase, opened, closed, counts })),
    findings: findings.map(({ rule, commit, tests }) => ({ rule, commit, tests })),
  });
  const selected = await repo.audit('--rule', 'regression=warning');
  const full = await repo.audit('--rule', 'regression=warning', '--full', '--no-cache');
  expect(judged(selected)).toEqual(judged(full));
  expect(selected.findings.map(({ rule }) => rule)).toContain('regression');
  expect(selected.stats.ran).toBeLessThan(full.stats.ran);
}

describe.each(SEEDS)('selection and --full agree on history %i', (seed) => {
  it('under node:test', () => expectAgreement(generate(seed, NODE_PROJECT, 'node:test')));

  it.runIf(needs('Vitest', vitest ?? false))('under Vitest', async () => {
    const repo = generate(seed + 1000, VITEST_PROJECT, 'vitest');
    await copyModules(vitest, repo.root);
    await expectAgreement(repo);
  });
});
