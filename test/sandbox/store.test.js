import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { borrowFiles } from '../../src/runners/borrow.ts';
import { withoutCredentials } from '../../src/runners/maven/home.ts';
import { buildCacheOf, fillOnce } from '../../src/runners/store.ts';
import { trimStore } from '../../src/runners/store-limit.ts';
import { openRepo, tempFolder } from '../support/repo.js';
import { shopWithCycle, spec } from '../support/shop.js';

afterEach(() => vi.unstubAllEnvs());

it('trims the store to its limit, the least recently used first, and spares what may be in use', async () => {
  const store = tempFolder();
  const hoursAgo = {
    'builds/now': 0,
    'builds/also-now': 0,
    'python/today': 2,
    'node/shop/yesterday': 24,
    'go/old': 999,
  };
  for (const [entry, hours] of Object.entries(hoursAgo)) {
    openRepo(store).write({ [`${entry}/data`]: randomBytes(900_000), [`${entry}/.tdd-ready`]: '' });
    const used = new Date(Date.now() - hours * 3_600_000);
    fs.utimesSync(path.join(store, entry, '.tdd-ready'), used, used);
  }
  const left = () => Object.keys(hoursAgo).filter((entry) => fs.existsSync(path.join(store, entry)));

  await trimStore(store, 100);
  expect(left().length).toBe(4);
  await trimStore(store, 3);
  expect(left()).toEqual(['builds/now', 'builds/also-now', 'python/today']);
  await trimStore(store, 1);
  expect(left()).toEqual(['builds/now', 'builds/also-now']);
});

it('trims the store after an audit has ended, so that nobody waits for it', async () => {
  const env = { XDG_CACHE_HOME: tempFolder() };
  const store = openRepo(path.join(env.XDG_CACHE_HOME, 'tdd-audit'));
  const old = Array.from({ length: 300 }, (_, index) => `python/${index}`);
  store.write({ 'last-trim': '' });
  for (const entry of old) store.write({ [`${entry}/data`]: 'data', [`${entry}/.tdd-ready`]: '' });
  const longAgo = new Date(0);
  for (const file of ['last-trim', ...old.map((entry) => `${entry}/.tdd-ready`)]) {
    fs.utimesSync(store.path(file), longAgo, longAgo);
  }

  await shopWithCycle().tdd(['audit'], { env });
  expect(fs.readdirSync(store.path('python')).length).toBeGreaterThan(0);
  await vi.waitFor(() => expect(fs.readdirSync(store.path('python'))).toEqual([]), 60_000);
});

it('gives each branch of each repository a build cache of its own', () => {
  vi.stubEnv('XDG_CACHE_HOME', tempFolder());
  const caches = [
    ['/a', 'main'],
    ['/a', 'work'],
    ['/b', 'main'],
    ['/a', 'main'],
  ].map((owner) => buildCacheOf(...owner));
  expect(caches.map((cache) => caches.indexOf(cache))).toEqual([0, 1, 2, 0]);
});

it('lends shared files as links, keeps what the branch has made, and writes through no link of its own', () => {
  const [shared, own, elsewhere] = [tempFolder(), tempFolder(), tempFolder()];
  openRepo(shared).write({ 'a/lib.jar': 'shared', 'a/notes.txt': 'shared', 'b/lib.jar': 'shared', 'c.jar': 'shared' });
  openRepo(own).write({ 'c.jar': 'own' });
  fs.symlinkSync(elsewhere, path.join(own, 'b'));
  borrowFiles(shared, own, (name) => name.endsWith('.txt'));

  const isLink = (file) => fs.lstatSync(path.join(own, file)).isSymbolicLink();
  expect(['a/lib.jar', 'a/notes.txt', 'b', 'c.jar'].map(isLink)).toEqual([true, false, false, false]);
  expect(fs.readdirSync(elsewhere)).toEqual([]);
  fs.rmSync(path.join(shared, 'a/lib.jar'));
  borrowFiles(shared, own);
  expect(fs.readdirSync(path.join(own, 'a'))).toEqual(['notes.txt']);
});

it("keeps Maven's mirrors and repositories, and none of its credentials", () => {
  const settings = withoutCredentials(`<?xml version="1.0"?><settings xmlns="http://maven.apache.org/SETTINGS/1.0.0">
    <servers><server><id>own</id><password>canary</password></server></servers>
    <mirrors><mirror><id>own</id><url>https://me:canary@repo.example/m2</url><mirrorOf>*</mirrorOf></mirror></mirrors>
    <proxies><proxy><host>proxy.example</host><username>canary</username><password>canary</password></proxy></proxies>
    <profiles><profile><id>a</id><properties><gpg.passphrase>canary</gpg.passphrase></properties></profile></profiles>
  </settings>`);
  expect(settings).not.toContain('canary');
  expect(settings).toContain('<mirror><id>own</id><url>https://repo.example/m2</url><mirrorOf>*</mirrorOf></mirror>');
  expect(settings).toContain('<host>proxy.example</host>');
});

describe('a home that cannot be written', () => {
  const home = path.join(tempFolder(), 'a file');
  fs.writeFileSync(home, '');

  it('does not stop an audit that installs nothing', async () => {
    expect((await shopWithCycle().tdd(['audit'], { env: { HOME: home, XDG_CACHE_HOME: '' } })).exitCode).toBe(0);
  });

  it('gets a remedy where there is something to install', async () => {
    const filling = fillOnce(path.join(home, 'python/a'), { timeouts: { install: 1 } }, async () => {});
    await expect(filling).rejects.toMatchObject({ remedy: expect.stringContaining('XDG_CACHE_HOME') });
  });
});

it('keeps a secret that a test prints out of the cache, which tdd clean then empties with the store', async () => {
  const env = { XDG_CACHE_HOME: tempFolder(), SHOP_KEY: 'canary-of-the-shop' };
  const repo = shopWithCycle({ '.tdd.config.json': JSON.stringify({ env: { pass: ['SHOP_KEY'] } }) });
  repo.commit('test: print', { 'test/key.test.js': spec('prints', 'assert.equal(process.env.SHOP_KEY, "other");') });
  await repo.tdd(['audit'], { env });
  const [cache, store] = [repo.path('.git/tdd/cache'), path.join(env.XDG_CACHE_HOME, 'tdd-audit')];
  const cached = fs.readdirSync(cache).map((name) => fs.readFileSync(path.join(cache, name), 'utf8'));
  expect(cached.join()).toContain('[redacted]');
  expect(cached.join()).not.toContain(env.SHOP_KEY);

  repo.write({ '.git/tdd/kept.txt': 'not a result' });
  expect(fs.readdirSync(store)).not.toEqual([]);
  expect((await repo.tdd(['clean'], { env })).stdout).toMatch(/^Emptied the result cache.*\nEmptied the store/);
  expect([fs.readdirSync(cache), fs.readdirSync(store), repo.read('.git/tdd/kept.txt')]).toEqual([
    [],
    [],
    'not a result',
  ]);
});
