import { describe, expect, it } from 'vitest';
import { seeded } from '../../bench/support/history.js';
import { pythonEnv } from '../runners/python/support.js';
import { createRepo, NODE_PROJECT } from '../support/repo.js';
import { copyModules, needs, npmPackages } from '../support/toolchains.js';

// Generated histories, in which any commit may break a test from a distance. SELECTION_SEEDS=20 tries more of them.
const SEEDS = Array.from({ length: Number(process.env.SELECTION_SEEDS ?? 1) }, (_, index) => index + 1);
const vitest = await npmPackages('vitest@4', 'vite@7');
const python = pythonEnv();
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
    'docs/read.md': `${v.fallback}`,
    'docs/unread.md': `${v.idle}`,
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
    'test/child.test.js': file(
      "import { execSync } from 'node:child_process';",
      "assert.equal(execSync('cat data/value.json docs/read.md').toString(), '1\\n1');",
    ),
    'test/files.test.js': file(
      '',
      "assert.deepEqual([fs.readdirSync('notes'), fs.existsSync('override.txt')], [['1.md'], false]);",
    ),
  };
}

function pythonFor(v) {
  return {
    ...Object.fromEntries(Object.entries(filesFor(v)).filter(([file]) => !file.startsWith('src/'))),
    'shop/core.py': [
      `TOP = ${v.top}`,
      `def inner():\n    return int(${v.inner})`,
      ...(v.added === 1 ? [] : ['# New.\ndef added():\n    return 1']),
      ...(v.shadow === 1 ? [] : ['def int(_):\n    return 0']),
      `def outer(extra=${v.fallback}):\n    twice = lambda: ${v.outer} * 2\n    return twice() + extra`,
      `def idle(a):\n    b = ${v.idle}\n    global ${v.invalid === 1 ? 'c' : 'a'}\n    return b\n`,
    ].join('\n\n'),
    // A release comes with many commits.
    'pyproject.toml': `[project]\nname = "shop"\nversion = "1.${v.idle * v.lazy * v.data * v.top * v.listed}.0"\n[tool.ruff]\nline-length = ${v.inner * v.outer}\n`,
    'shop/wrap.py': 'from .core import inner\n\ndef wrapped():\n    return inner() + 1\n',
    'shop/lazy.py': `def value():\n    return ${v.lazy}\n`,
  };
}

const pythonTest = (imports, check) => `${imports}\n\ndef test_holds():\n    assert ${check}\n`;
const PYTEST_PROJECT = {
  'pytest.ini': '',
  'test_wrap.py': pythonTest('from shop.wrap import wrapped', 'wrapped() == 2'),
  'test_outer.py': pythonTest('from shop import core', 'core.outer() == 3'),
  'test_names.py': pythonTest('import shop.core as c', 'sum(name[0] != "_" for name in dir(c)) == 4'),
  'test_top.py': pythonTest('from shop.core import *', 'TOP + float(open("data/value.json").read()) == 2'),
  'test_lazy.py': pythonTest('import importlib', 'importlib.import_module("shop." + "lazy").value() == 1'),
  'test_release.py': pythonTest('import importlib.metadata as m', 'm.version("shop") == "1.1.0"'),
  'test_manifest.py': pythonTest('', '"1.1." in open("pyproject.toml").read()'),
  'test_child.py': pythonTest('import subprocess', 'subprocess.check_output(["cat", "docs/read.md"]) == b"1"'),
  'test_files.py': pythonTest('import os', 'os.listdir("notes") == ["1.md"] and not os.path.exists("override.txt")'),
};

/** The tests see only what this has built. */
const BUILD = `import fs from 'node:fs';
import helped from './test/helper.js';
const found = [helped, fs.readFileSync('docs/used.md', 'utf8'), fs.readdirSync('cases'), fs.existsSync('NEWS.md')];
fs.cpSync('src', 'dist', { recursive: true });
fs.writeFileSync('dist/found.json', JSON.stringify(found));
`;

