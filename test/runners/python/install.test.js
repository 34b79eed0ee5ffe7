import fs from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { inputsOf } from '../../../src/runners/python/install/inputs.ts';
import { planFor, subjectOf } from '../../../src/runners/python/install/plan.ts';
import { userSettings } from '../../../src/runners/python/install/settings.ts';
import { launchFor } from '../../../src/runners/python/launch.ts';
import { detectProjects } from '../../../src/runners/python/project/detect.ts';
import { openRepo, tempFolder } from '../../support/repo.js';
import { TOOLS } from '../../support/toolchains.js';
import { createWorkspace } from '../../support/workspace.js';
import { serveIndex } from './package-index.js';
import { pythonEnv, runAll, startDetected } from './support.js';

const [env, oldEnv, managers] = [pythonEnv(), pythonEnv('python-old'), pythonEnv('python-managers', 'pipenv')];
const PROJECT = { runner: 'unittest', dir: '.', settings: { args: [] } };
const PASSES = ['test_a.py A > test_a: passed'];

afterEach(() => vi.unstubAllEnvs());

/** A test that passes where these modules have these versions. */
function expecting(versions) {
  const checks = Object.entries(versions).map(
    ([name, version]) => `assert __import__("${name}").VERSION == "${version}"`,
  );
  return { 'test_a.py': `import unittest\nclass A(unittest.TestCase):\n    def test_a(self): ${checks.join('; ')}\n` };
}

async function outcomesOf(files, variables) {
  return runAll(await startDetected(await createWorkspace(files, { env: variables })));
}

describe('the plan of an install', () => {
  async function planOf(files) {
    const { tree } = await createWorkspace({ 'pytest.ini': '', ...files });
    const [project] = await detectProjects(tree);
    const plan = await planFor(await subjectOf(project, tree, '3.12.0'));
    const attempts = plan.attempts({ program: 'tool', base: 'python3', venv: 'venv', python: 'python' });
    const lists = attempts.map(({ files: texts = {} }) => Object.values(texts).map((text) => text.split('\n')));
    return {
      ...plan,
      lists,
      commands: attempts.map(({ steps }) => steps.at(-1).join(' ')),
      inputs: inputsOf(plan, tree),
    };
  }
  const EXTRAS = `[project]
name = "My_Shop"
dependencies = ["attrs>=23; python_version > '3'", "core"]
optional-dependencies = { cli = ["click"], gpu = ["torch"], docs = ["myst"] }
`;

  it("gives pip each line as it is written, and asks no index for the repository's own packages", async () => {
    const { lists } = await planOf({
      'pyproject.toml': `${EXTRAS}[dependency-groups]
dev = ["ruff", { include-group = "test" }]
test = ["my-shop[cli]"]
[tool.hatch.envs.test]
dependencies = ["freezegun"]`,
      'core/pyproject.toml': '[project]\nname = "core"\ndependencies = ["six"]',
      'requirements/Base.md': '',
      'requirements/test.txt': '',
      'requirements/test-oldest.txt': '',
      'tox.ini': '[testenv]\ndeps = mock',
    });
    const attrs = "attrs>=23; python_version > '3'";
    expect(lists).toEqual([
      [['-r requirements/test.txt'], ['mock'], [attrs, 'ruff', 'click', 'six', 'freezegun']],
      [['-r requirements/test.txt'], ['mock'], [attrs, 'click', 'six', 'freezegun']],
    ]);
  });

  it.each([
    ['nothing says which', {}, '--extra cli --extra gpu'],
    ['CI names one', { '.github/workflows/ci.yml': '- run: uv sync --extra cli' }, '--extra cli'],
    ['tox installs the project with one', { 'tox.ini': '[testenv]\ndeps =\n  pytest\n  -e .[gpu]' }, '--extra gpu'],
    ['a Makefile names all', { Makefile: 'a:\n\tuv sync --all-extras' }, '--extra cli --extra gpu'],
    ['a Makefile names none', { Makefile: 'a:\n\tuv run pytest' }, ''],
  ])('has the right extras where %s', async (_, more, expected) => {
    const { commands } = await planOf({ 'pyproject.toml': EXTRAS, 'uv.lock': '', ...more });
    expect(commands[0].match(/--extra \w+/g)?.join(' ') ?? '').toBe(expected);
  });

  it('takes the packages that CI installs with pytest, where no file lists any for tests', async () => {
    const ci = { '.github/workflows/ci.yml': "run: pip install -U pytest 'freezegun>=1' -c pins -e . && pytest" };
    expect((await planOf(ci)).lists).toEqual([[['pytest', 'freezegun>=1']]]);
    expect((await planOf({ ...ci, 'tox.ini': '[testenv]\ndeps = mock' })).lists).toEqual([[['mock']]]);
  });

  it('depends on every file that a requirements file leads to, however it was saved', async () => {
    const { inputs, needs } = await planOf({
      'requirements.txt': '\uFEFF-r deps/a.in\r\nsix==1 \\\r\n  --hash=sha256:0  # pinned\r\n',
      'deps/a.in': '--constraint=../pins\n-r a.in\n',
      pins: Buffer.from('\uFEFFidna==3\r\n', 'utf16le'),
    });
    expect(inputs).toEqual(['deps/a.in', 'pins', 'requirements.txt']);
    expect(needs).toMatchObject({ required: ['six==1'], constraints: ['idna==3'] });
  });

  it.each([
    ['uv', { 'pyproject.toml': '[tool.uv.sources]\na = { git = "https://example.com/a" }' }],
    ['Poetry', { 'pyproject.toml': '[tool.poetry.dependencies]\na = { git = "https://example.com/a" }' }],
    ['PDM', { 'pyproject.toml': '', 'pdm.lock': '' }],
    ['Pipenv', { Pipfile: '' }],
    ['Conda', { 'environment.yml': 'dependencies: [numpy]' }],
    [undefined, { 'environment.yml': 'dependencies: [jupyter]', 'requirements.txt': 'numpy' }],
  ])('is left to the manager that the files call for: %s', async (name, files) => {
    expect((await planOf(files)).tool?.name).toBe(name);
  });
});

