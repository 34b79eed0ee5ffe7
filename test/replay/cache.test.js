import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { tempFolder } from '../support/repo.js';
import { shopWithCycle, spec } from '../support/shop.js';

const repo = shopWithCycle();
const cache = repo.path('.git/tdd/cache');
const ran = async (args = [], env = {}) => {
  const report = JSON.parse((await repo.tdd(['audit', '--format', 'json', ...args], { env })).stdout);
  expect(report.verdict).toBe('pass');
  return report.stats.ran;
};
let cold;
beforeAll(async () => {
  cold = await ran();
});

it('runs nothing for a second audit, a reworded commit or a rebase onto prose', async () => {
  expect(cold).toBeGreaterThan(0);
  expect(await ran()).toBe(0);
  repo.git('commit', '-q', '--amend', '-m', 'fix: cap it');
  repo.git('switch', '-q', 'main');
  repo.commit('docs: add a readme', { 'README.md': 'Fees.\n' });
  repo.git('rebase', '-q', 'main', 'work');
  expect(await ran()).toBe(0);
});

it('starts cold with --no-cache, and in CI unless it is given a folder', async () => {
  expect(await ran(['--no-cache'])).toBeGreaterThan(0);
  expect(await ran([], { CI: 'true' })).toBeGreaterThan(0);
  expect(await ran(['--cache-dir', cache], { CI: 'true' })).toBe(0);
});

it('takes a damaged entry for a miss', async () => {
  for (const [index, name] of fs.readdirSync(cache).entries()) {
    const file = path.join(cache, name);
    const text = fs.readFileSync(file, 'utf8');
    fs.writeFileSync(file, index % 2 ? text.slice(0, 50) : text.replaceAll('"passed"', '"failed"'));
  }
  expect(await ran()).toBeGreaterThan(0);
});

it('gives two audits at once the same verdict, although the cache cannot be written', async () => {
  const blocked = path.join(tempFolder(), 'file');
  fs.writeFileSync(blocked, '');
  const runs = await Promise.all([ran(['--cache-dir', `${blocked}/cache`]), ran(['--jobs', '1', '--full'])]);
  expect(runs[0]).toBeGreaterThan(0);
});

it('does not keep the failure of a test whose server was down', async () => {
  const server = net.createServer((socket) => socket.end());
  const listen = (port) => new Promise((resolve) => server.listen(port, '127.0.0.1', resolve));
  await listen(0);
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  const connects = `await once(net.connect(${port}, '127.0.0.1').resume(), 'close');`;
  const imports = "import { once } from 'node:events';\nimport net from 'node:net';";
  const shop = shopWithCycle({ 'test/server.test.js': spec('connects', connects, imports) });

  expect((await shop.audit()).suite.failed).toBe(1);
  await listen(port);
  expect((await shop.audit().finally(() => server.close())).suite.failed).toBe(0);
});
