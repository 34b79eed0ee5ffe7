import { describe, expect, it } from 'vitest';
import fc from 'fast-check';
import { withStableNames } from '../../../src/replay/stable-names.ts';
import { runnerNamed } from '../../../src/runners/index.ts';
import { select } from '../../../src/runners/python/install/selection.ts';
import { detectProjects } from '../../../src/runners/python/project/detect.ts';
import { allows } from '../../../src/runners/python/project/python-version.ts';
import { toxEnvironment } from '../../../src/runners/python/project/tox.ts';
import { runner } from '../../../src/runners/pytest/runner.ts';
import { createWorkspace } from '../../support/workspace.js';

const TEST = 'def test_a(): pass\n';
const CASE = 'import unittest\nclass A(unittest.TestCase):\n    def test_a(self): pass\n';
const treeOf = async (files) => (await createWorkspace(files)).tree;

describe('detection', () => {
  it.each([
    ['bare test files', { 'tests/test_a.py': TEST, 'tests/requirements.txt': '' }, ['.']],
    ['a config with no test yet', { 'api/setup.cfg': '[tool:pytest]\n' }, ['api']],
    [
      'each package',
      { 'a/setup.py': '', 'a/a_test.py': TEST, 'b/pyproject.toml': '', 'b/test_b.py': TEST },
      ['a', 'b'],
    ],
    ['a workspace as one', { 'pytest.ini': '', 'a/pyproject.toml': '', 'a/test_a.py': TEST }, ['.']],
    ['nothing in scripts and fixtures', { 'test_data.py': 'print(1)\n', 'fixtures/test_a.py': TEST }, []],
  ])('finds %s', async (_, files, dirs) => {
    expect((await runner.detect(await treeOf(files))).map(({ dir }) => dir)).toEqual(dirs);
  });

  it.each([
    [
      'manage.py',
      { 'site/manage.py': '', 'site/app/tests.py': CASE, 'requirements.txt': '' },
      'django site manage.py test',
    ],
    [
      'a site whose repository runs pytest elsewhere',
      { Makefile: 'a:\n\tcd lib && pytest', 'web/manage.py': '', 'web/Pipfile': '', 'web/tests.py': CASE },
      'django web manage.py test',
    ],
    ['pytest-django', { 'manage.py': '', 'pytest.ini': '[pytest]\nDJANGO_SETTINGS_MODULE = a' }, 'pytest .'],
    ['a pytest config that ignores Django', { 'manage.py': '', 'pytest.ini': '' }, 'django . manage.py test'],
    ['runtests.py', { 'runtests.py': 'import os, django\n', 'tests/test_a.py': CASE }, 'django . runtests.py'],
    ['a runtests.py for pytest', { 'runtests.py': 'import pytest\n', 'tests/test_a.py': TEST }, 'pytest .'],
    ['a package of test cases', { 'tests/__init__.py': '', 'tests/tests.py': CASE }, 'unittest . -m unittest discover'],
    ['a folder of test cases', { 'tests/test_a.py': CASE }, 'unittest . -m unittest discover -s tests'],
    ['test cases beside pytest', { 'requirements.txt': 'pytest', 'test_a.py': CASE }, 'pytest .'],
    [
      "tox's command",
      {
        'tox.ini': '[testenv]\r\ncommands =\r\n  coverage run \\\r\n   -m django test --settings=t.s {posargs:t}\r\n',
        'demo/manage.py': '',
        't/tests.py': CASE,
      },
      'django . -m django test --settings=t.s t',
    ],
    [
      'a module that is written with no space, and no script that only defines tests',
      { makefile: 'test:\n\tpython3 -munittest -b\ncover:\n\tcoverage run tests.py\n', 'tests.py': CASE },
      'unittest . -m unittest -b',
    ],
    [
      "a Makefile's widest command",
      {
        Makefile: 'a:\n\tflake8 runtests.py\n\t$(PY) -m unittest t.test_a -f\n\t@$(PY) -m unittest -b $(ARGS)\n',
        'runtests.py': 'import unittest\nunittest.main()',
        'test_a.py': CASE,
      },
      'unittest . -m unittest -b',
    ],
  ])('chooses the runner by %s', async (_, files, expected) => {
    const projects = await detectProjects(await treeOf(files));
    expect(projects.map((one) => [one.runner, one.dir, ...one.settings.args].join(' '))).toEqual([expected]);
  });

  it("gives pytest-django the settings that only CI names, and never overrules pytest's config", async () => {
    const envWith = async (config) => {
      const files = { 'pytest.ini': config, '.github/workflows/ci.yml': 'env:\n  DJANGO_SETTINGS_MODULE: t.ci\n' };
      return (await detectProjects(await treeOf(files)))[0].settings.env;
    };
    expect(await envWith('[pytest]\n')).toEqual({ DJANGO_SETTINGS_MODULE: 't.ci' });
    expect(await envWith('[pytest]\naddopts = --ds=t.own\n')).toBeUndefined();
  });

  it.each([
    ['pytest', 'uv run pytest -m "not slow"', { args: ['-m', 'not slow'] }],
    ['unittest', '.venv/bin/python -m unittest -b', { args: ['-m', 'unittest', '-b'], python: '.venv/bin/python' }],
    ['django', 'A=1 python -Wa manage.py test', { args: ['manage.py', 'test'], env: { A: '1', PYTHONWARNINGS: 'a' } }],
  ])("takes %s's arguments from a test command", async (name, testCommand, settings) => {
    const project = await runnerNamed(name).configure({ dir: '.', testCommand }, await treeOf({ 'manage.py': '' }));
    expect(project.settings).toEqual(settings);
  });
});

