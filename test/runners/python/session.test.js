import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { beforeAll, describe, expect, it } from 'vitest';
import { reached } from '../../../src/replay/narrow.ts';
import { effectOf } from '../../../src/replay/selection.ts';
import { RunTimeout } from '../../../src/runners/failures.ts';
import { runner } from '../../../src/runners/pytest/runner.ts';
import { openRepo, tempFolder } from '../../support/repo.js';
import { createWorkspace, request } from '../../support/workspace.js';
import { pythonEnv, runAll } from './support.js';

const [env, oldEnv] = [pythonEnv(), pythonEnv('python-old')];

const SHOP = `"""Prices in €."""
def fee(amount):
    return "é" and (0 if amount < 0 else amount + 10)

def unused():
    return 1
`;
const OUTCOMES = `import os, pytest, unittest, shop
@pytest.mark.parametrize("n", [1, 2])
def test_rows(n): assert shop.fee(n) == 11
def test_missing(): shop.nothing()
def test_throws(): shop.fee(None)
@pytest.mark.xfail(True, reason="")
def test_expected(): assert False
class Case(unittest.TestCase):
    def test_equal(self): self.assertEqual(1, 2)
def test_exits(): os._exit(0)
def test_after(): pass
`;

async function open(files, options, prepare) {
  const workspace = await createWorkspace(files, options);
  await prepare?.(workspace);
  const session = await workspace.start(runner);
  return {
    workspace,
    session,
    lay: (edits) => session.update(workspace.lay(edits)),
    async run(unit, more) {
      const [result] = await session.run(request([unit], more));
      const [{ tests, failure }] = result.files;
      return {
        ...result,
        tests,
        failure,
        outcomes: tests.map((one) => `${one.name.join(' > ')}: ${one.failure?.kind ?? one.status}`),
      };
    },
  };
}

/** A `.venv` that also sees the packages of the Python under it. Gives its `site-packages`. */
async function createVenv(folder) {
  await execa('python3', ['-m', 'venv', '--system-site-packages', '--without-pip', '.venv'], { cwd: folder, env });
  const lib = path.join(folder, '.venv/lib');
  return openRepo(path.join(lib, fs.readdirSync(lib)[0], 'site-packages'));
}

/** What pytest's own command prints in the checkout. */
async function ownCommand(workspace) {
  const project = { runner: 'pytest', dir: '.', settings: { args: [] } };
  const { command, env: placed } = await runner.place(project, runner.command(project), workspace);
  const options = { cwd: workspace.root, env: placed, extendEnv: false, reject: false };
  return (await execa(command[0], command.slice(1), options)).stdout;
}

const pytest6 = pythonEnv('python-pytest6');

it.skipIf(!pytest6)('lists and runs the files with pytest 6, alone and as a whole', async () => {
  const files = {
    'pkg/__init__.py': '',
    'pkg/test_a.py': 'def test_a(): assert 1 == 2\ndef test_b(): pass\n',
    'test_broken.py': 'import nothing\n',
  };
  const { session } = await open(files, { env: pytest6 });
  const expected = ['pkg/test_a.py test_a: assertion', 'pkg/test_a.py test_b: passed', 'test_broken.py: missing'];
  expect((await runAll(session)).toSorted()).toEqual(expected);
  expect((await runAll(session, { whole: true })).toSorted()).toEqual(expected);
});