it('gives an installer sign-ins only for the servers that the base names, and never those for publishing', () => {
  const home = openRepo(tempFolder());
  home.write({
    '.netrc': 'machine own.example login a password own\nmachine bank.example\n login a\n password bank\n',
    '.config/pypoetry/auth.toml': '[pypi-token]\npypi = "publish"\n[http-basic.own]\npassword = "poetry"\n',
  });
  const variables = {
    HOME: home.root,
    XDG_CONFIG_HOME: undefined,
    UV_INDEX_OWN_PASSWORD: 'uv',
    UV_PUBLISH_TOKEN: 'publish',
  };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const secretsFor = (wanted, ofBase) =>
    JSON.stringify(userSettings({ wanted, ofBase })).match(/password own|bank|publish|"uv"|poetry\\"/g);

  expect(secretsFor(['own.example'], ['own.example']).sort()).toEqual(['"uv"', 'password own', 'poetry\\"']);
  expect(secretsFor(['other.example'], ['own.example'])).toBeNull();
});

describe.runIf(env && oldEnv)('the interpreter', () => {
  const PATH = ['python', 'python-old'].map((name) => path.join(TOOLS, name, 'bin')).join(path.delimiter);
  const launchOf = async (files) => launchFor(PROJECT, await createWorkspace(files, { env: { ...env, PATH } }));

  it.each([
    ['.python-version', '3.8.1\r\n'],
    ['pyproject.toml', '[project]\nrequires-python = "<3.9"'],
  ])('is the one that %s chooses', async (file, text) => {
    const { python } = await launchOf({ [file]: text });
    expect((await execa(python, ['--version'])).stdout).toMatch(/^Python 3\.8\./);
  });

  it('is named where it is missing, and so is a manager', async () => {
    await expect(launchOf({ '.python-version': '3.99' })).rejects.toThrow('needs Python ==3.99.* (.python-version)');
    await expect(launchOf({ 'pyproject.toml': '', 'uv.lock': '' })).rejects.toThrow('uv.lock, and uv is not installed');
  });
});

describe.runIf(managers)('an install', () => {
  let index;
  beforeAll(async () => {
    const packages = [
      ['rates', '1.0', ['rounding']],
      ['rounding', '1.0', []],
      ['rounding', '2.0', []],
      ['helper', '1.0', []],
    ];
    index = await serveIndex(packages, managers);
  });

  /** Runs a manager in the user's working tree, and gives a file that it wrote. */
  async function written(folder, file, [program, ...args]) {
    await execa(program, args, { cwd: folder, env: { ...managers, HOME: tempFolder(), VIRTUAL_ENV: undefined } });
    return { [file]: fs.readFileSync(path.join(folder, file), 'utf8') };
  }

  it("by pip keeps the project's index for every list, and shows a build none of the user's secrets", async () => {
    vi.stubEnv('DEPLOY_TOKEN', 'canary');
    const files = {
      'requirements.txt': '-r deps/base.in\n./libs/spy\n',
      'deps/base.in': `--index-url ${index.url}\nrates\nrounding==1.0\n`,
      'tox.ini': '[testenv]\ndeps = helper\n',
      'libs/spy/pyproject.toml': '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
      'libs/spy/backend.py': `import os, shutil
assert "DEPLOY_TOKEN" not in os.environ and os.environ["HOME"] != ${JSON.stringify(process.env.HOME)}
def build_wheel(folder, *_, **__): return os.path.basename(shutil.copy("helper-1.0-py3-none-any.whl", folder))
`,
      'libs/spy/helper-1.0-py3-none-any.whl': fs.readFileSync(path.join(index.folder, 'helper-1.0-py3-none-any.whl')),
      'libs/spy/helper.py': 'VERSION = "from the checkout"\n',
      ...expecting({ rates: '1.0', rounding: '1.0', helper: 'from the checkout' }),
    };
    const workspace = await createWorkspace(files, { env: { ...managers, DEPLOY_TOKEN: undefined } });
    expect(await runAll(await startDetected(workspace))).toEqual(PASSES);
  });

  it("by uv follows the lockfile's indirect packages, and reuses the user's environment only where it agrees", async () => {
    const pyproject = `[project]
name = "shop"
version = "0"
dependencies = ["rates"]
[[tool.uv.index]]
url = "${index.url}"
default = true`;
    const workspace = await createWorkspace({ 'pyproject.toml': pyproject }, { env: managers });
    const { userRoot } = workspace;
    openRepo(userRoot).write({ 'pyproject.toml': pyproject });
    workspace.lay(await written(userRoot, 'uv.lock', ['uv', 'sync', '--upgrade-package', 'rounding==1.0']));
    expect((await launchFor(PROJECT, workspace)).python).toBe(path.join(userRoot, '.venv/bin/python'));

    const bumped = await written(userRoot, 'uv.lock', ['uv', 'lock', '--upgrade']);
    const before = fs.readdirSync(userRoot, { recursive: true });
    workspace.lay({ ...bumped, ...expecting({ rounding: '2.0' }) });
    expect(await runAll(await startDetected(workspace))).toEqual(PASSES);
    expect(fs.readdirSync(userRoot, { recursive: true })).toEqual(before);
  });

  it('by Poetry has its source, its markers and its optional groups', async () => {
    const pyproject = `[tool.poetry]
package-mode = false
source = [{ name = "own", url = "${index.url}" }]
dependencies = { python = "^3.8", rates = { version = "*", python = ">=3.8" } }
[tool.poetry.group.test]
optional = true
dependencies = { helper = { version = "*", markers = "os_name == 'posix'" } }`;
    const user = openRepo(tempFolder());
    user.write({ 'pyproject.toml': pyproject, 'poetry.toml': 'virtualenvs.create = false' });
    const lock = await written(user.root, 'poetry.lock', ['poetry', 'lock']);
    const files = { 'pyproject.toml': pyproject, ...lock, ...expecting({ rates: '1.0', helper: '1.0' }) };
    expect(await outcomesOf(files, managers)).toEqual(PASSES);
  });

  it('by Pipenv has its source and its development packages', async () => {
    const Pipfile = `[[source]]\nname = "own"\nurl = "${index.url}"\nverify_ssl = false\n[dev-packages]\nhelper = "*"\n`;
    expect(await outcomesOf({ Pipfile, ...expecting({ helper: '1.0' }) }, managers)).toEqual(PASSES);
  });
});
