import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { RunTimeout } from '../../../src/runners/failures.ts';
import { runner } from '../../../src/runners/node-test/runner.ts';
import { NODES } from '../../support/nodes.js';
import { openRepo } from '../../support/repo.js';
import { needs, npmPackages } from '../../support/toolchains.js';
import { createWorkspace, request } from '../../support/workspace.js';

const tsx = await npmPackages('tsx@4');
const unitsOf = async (session) => (await session.list()).units.map(({ id }) => id);
const testOf = (body) => `require('node:test')('a', () => { ${body} });`;

const CART = 'export const one = (): number => 1;\nexport function two(): number {\n  return 2;\n}\n';
const TYPESCRIPT = {
  'package.json': '{ "type": "module" }',
  'src/cart.ts': CART,
  'src/broken.ts': '\nconst (',
  'cart.test.ts': `import test from 'node:test'; import { one } from './src/cart.ts'; test('a', () => { one(); });`,
  'syntax.test.ts': `import './src/broken.ts';`,
};

async function expectTypeScriptToRun(session) {
  const [cart, syntax] = await session.run(request(await unitsOf(session), { cover: ['src/cart.ts'] }));
  expect(cart.files[0].tests).toEqual([{ name: ['a'], status: 'passed' }]);
  expect(cart.trace).toMatchObject({ loads: ['cart.test.ts', 'src/cart.ts'], lists: [], beyond: 'nothing' });
  expect(cart.trace.reads).not.toContain('src/cart.ts');
  expect(cart.coverage['src/cart.ts'].unrun.map((span) => CART.slice(...span)).join()).toContain('return 2');
  expect(syntax.files[0].failure).toMatchObject({ kind: 'syntax', file: 'src/broken.ts' });
}

describe.each(NODES)('node:test on Node $major', ({ major, env }) => {
  it.each([[''], ['lib/**/*.test.js test.js'], major === 20 ? ['lib'] : ['"lib/**/*.test.js"']])(
    'lists the files that `node --test %s` runs',
    async (words) => {
      const names = ['test.js', 'test/help.cjs', 'lib/a.test.js', 'lib/b.js', 'lib/in/c.test.js', '.hid/test-d.js'];
      const script = `node --test ${words}`;
      const text = `require('fs').appendFileSync('ran', require('path').relative('.', __filename) + '\\n');`;
      const files = Object.fromEntries([...names, 'e.test.ts', 'e.spec.js'].map((name) => [name, text]));
      const manifest = JSON.stringify({ scripts: { test: script } });
      const workspace = await createWorkspace({ ...files, 'package.json': manifest }, { env });
      const [{ settings }] = await runner.detect(workspace.tree);
      const repo = openRepo(workspace.root);
      await repo.run('sh', ['-c', script], { env });
      expect(await unitsOf(await workspace.start(runner, settings))).toEqual(
        repo.read('ran').trim().split('\n').sort(),
      );
    },
  );

  if (major > 20)
    it('strips types', async () => {
      const workspace = await createWorkspace(TYPESCRIPT, { env });
      await expectTypeScriptToRun(await workspace.start(runner, { args: ['--experimental-strip-types', '--test'] }));
    });

  it.runIf(needs('tsx', tsx))('runs TypeScript through tsx', async () => {
    const workspace = await createWorkspace(TYPESCRIPT, { env });
    fs.symlinkSync(tsx, path.join(workspace.root, 'node_modules'));
    await expectTypeScriptToRun(await workspace.start(runner, { args: ['tsx', '--test'] }));
  });

  if (major >= 24)
    it('runs a global setup', async () => {
      const files = {
        'up.js': `exports.globalSetup = () => require('fs').writeFileSync('made', '');`,
        'a.test.js': testOf(`require('fs').statSync('made')`),
      };
      const workspace = await createWorkspace(files, { env });
      const session = await workspace.start(runner, { args: ['--test', '--test-global-setup', './up.js'] });
      expect(await session.list()).toMatchObject({ serial: true, harness: ['up.js'] });
      const [{ files: results }] = await session.run(request(['a.test.js']));
      expect(results).toEqual([{ file: 'a.test.js', tests: [{ name: ['a'], status: 'passed' }] }]);
    });
});

describe('a node:test session', () => {
  it('keeps the setup files and drops the reporters of a script in a subfolder', async () => {
    const workspace = await createWorkspace({
      'app/setup.js': 'globalThis.ready = true;',
      'app/a.test.js': testOf(`ready; try { require('./optional') } catch {}`),
    });
    const args = ['-r', './setup', '--test', '--test-reporter', 'absent', '--test-concurrency=1', '--watch'];
    const session = await workspace.start(runner, { args }, 'app');
    expect(await session.list()).toMatchObject({ harness: ['app/setup.js'], serial: true });
    expect(await session.run(request(['app/a.test.js']))).toMatchObject([
      { files: [{ tests: [{ status: 'passed' }] }], trace: { loads: ['app/a.test.js', 'app/setup.js'], lists: ['.'] } },
    ]);
  });

  it('names the source of a test file that a build made', async () => {
    const workspace = await createWorkspace({ 'src/cart/a.test.ts': '', 'src/tax/a.test.ts': '' });
    openRepo(workspace.root).write({ 'dist/tax/a.test.js': testOf('') });
    const { units } = await (await workspace.start(runner, { args: ['--test', 'dist/*/*.js'] })).list();
    expect(units).toEqual([{ id: 'dist/tax/a.test.js', files: ['src/tax/a.test.ts'] }]);
  });

  it('leaves out later files after a failure, when asked', async () => {
    const workspace = await createWorkspace({ 'a.js': testOf('throw 1'), 'b.js': testOf('') });
    const session = await workspace.start(runner, { args: ['--test', '--test-concurrency=1'] });
    expect(await session.run(request(['a.js', 'b.js'], { bail: true }))).toHaveLength(1);
  });

  it('gives no outcome for a process that hangs, is killed, or does not start', async () => {
    const files = { 'loops.js': testOf('for (;;);'), 'dies.js': testOf(`process.kill(process.pid, 'SIGKILL')`) };
    const workspace = await createWorkspace(files);
    const session = await workspace.start(runner);
    await expect(session.run(request(['loops.js'], { timeoutSeconds: 0.3 }))).rejects.toThrow(RunTimeout);
    await expect(session.run(request(['dies.js']))).rejects.toThrow('stopped without a report');
    await expect(
      (await workspace.start(runner, { args: ['--absent'] })).run(request(['dies.js'])),
    ).rejects.toMatchObject({
      output: expect.stringContaining('bad option: --absent'),
    });
  });
});
