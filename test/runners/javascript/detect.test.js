import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { javascriptRunner } from '../../../src/runners/javascript/define.ts';
import { commandSteps } from '../../../src/runners/javascript/detect/steps.ts';
import { shellLine } from '../../../src/system/text.ts';
import { treeOf } from './checkouts.js';

const packaged = (name, testModule) =>
  javascriptRunner({
    name,
    packageName: name,
    testModule,
    argumentsIn: ([program, ...args]) => (program === name ? args : undefined),
    configFile: new RegExp(`^${name}\\.(config|workspace)\\.`),
    manifestKeys: [name],
  });
const [vitest, jest] = [packaged('vitest', 'vitest'), packaged('jest', '@jest/globals')];
const node = javascriptRunner({
  name: 'node-test',
  testModule: 'node:test',
  argumentsIn: ([program, ...args]) => (program === 'node' && args.includes('--test') ? args : undefined),
  configFile: /^$/,
  manifestKeys: [],
});

async function projectsOf(files) {
  const tree = await treeOf(files);
  return (await Promise.all([vitest, jest, node].map((runner) => runner.detect(tree)))).flat();
}
const found = async (files) => (await projectsOf(files)).map(({ runner, dir }) => `${runner} in ${dir}`);
const script = (test, rest = {}) => ({ scripts: { test }, ...rest });
const PLAIN = { args: [], nodeArgs: [], env: {}, before: [] };