function builtFor(v) {
  const spec = (check) =>
    `import assert from 'node:assert/strict';\nimport fs from 'node:fs';\nimport { test } from 'node:test';\ntest('holds', async () => {\n  ${check}\n});\n`;
  return {
    'package.json': JSON.stringify({
      type: 'module',
      scripts: { pretest: 'node build.js', test: 'node --test test/*.test.js' },
    }),
    'build.js': BUILD,
    'src/core.js': `export default ${v.inner * v.outer};\n`,
    'test/helper.js': `export default ${v.top * v.fallback};\n`,
    'docs/used.md': `${v.data * v.lazy}`,
    'docs/unused.md': `${v.idle} ${v.shadow}`,
    [`cases/${v.listed}.test.js`]: '',
    [`cases/${3 - v.listed}.test.js`]: null,
    'NEWS.md': v.optional === 1 ? null : 'News.\n',
    'test/core.test.js': spec(`assert.equal((await import('../dist/core.js')).default, 1); // ${v.invalid}`),
    'test/found.test.js': spec(
      "assert.deepEqual(JSON.parse(fs.readFileSync('dist/found.json')), [1, '1', ['1.test.js'], false]);",
    ),
    'test/added.test.js': v.added === 1 ? null : spec("assert.ok(fs.existsSync('dist/core.js'));"),
  };
}

/** Until a test is added, nothing uses what this builds. */
function unusedBuildFor(v) {
  const { 'test/added.test.js': added, 'test/core.test.js': core } = builtFor(v);
  const scripts = { pretest: 'cp -r src dist', test: 'node --test test/*.test.js' };
  return {
    'package.json': JSON.stringify({ type: 'module', scripts }),
    'src/core.js': `export default ${v.inner * v.outer * v.top * v.fallback * v.lazy * v.data * v.listed * v.shadow};\n`,
    'src/idle.js': `export default ${v.idle};\n`,
    'test/core.test.js': v.optional * v.invalid === 1 ? core.replace('dist', 'src') : core,
    'test/idle.test.js': core.replace('dist/core', 'src/idle').replace('assert.equal', 'assert.ok'),
    'test/added.test.js': added,
  };
}

function generate(seed, base, sourceFor = filesFor) {
  const random = seeded(seed);
  const values = { ...START };
  const present = (files) => Object.fromEntries(Object.entries(files).filter(([, text]) => text !== null));
  const repo = createRepo({ ...base, ...present(sourceFor(values)) }).branch();
  let broken;
  for (let index = 0; index < 7; index++) {
    const earlier = present(sourceFor(values));
    const name = Object.keys(START)[random(Object.keys(START).length)];
    if (broken && broken !== name) values[broken] = 1;
    values[name] = 3 - values[name];
    broken = name;
    const files = Object.entries(sourceFor(values)).filter(([file, text]) => text !== null || file in earlier);
    repo.commit(`refactor: change ${name}`, Object.fromEntries(files));
  }
  return repo;
}

async function expectAgreement(repo, env) {
  const judged = ({ verdict, commits, findings }) => ({
    verdict,
    commits: commits.map(({ phase, opened, closed, counts }) => ({ phase, opened, closed, counts })),
    findings: findings.map(({ rule, commit, tests }) => ({ rule, commit, tests })),
  });
  const audit = async (...args) => {
    const common = ['--base', 'main', '--format', 'json', '--rule', 'regression=warning'];
    return JSON.parse((await repo.tdd(['audit', ...common, ...args], { env })).stdout);
  };
  const selected = await audit();
  const full = await audit('--full', '--no-cache');
  expect(judged(selected)).toEqual(judged(full));
  expect(selected.findings.map(({ rule }) => rule)).toContain('regression');
  expect(selected.stats.ran).toBeLessThan(full.stats.ran);
}

describe.each(SEEDS)('selection and --full agree on history %i', (seed) => {
  it('under node:test', () => expectAgreement(generate(seed, { ...NODE_PROJECT, ...testsFor('node:test') })));

  it.runIf(needs('Vitest', vitest ?? false))('under Vitest', async () => {
    const repo = generate(seed + 1000, { ...VITEST_PROJECT, ...testsFor('vitest') });
    await copyModules(vitest, repo.root);
    await expectAgreement(repo);
  });

  it('behind a build', () => expectAgreement(generate(seed + 3000, { '.gitignore': 'dist\n' }, builtFor)));

  it('behind a build that few trees need', () =>
    expectAgreement(generate(seed + 4000, { '.gitignore': 'dist\n' }, unusedBuildFor)));

  it.runIf(python)('under pytest', () => expectAgreement(generate(seed + 2000, PYTEST_PROJECT, pythonFor), python));
});