describe.each(
  [
    ['the latest pytest', env, '-x'],
    ['pytest 7 on Python 3.8, with xdist and coverage', oldEnv, '-x -n 2 --cov=shop --cov-fail-under=100'],
  ].filter(([, found]) => found),
)('%s', (_, variables, addopts) => {
  let project;
  beforeAll(async () => {
    const files = {
      'pytest.ini': `[pytest]\naddopts = ${addopts}\npython_files = test_*.py check_*.py\n`,
      'conftest.py': 'collect_ignore = ["test_ignored.py"]\n',
      'shop.py': SHOP,
      'test_ignored.py': '',
      'tests/test_outcomes.py': OUTCOMES,
      'tests/check_fee.py': `import os, shop
try: import extra
except ImportError: pass
def test_fee():
    assert shop.fee(1) == 11 and open("fee.txt").read() and os.listdir("data") and not os.path.exists("off")
`,
      'fee.txt': '10',
      'data/a.txt': '',
    };
    project = await open(files, { env: variables });
  });

  it('lists the files that pytest would collect', async () => {
    const { units } = await project.session.list();
    expect(units.map(({ id }) => id)).toEqual(['tests/check_fee.py', 'tests/test_outcomes.py']);
  });

  it('tells each outcome apart, and takes an early exit for no pass', async () => {
    const { outcomes, tests, failure } = await project.run('tests/test_outcomes.py');
    expect(outcomes).toEqual([
      'test_rows[1]: passed',
      'test_rows[2]: assertion',
      'test_missing: missing',
      'test_throws: exception',
      'test_expected: skipped',
      'Case > test_equal: assertion',
      'test_exits: exception',
    ]);
    expect(tests[1].failure.message).toContain('assert 12 == 11');
    expect(tests[3].failure).toMatchObject({ file: 'shop.py', line: 3 });
    expect(failure.kind).toBe('exception');
  });

  it('traces what a file depends on, and measures the arms within a line', async () => {
    const { trace, coverage, outcomes } = await project.run('tests/check_fee.py', { cover: ['shop.py'] });
    expect(outcomes).toEqual(['test_fee: passed']);
    const { tree } = project.workspace;
    const effect = (file) => {
      const later = tree.with([[file, '# edited']]);
      return effectOf(tree.changesTo(later)[0], trace, { runner: 'pytest', dir: '.' }, tree, later);
    };
    for (const file of [
      'fee.txt',
      'data/b.txt',
      'off',
      'extra.py',
      'extra/__init__.py',
      'tests/shop.py',
      'conftest.py',
      'tests/conftest.py',
    ]) {
      expect(effect(file), file).toBe('whole');
    }
    expect(['shop.py', 'other.py', 'tests/test_outcomes.py', 'tests/test_new.py'].map(effect)).toEqual([
      'module',
      'none',
      'none',
      'none',
    ]);
    const ran = (code) => reached(coverage['shop.py'], [SHOP.indexOf(code), SHOP.indexOf(code) + code.length]);
    expect(['amount + 10', 'return 1'].map(ran)).toEqual([true, false]);
    expect(reached(coverage['shop.py'], [SHOP.indexOf('0 if'), SHOP.indexOf(' if')])).toBe(false);
  });

  it.each([
    ['forks', ''],
    [
      'keeps the thread that a conftest starts',
      'import threading, time\nthreading.Thread(target=time.sleep, args=[60], name="server", daemon=True).start()\n',
    ],
  ])('shares no module between files, and %s', async (_, conftest) => {
    const test = `import shop, threading
def test_alone():
    assert [one.name for one in threading.enumerate()].count("server") == ${conftest ? 1 : 0}
    assert not hasattr(shop, "mark")
    shop.mark = 1
`;
    await project.lay({ 'conftest.py': conftest, 'test_a.py': test, 'test_b.py': test });
    const results = await project.session.run(request(['test_a.py', 'test_b.py']));
    expect(results.map(({ files, trace }) => [files[0].tests[0].status, trace.loads, trace.beyond])).toEqual(
      results.map(({ unit }) => ['passed', ['conftest.py', 'shop.py', unit], expect.stringMatching(/nothing|data/)]),
    );
    expect(results).toHaveLength(2);
  });

  it('runs the whole suite in one process, in the order that pytest chooses', async () => {
    const files = {
      'pytest.ini': `[pytest]\naddopts = ${addopts}\ntestpaths = z a\n`,
      'shop.py': 'code = "GBP"\n',
      'z/test_sets.py': 'import shop\ndef test_sets(): shop.code = "EUR"\n',
      'a/test_broken.py': 'import nothing\n',
      'a/test_optional.py': 'import pytest\npytest.skip("no numpy", allow_module_level=True)\n',
      'a/test_reads.py': 'import shop\ndef test_reads(): assert shop.code == "GBP"\n',
    };
    const { session, lay } = await open(files, { env: variables });
    const others = [
      'z/test_sets.py test_sets: passed',
      'a/test_broken.py: missing',
      'a/test_optional.py (module): no numpy',
    ];
    expect(await runAll(session)).toEqual([...others, 'a/test_reads.py test_reads: passed']);
    expect(await runAll(session, { whole: true })).toEqual([...others, 'a/test_reads.py test_reads: assertion']);

    const failsLast = 'def pytest_sessionfinish(session): session.exitstatus = 1\n';
    await lay({ 'a/test_broken.py': null, 'a/test_reads.py': null, 'conftest.py': failsLast });
    expect(await runAll(session, { whole: true })).toContain('a/test_optional.py: exception');
  });

  it('reports a file or a conftest that does not load, and still lists the tests', async () => {
    await project.lay({ 'tests/test_broken.py': 'def test_a(:\n' });
    expect((await project.run('tests/test_broken.py')).failure).toMatchObject({
      kind: 'syntax',
      file: 'tests/test_broken.py',
    });
    await project.lay({ 'conftest.py': 'from shop import nothing\n' });
    expect((await project.session.list()).units).toContainEqual(expect.objectContaining({ id: 'tests/check_fee.py' }));
    expect((await project.run('tests/check_fee.py')).failure).toMatchObject({ kind: 'missing', file: 'conftest.py' });
  });

  it('refuses options that pytest does not know, and stops a test that hangs', async () => {
    await project.lay({ 'conftest.py': null, 'pytest.ini': '[pytest]\naddopts = --nonsense\n' });
    await expect(project.session.list()).rejects.toThrow('rejects its options');
    await project.lay({ 'pytest.ini': null, 'test_loop.py': 'def test_a():\n    while True: pass\n' });
    await expect(project.run('test_loop.py', { timeoutSeconds: 0.5 })).rejects.toThrow(RunTimeout);
  });
});

