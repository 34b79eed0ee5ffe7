import { once } from 'node:events';
import net from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { defaultPolicy, parsePolicy } from '../../../src/config/parse.ts';
import { projectsOf } from '../../../src/replay/projects.ts';
import { readArguments } from '../../../src/runners/playwright/arguments.ts';
import { runner } from '../../../src/runners/playwright/runner.ts';
import { filesOf } from '../../support/conformance.js';
import { copyModules, needs } from '../../support/toolchains.js';
import { modules } from '../../support/webapp.js';
import { createWorkspace, request } from '../../support/workspace.js';

const WEB_APP = filesOf('webapp');
const policy = parsePolicy(String(WEB_APP['.tdd.config.json']), 'the policy');
const spec = (body) => `import { expect, test } from '@playwright/test';\n${body}\n`;

async function open(files, overrides) {
  const workspace = await createWorkspace({ ...WEB_APP, ...files }, overrides);
  await copyModules(modules, workspace.root);
  const session = await workspace.start(runner);
  const run = async (...units) => (await session.run(request(units))).map(({ files: [file] }) => file);
  return { workspace, session, run };
}

describe('finding Playwright', () => {
  it('makes it a second project only where the policy has an app', async () => {
    const { tree } = await createWorkspace(WEB_APP);
    const names = async (given) => (await projectsOf(tree, given)).map((project) => project.runner);
    expect(await names(policy)).toEqual(['node-test', 'playwright']);
    expect(await names(defaultPolicy())).toEqual(['node-test']);
  });

  it("keeps a script's choices, and drops what waits for a person", () => {
    expect(readArguments('e2e/ --headed --reporter html -c a.js --workers=2 --project one two'.split(' '))).toEqual({
      filters: ['e2e/'],
      flags: ['-c', 'a.js', '--workers=2', '--project', 'one', 'two'],
    });
  });
});

describe.runIf(needs('Playwright', modules))('a Playwright session', () => {
  it('reports each kind of outcome once, and a file that does not parse apart from the rest', async () => {
    const { session, run } = await open({
      'playwright.config.js': `export default { testDir: 'e2e', testIgnore: 'old/**', projects: [{ name: 'a' }, { name: 'b' }] };`,
      'e2e/old/gone.spec.js': '',
      'e2e/helper.js': '',
      'e2e/broken.spec.js': spec('test("x", () => { const = 1; });'),
      'e2e/[id].spec.js': spec(`
        test.describe('cart', () => test('passes', () => {}));
        test.skip('is skipped', () => {});
        test.fail('is known to fail', () => expect(1).toBe(2));
        test('fails in one project', ({}, { project }) => expect(project.name, 'the name').toBe('a'));
        test.describe.serial('steps', () => {
          test('throws', ({}, { project }) => { if (project.name === 'b') throw new RangeError('too far'); });
          test('never runs', () => {});
        });`),
    });
    const units = (await session.list()).units.map(({ id }) => id).sort();
    expect(units).toEqual(['e2e/[id].spec.js', 'e2e/broken.spec.js']);

    const [outcomes, broken] = await run(...units);
    expect(outcomes.tests.map(({ name, status, failure }) => [name.join(' > '), status, failure?.kind])).toEqual([
      ['cart > passes', 'passed', undefined],
      ['is skipped', 'skipped', undefined],
      ['is known to fail', 'passed', undefined],
      ['fails in one project', 'failed', 'assertion'],
      ['steps > throws', 'failed', 'exception'],
    ]);
    expect(outcomes.failure).toBeDefined();
    expect(broken).toMatchObject({ tests: [], failure: { kind: 'syntax', file: 'e2e/broken.spec.js', line: 2 } });
  });

  it("gives each file a fresh app, and a failure the app's log", async () => {
    const order = (left) =>
      spec(`test('orders', async ({ request }) => {
        expect(await (await request.post('/', { form: { units: 2 } })).text()).toContain('${left} in stock');
      });`);
    const { run } = await open({ 'e2e/a.spec.js': order(4), 'e2e/b.spec.js': order(3) }, { app: policy.app });
    const [first, second] = await run('e2e/a.spec.js', 'e2e/b.spec.js');
    expect(first.tests[0].failure).toMatchObject({ kind: 'assertion', file: 'e2e/a.spec.js', line: 3 });
    expect(first.tests[0].failure.detail).toMatch(/App log:\norder of 2 from 5$/);
    expect(second.tests).toEqual([{ name: ['orders'], status: 'passed' }]);
  });

  it('takes an app that crashes as an outcome of the commit', async () => {
    const { run } = await open({ 'src/stock.js': 'export {};' }, { app: policy.app });
    const [{ tests, failure }] = await run('e2e/a.spec.js');
    expect(tests).toEqual([]);
    expect(failure.detail).toContain("does not provide an export named 'afterOrder'");
  });

  it('takes a browser that does not start as an error, never a red', async () => {
    const files = { 'e2e/a.spec.js': spec("test('opens', async ({ page }) => {});") };
    const { run } = await open(files, { env: { TDD_BROWSER: '/no/such/browser' } });
    await expect(run('e2e/a.spec.js')).rejects.toThrow('Playwright could not start its browser.');
  });

  it('refuses a config that is tied to another address', async () => {
    const config = { 'playwright.config.js': "export default { use: { baseURL: 'http://localhost:3000' } };" };
    const { session } = await open(config, { app: policy.app });
    await expect(session.list()).rejects.toMatchObject({ remedy: expect.stringContaining('process.env.TDD_APP_URL') });
  });

  it('refuses a server that was running before, which Playwright would test in place of the commit', async () => {
    const earlier = net.createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
    onTestFinished(() => earlier.close());
    await once(earlier, 'listening');
    const { port } = earlier.address();
    const webServer = [{ command: 'node src/server.js', port, reuseExistingServer: true }];
    const config = { 'playwright.config.js': `export default ${JSON.stringify({ testDir: 'e2e', webServer })};` };
    const { session } = await open(config);
    await expect(session.list()).rejects.toThrow(`already listens on port ${port}`);

    await once(earlier.close(), 'close');
    await expect(session.list()).resolves.toMatchObject({ serial: true });
  });
});