describe('a manifest', () => {
  it.each([
    ['pyproject.toml', '[project]\nname = "a"\n', '[tool.pytest.ini_options]\naddopts = "-k fast"\n'],
    ['setup.cfg', '[metadata]\r\nname = a\r\n', '[tool:pytest]\r\naddopts = -k fast\r\n'],
  ])("%s is harness only in pytest's section", (path, rest, section) => {
    const renamed = rest.replace('name', 'description') + section;
    expect(runner.manifest.restoreHarness(path, rest + section, renamed)).toBe(renamed);
    expect(runner.manifest.restoreHarness(path, rest, renamed)).not.toContain('fast');
  });

  it('reaches the tests of another project only where they load its code', () => {
    const trace = { loads: ['core/core.py'], reads: [] };
    const reaches = (path) => runner.reaches({ path }, trace, { dir: 'api' });
    expect(['core/pyproject.toml', 'web/pyproject.toml'].map(reaches)).toEqual([true, false]);
  });
});

describe("tox's environment", () => {
  it('has the lines for the last released row of the matrix that names this Python', async () => {
    const ini = `[tox]
envlist = lint, py3{10-12}-dj{42,52,main}
  py313-dj60
[base]
deps = mock
[testenv]
deps =
  {[base]deps}
  -r{toxinidir}/more.txt  # the rest
  dj42: Django<5
  dj{52,60}: Django>=5.2
  !py311: tomli
  https://example.com/a.zip
extras = cli, yaml`;
    expect(await toxEnvironment(await treeOf({ 'tox.ini': ini }), '.', '3.11.7')).toMatchObject({
      deps: ['mock', '-r./more.txt', 'Django>=5.2', 'https://example.com/a.zip'],
      extras: ['cli', 'yaml'],
    });
  });

  it('knows the extras that other rows of the matrix install', async () => {
    const ini =
      '[tox]\nenvlist = py311, attrs\n[testenv]\nextras =\n  cli\n  attrs,all: attrs\n[testenv:docs]\nextras = docs';
    const tox = await toxEnvironment(await treeOf({ 'tox.ini': ini }), '.', '3.11.7');
    expect(select({ extras: ['cli', 'attrs', 'docs', 'gpu'], groups: [] }, { tox })).toMatchObject({
      full: { extras: ['cli', 'attrs'] },
      least: { extras: ['cli'] },
    });
  });

  it('is read from any text, and holds no substitution', async () => {
    const tree = await treeOf({});
    const piece = fc.constantFrom('{', '}', '\n ', ',', ': ', 'py', '1-3', '{[testenv]deps}', '\\', '!', '\nenvlist=');
    const property = fc.asyncProperty(fc.array(piece), fc.array(piece), async (list, deps) => {
      const text = `[tox]\nenvlist=${list.join('')}\n[testenv]\ndeps=${deps.join('')}`;
      const tox = await toxEnvironment(tree.with([['tox.ini', text]]), '.', '3.12.0');
      expect(tox.deps.join()).not.toContain('{');
    });
    await fc.assert(property, { seed: 13 });
  });
});

it.each([
  ['>=3.9, <4', '3.11.7', '3.8.18'],
  ['>3.9', '3.9.1', '3.9.0'],
  ['~=3.10', '3.13.0', '3.9.1'],
  ['~=3.10.2', '3.10.9', '3.11.0'],
  ['>=2.7,!=3.8.*', '3.9.0', '3.8.4'],
  ['==3.12.* || ==3.9.*', '3.9.1', '3.11.0'],
  ['^3.10', '3.12.1', '3.9.0'],
  ['~3.10', '3.10.1', '3.11.0'],
])('Python %s allows %s, and not %s', (range, inside, outside) => {
  expect([allows(range, inside), allows(range, outside)]).toEqual([true, false]);
});

it('gives an example in a document the same name after its line moves', async () => {
  const namesAt = async (line) => {
    const titles = [
      `line:${line},column:1`,
      `line ${line}`,
      `[CodeFence#1][line:${line}]`,
      `a[a.md:${line}-${line + 4}]`,
    ];
    const files = [{ file: 'a.md', tests: titles.map((title) => ({ name: [title] })) }];
    return (await withStableNames({ files }, await treeOf({ 'a.md': `${'\n'.repeat(line - 1)}>>> 1` }))).files[0].tests;
  };
  expect(await namesAt(3)).toEqual(await namesAt(40));
});
