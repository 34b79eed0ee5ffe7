import { describe, expect, it } from 'vitest';
import { carry } from '../../../src/replay/selection.ts';
import { createWorkspace, request } from '../../support/workspace.js';
import { pythonEnv, startDetected } from './support.js';

const env = pythonEnv();
const entry = (name, version, more = '') => `[[package]]\nname = "${name}"\nversion = "${version}"\n${more}\n`;
const OWN = entry('shop', '1.0', 'source = { editable = "." }');
const LOCK = [OWN, entry('Attrs', '23.1'), entry('mypy', '1.18')];

async function holds(lock, trace = { packages: ['attrs'] }) {
  const { tree } = await createWorkspace({ 'uv.lock': LOCK.join('') });
  const result = { files: [], trace: { loads: [], reads: [], lists: [], beyond: 'nothing', ...trace } };
  const later = tree.with([['uv.lock', lock.join('')]]);
  return (await carry(result, { runner: 'pytest', dir: '.', settings: {} }, tree, later)) !== undefined;
}

describe('a result under pytest', () => {
  const bumped = LOCK.with(2, entry('mypy', '1.19'));

  it.each([
    ['a bump', bumped],
    ['the removal', LOCK.slice(0, 2)],
  ])('holds over %s of a package that it did not use', async (_, lock) => expect(await holds(lock)).toBe(true));

  it.each([
    ['a package that it used is bumped', LOCK.with(1, entry('Attrs', '24.1'))],
    ['a package is added', [...LOCK, entry('pytest-randomly', '3.0')]],
    ["the project's own entry changes", LOCK.with(0, `${OWN}dependencies = [{ name = "mypy" }]\n`)],
    ['a used package is needed by another', LOCK.with(2, entry('mypy', '1.19', 'dependencies = [{ name = "attrs" }]'))],
    ['the lockfile does not parse', ['[[package']],
    ['the test opened the lockfile', bumped, { packages: [], reads: ['uv.lock'] }],
    ['its packages are not known', bumped, {}],
  ])('does not hold where %s', async (_, lock, trace) => expect(await holds(lock, trace)).toBe(false));
});

describe('an edit to what a project declares', () => {
  const FILES = {
    'pyproject.toml': `[project]\nname = "shop"\nclassifiers = ["Beta"]\ndependencies = ["attrs>=23"]
[dependency-groups]\ndev = ["mypy>=1.18"]\n[tool.ruff]\nline-length = 88\n[tool.pytest]\nxfail_strict = true\n`,
    'requirements-dev.txt': 'Attrs==23.1\nblack==24.1\n',
    'shop.py': 'PRICE = 1\n',
    'about.py': 'TEXT = open("pyproject.toml").read()\n',
  };

  async function holdsOver(from, to, trace = {}) {
    const { tree } = await createWorkspace(FILES);
    const seen = {
      loads: ['shop.py'],
      reads: Object.keys(FILES).slice(0, 2),
      lists: [],
      packages: ['attrs'],
      ...trace,
    };
    const result = { files: [], trace: { ...seen, beyond: 'nothing' } };
    const later = tree.with(Object.entries(FILES).map(([file, text]) => [file, text.replace(from, to)]));
    return (await carry(result, { runner: 'pytest', dir: '.', settings: {} }, tree, later)) !== undefined;
  }

  it.each([
    ['Beta', 'Stable'],
    ['= 88', '= 100'],
    ['mypy>=1.18', 'mypy >= 1.19, < 2'],
    ['black==24.1', 'black==25.1'],
  ])('keeps a result where %s becomes %s', async (from, to) => expect(await holdsOver(from, to)).toBe(true));

  it.each([
    ['attrs>=23', 'attrs>=24'],
    ['Attrs==23.1', 'Attrs==24.1'],
    ['mypy>=1.18', 'mypy[reports]>=1.18'],
    ['black==24.1', 'pytest-randomly==3.0'],
    ['= true', '= false'],
    ['= 88', '= 100', { packages: ['ruff'] }],
    ['Beta', 'Stable', { loads: ['about.py'] }],
  ])('has the test run again where %s becomes %s', async (...edit) => expect(await holdsOver(...edit)).toBe(false));
});

it.runIf(env)('a trace names the packages that a test used, and no others', async () => {
  const files = { 'pytest.ini': '', 'test_a.py': 'def test_a():\n    assert True\n' };
  const session = await startDetected(await createWorkspace(files, { env }));
  const [{ trace }] = await session.run(request(['test_a.py']));
  expect(trace.packages).toEqual(expect.arrayContaining(['pytest', 'pluggy']));
  expect(trace.packages).not.toContain('pip');
});