describe.runIf(env)('the environment', () => {
  it("is the user's, with an editable install or a copy pointed at the checkout", async () => {
    const test = `import subprocess, sys, helper, shop
def test_shop():
    assert shop.WHERE == "checkout"
    assert subprocess.check_output([sys.executable, "-c", "import shop; print(shop.WHERE)"]).strip() == b"checkout"
def test_only_in_the_working_tree(): import draft
def test_only_in_the_copy(): import stale
def test_not_even_in_a_subprocess():
    assert b"No module named 'stale'" in subprocess.run([sys.executable, "-c", "import stale"], capture_output=True).stderr
`;
    const files = {
      'pyproject.toml': '[project]\nname = "shop"\n',
      'lib/shop.py': 'WHERE = "checkout"\n',
      'test_shop.py': test,
    };
    let site;
    const project = await open(files, { env }, async ({ userRoot }) => {
      site = await createVenv(userRoot);
      openRepo(userRoot).write({ 'lib/shop.py': 'WHERE = "user"\n', 'lib/draft.py': '' });
      site.write({
        'shop.pth': path.join(userRoot, 'lib'),
        'helper.py': '',
        'stale.py': '',
        'shop-1.dist-info/METADATA': 'Name: shop\nVersion: 1\n',
        'shop-1.dist-info/RECORD': 'stale.py,,\n',
      });
    });
    const { outcomes, trace } = await project.run('test_shop.py');
    expect(outcomes).toEqual([
      'test_shop: passed',
      'test_only_in_the_working_tree: missing',
      'test_only_in_the_copy: missing',
      'test_not_even_in_a_subprocess: passed',
    ]);
    expect(trace.beyond).toBe('subprocess');
    expect(fs.readdirSync(site.root)).not.toContain('__pycache__');
  });

  it('tells which modules a library may have gone through', async () => {
    const library =
      'import importlib, sys\ndef load(name): importlib.import_module(name)\ndef peek(): sys._getframe(1)\n';
    const files = {
      'site-packages/library.py': library,
      'plugin.py': '',
      'grammar.py': 'import library\nlibrary.peek()\n',
      'plain.py': 'import logging, collections\nlogging.error("")\nPair = collections.namedtuple("Pair", "a b")\n',
      'test_a.py': `import sys, unittest.mock
sys.path.append("site-packages")
import grammar, library, plain
@unittest.mock.patch("plain.Pair")
def test_a(_): library.load("plugin")
`,
    };
    const { trace, outcomes } = await (await open(files, { env })).run('test_a.py');
    expect(outcomes).toEqual(['test_a: passed']);
    expect(['plugin.py', 'grammar.py', 'plain.py'].map((file) => trace.lists.includes(file))).toEqual([
      true,
      true,
      false,
    ]);
  });

  it('takes any process to run the project, but for one that describes the machine', async () => {
    const files = {
      'test_machine.py': 'import ctypes.util\ndef test_a(): ctypes.util.find_library("c")\n',
      'test_thread.py': `import concurrent.futures, subprocess
def test_a(): concurrent.futures.ThreadPoolExecutor().submit(subprocess.call, ["git", "--version"]).result()
`,
      'test_namesake.py': 'import cpuinfo.cpuinfo\ndef test_a(): pass\n',
      'cpuinfo/cpuinfo.py': 'import os\nos.system("true")\n',
    };
    const { session } = await open(files, { env });
    const results = await session.run(request(['test_machine.py', 'test_thread.py', 'test_namesake.py']));
    expect(results.map(({ trace }) => trace.beyond)).toEqual(['nothing', 'subprocess', 'subprocess']);
  });

  it('takes native code to read any data, but for the installed kind that opens no file', async () => {
    const test = (name, folder) => `import os, sys, types
module = sys.modules["${name}"] = types.ModuleType("${name}")
module.__file__ = os.path.abspath("${folder}/native.so")
def test_a(): pass
`;
    const files = {
      'test_pure.py': test('yaml._yaml', '/site-packages'),
      'test_other.py': test('lxml.etree', '/site-packages'),
      'test_own.py': test('yaml._yaml', 'yaml'),
    };
    const results = await (await open(files, { env })).session.run(request(Object.keys(files)));
    expect(results.map(({ trace }) => trace.beyond)).toEqual(['nothing', 'data', 'data']);
    expect(results[2].trace.reads).toContain('yaml/native.so');
  });

  it('compiles a text once for all checkouts, and gives its code the path of each', async () => {
    const files = {
      'shop.py': 'def fee(): pass\n',
      'test_a.py': `import shop
def test_a(): assert (shop.fee.__code__.co_filename, test_a.__code__.co_filename) == (shop.__file__, __file__)\n`,
    };
    const buildCache = tempFolder();
    const kept = [];
    for (let checkout = 0; checkout < 2; checkout++) {
      const project = await open(files, { env }, (workspace) => {
        workspace.sandbox.allow({ write: [buildCache] });
        workspace.buildCache = buildCache;
      });
      expect((await project.run('test_a.py')).outcomes).toEqual(['test_a: passed']);
      kept.push(fs.readdirSync(path.join(buildCache, 'bytecode')).length);
    }
    expect(kept[0]).toBeGreaterThanOrEqual(2);
    expect(kept[1]).toBe(kept[0]);
  });

  it("has the source folders and the version module of a build, for pytest's own command too", async () => {
    const manifest = (version) => `[project]
name = "shop"
version = "${version}"
[tool.hatch.build]
targets.wheel.packages = ["lib/shop"]
hooks.vcs.version-file = "lib/shop/_version.py"
`;
    const files = {
      'pyproject.toml': manifest('1.2'),
      'lib/shop/__init__.py': 'from ._version import __version__\n',
      'test_a.py': 'import shop\ndef test_a(): assert shop.__version__ == "1.2"\n',
    };
    const { workspace, lay, run } = await open(files, { env });
    expect((await run('test_a.py')).outcomes).toEqual(['test_a: passed']);
    expect(await lay({ 'pyproject.toml': manifest('1.3') })).toBe(false);

    fs.rmSync(path.join(workspace.root, 'lib/shop/_version.py'));
    expect(await ownCommand(workspace)).toContain("assert '1.3' == '1.2'");
  });

  it('starts a pytest that is newer than those tested afresh for each file', async () => {
    const test =
      'import sys\ndef test_a(request): assert not any("Forker" in repr(one) for one in request.config.pluginmanager.get_plugins())\n';
    const files = { 'test_a.py': test, 'test_b.py': 'def test_b(): assert False\n' };
    const { session } = await open(files, { env }, async ({ userRoot }) => {
      (await createVenv(userRoot)).write({ 'pytest-99.0.dist-info/METADATA': 'Name: pytest\nVersion: 99.0\n' });
    });
    expect(await runAll(session)).toEqual(['test_a.py test_a: passed', 'test_b.py test_b: assertion']);
  });

  it('never preloads a package that the project itself provides', async () => {
    const files = {
      'src/iniconfig/__init__.py': 'OWN = True\nclass IniConfig: pass\ndef __getattr__(name): return IniConfig\n',
      'test_a.py': 'import iniconfig\ndef test_a(): assert iniconfig.OWN\n',
    };
    expect((await (await open(files, { env })).run('test_a.py')).outcomes).toEqual(['test_a: passed']);
  });

  it('is installed into the store where a requirement is lacking, and has the commands of the project', async () => {
    const files = {
      'pyproject.toml':
        '[project]\nname = "shop"\nversion = "2"\ndependencies = ["six==1.16.0"]\nscripts = { till = "shop:main" }\n',
      'shop.py': 'def main(): return 3\n',
      'test_a.py': `import importlib.metadata, six, subprocess
def test_versions(): assert (six.__version__, importlib.metadata.version("shop")) == ("1.16.0", "2")
def test_command(): assert subprocess.call(["till"]) == 3
`,
    };
    const project = await open(files, { env });
    expect((await project.run('test_a.py')).outcomes).toEqual(['test_versions: passed', 'test_command: passed']);
    expect(fs.readdirSync(project.workspace.userRoot)).toEqual([]);
  });
});