describe('a test script', () => {
  it.each([
    ['jest --ci "src/a b" test/*.js', { args: ['--ci', 'src/a b', 'test/*.js'] }],
    ['TZ=UTC cross-env A="1 2" npx --no-install jest', { env: { TZ: 'UTC', A: '1 2' } }],
    ['export A=1 && B="${A}x${C:-y}" jest', { env: { A: '1', B: '1xy' } }],
    ['NODE_OPTIONS="$NODE_OPTIONS --no-warnings" jest', { env: { NODE_OPTIONS: ' --no-warnings' } }],
    ['pnpm exec jest -i', { args: ['-i'] }],
    ['yarn jest -i', { args: ['-i'] }],
    ['c8 -r lcov --all ./node_modules/.bin/jest && c8 report', {}],
    ['dotenv -e .env.test -- jest', { envFiles: ['.env.test'] }],
    [
      'node --experimental-vm-modules node_modules/jest/bin/jest.js -i',
      { args: ['-i'], nodeArgs: ['--experimental-vm-modules'] },
    ],
    ['node --expose-gc $(yarn bin jest)', { nodeArgs: ['--expose-gc'] }],
    ['jest 2>&1 | tee log', {}],
    ["jest $(find test -name '*.spec.js')", { args: ['test/**/*.spec.js'] }],
    ['jest && npm run build && flow', {}],
    ['npm run unit -- --ci', { args: ['-i', '--ci'] }],
    ['run-s lint build unit', { args: ['-i'], before: ['tsc -p .', 'cp "a b"/* out'] }],
    ['npm run lint; tsc --noEmit && prettier -c . && jest', {}],
    ['A=1 yarn build && jest', { before: ['export A=1; tsc -p .', 'export A=1; cp "a b"/* out'] }],
    ['(rm out || true) && jest', { before: ['rm out || true'] }],
    ['jest --clearCache && jest -i', { args: ['-i'] }],
    ['npm test || jest; jest', {}],
  ])('%s', async (test, settings) => {
    const scripts = { test, unit: 'jest -i', lint: 'node check.js', build: 'tsc -p . && cp "a b"/* out' };
    expect(await projectsOf({ 'package.json': { scripts } })).toEqual([
      { runner: 'jest', dir: '.', settings: { ...PLAIN, ...settings } },
    ]);
  });

  it('runs after pretest, in the folder that it changes to', async () => {
    const scripts = { pretest: 'eslint . && make', test: 'cd web && vitest run' };
    expect(await projectsOf({ 'package.json': { scripts } })).toEqual([
      { runner: 'vitest', dir: 'web', settings: { ...PLAIN, args: ['run'], before: ['cd .. || exit; make'] } },
    ]);
  });

  it('hands any arguments on unchanged, and no text breaks the reader', () => {
    const word = fc.stringMatching(/^[\w &;|<>"'*#=é\\-]+$/);
    const survives = (args) =>
      void expect(commandSteps({}, shellLine(['jest', ...args]))[0].argv).toEqual(['jest', ...args]);
    fc.assert(fc.property(fc.array(word), survives), { seed: 1 });
    const isRead = (line) => Array.isArray(commandSteps({ scripts: { a: line } }, `yarn a; ${line}`));
    fc.assert(fc.property(fc.string(), isRead), { seed: 1 });
  });
});

describe('detection', () => {
  const TEST = { 'test/a.test.js': "it('works', () => {});" };
  const withJest = { devDependencies: { jest: '^29' } };
  const members = { 'packages/a/package.json': script('vitest run'), 'packages/b/package.json': script('jest') };
  const root = (test) => ({ 'package.json': script(test, { workspaces: ['packages/*'] }), ...members });

  it.each([
    ['a dependency with no script', { 'web/package.json': withJest }, ['jest in web']],
    ['a config with no script', { 'package.json': {}, 'vitest.config.ts': '' }, ['vitest in .']],
    [
      "npm's placeholder",
      { 'package.json': script('echo "Error: no test specified" && exit 1', withJest) },
      ['jest in .'],
    ],
    [
      'two suites in one script',
      { 'package.json': { scripts: { test: 'vitest run unit && eslint . && vitest run api' } } },
      ['vitest in .', 'vitest in .'],
    ],
    ['test:unit', { 'package.json': { scripts: { 'test:unit': 'vitest' } } }, ['vitest in .']],
    ['node:test with no manifest', { 'lib/a.test.mjs': "import test from 'node:test';" }, ['node-test in .']],
    ['a manifest with a byte order mark', { 'package.json': `\uFEFF${JSON.stringify(script('jest'))}` }, ['jest in .']],
    ['the script over a leftover dependency', { 'package.json': script('vitest', withJest) }, ['vitest in .']],
    ['nothing for a runner with no adapter', { 'package.json': script('uvu', withJest) }, []],
    [
      'globals as Jest, of two runners',
      { 'package.json': { devDependencies: { jest: '*', vitest: '*' } }, ...TEST },
      ['jest in .'],
    ],
    [
      'the imported one of two runners',
      { 'package.json': { devDependencies: { jest: '*', vitest: '*' } }, 'a.test.js': "import 'vitest';" },
      ['vitest in .'],
    ],
    ['the packages that a root delegates to', root('pnpm -r test'), ['vitest in packages/a', 'jest in packages/b']],
    ['the same under Turborepo', root('turbo run test'), ['vitest in packages/a', 'jest in packages/b']],
    ['one project for a root that covers its workspaces', root('vitest run'), ['vitest in .', 'jest in packages/b']],
    [
      'the same with projects',
      { ...root('vitest'), 'vitest.config.js': "projects: ['packages/*']" },
      ['vitest in .', 'jest in packages/b'],
    ],
    [
      'a workspace that the root leaves out',
      { ...root('vitest'), 'vitest.config.js': "include: ['src/**']" },
      ['vitest in .', 'vitest in packages/a', 'jest in packages/b'],
    ],
    [
      'no root that only holds the dependency',
      { 'package.json': withJest, 'api/package.json': script('jest') },
      ['jest in api'],
    ],
    [
      'no fixture, example or docs site',
      {
        'test/fixtures/a/package.json': '{',
        'test/app/package.json': script('jest'),
        'examples/a/package.json': script('jest'),
        'website/package.json': withJest,
      },
      [],
    ],
    [
      'a workspace, whatever its name',
      {
        'package.json': {},
        'pnpm-workspace.yaml': 'packages:\n  - libs/*\n',
        'libs/template/package.json': script('jest'),
      },
      ['jest in libs/template'],
    ],
  ])('finds %s', async (_, files, expected) => {
    expect(await found(files)).toEqual(expected);
  });

  it("gives each package the root's build", async () => {
    const [{ settings }] = await projectsOf(root('tsc -b && npm test --workspaces'));
    expect(settings.shared).toEqual({ dir: '.', before: ['tsc -b'] });
  });

  it('names a manifest that is broken', async () => {
    await expect(found({ 'web/package.json': '{ "name": }' })).rejects.toThrow('web/package.json is not valid JSON.');
  });
});

describe('the policy', () => {
  const configure = async (runner, settings) =>
    runner.configure({ dir: '.', ...settings }, await treeOf({ 'package.json': script('jest -i') }));

  it('names a runner, or implies one by its command', async () => {
    expect((await configure(jest, { testRunner: 'jest' })).settings.args).toEqual(['-i']);
    expect((await configure(jest, { testCommand: ['npm', 'test', '--', 'a b'] })).settings.args).toEqual(['-i', 'a b']);
    expect((await configure(vitest, { testRunner: 'vitest' })).settings).toEqual(PLAIN);
    expect(await configure(vitest, { testCommand: 'npm test' })).toBeUndefined();
    expect(await configure(jest, { testCommand: 'jest', report: { format: 'tap' } })).toBeUndefined();
  });

  it('may not name one runner and start another', async () => {
    await expect(configure(jest, { testRunner: 'jest', testCommand: 'make test' })).rejects.toThrow(
      'does not start jest',
    );
  });
});

describe('the harness', () => {
  it('is config and setup files, and not tests or source', () => {
    const harness = ['web/jest.config.ts', '.babelrc', 'jest.setup.js', 'src/setupTests.ts'];
    const others = ['package.json', 'src/setup.js', 'test/test-setup.test.js', 'vitest.config.ts'];
    expect([...harness, ...others].filter(jest.isHarness)).toEqual(harness);
  });

  it('is put back in a manifest, and nothing else is', () => {
    const restore = (earlier, later) => jest.manifest.restoreHarness('package.json', JSON.stringify(earlier), later);
    const earlier = { scripts: { test: 'npm run unit', unit: 'jest', build: 'a' } };
    const later = { scripts: { test: 'npm run unit', unit: 'jest -t x', build: 'b' }, jest: {}, type: 'module' };
    expect(JSON.parse(restore(earlier, JSON.stringify(later)))).toEqual({
      scripts: { ...earlier.scripts, build: 'b' },
      type: 'module',
    });
    const bumped = ` ${JSON.stringify({ ...earlier, version: '2' })}\r\n`;
    expect(restore(earlier, bumped)).toBe(bumped);
  });
});

describe('a change that no trace names', () => {
  const entry = { mode: 'file', oid: '1' };
  const trace = { loads: ['app/src/cart.js', 'libs/money/index.ts'], reads: [], lists: [], beyond: 'nothing' };
  const project = { runner: 'jest', dir: 'app', settings: { ...PLAIN, args: ['--config', 'ci.json'] } };
  const reaching = (paths, before) =>
    paths.filter((path) => jest.reaches({ path, before, after: entry }, trace, project));

  it('reaches a result where it is a setting of the project or of what it loaded', () => {
    const settings = [
      'yarn.lock',
      'app/jest.config.js',
      'app/ci.json',
      'app/.env.test',
      'libs/money/package.json',
      'base/tsconfig.json',
    ];
    expect(reaching([...settings, 'website/package.json', 'website/yarn.lock', 'app/src/cart.ts'], entry)).toEqual(
      settings,
    );
  });

  it('reaches it where an import may now resolve to an added file', () => {
    const rivals = ['app/src/cart.ts', 'app/src/cart/index.js', 'libs/money.js', 'app/__mocks__/fs.js'];
    expect(reaching([...rivals, 'app/src/till.js', 'app/src/cart.test.js'], undefined)).toEqual(rivals);
  });
});
