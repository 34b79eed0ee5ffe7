import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { runner } from '../../../src/runners/cargo/runner.ts';
import { hasFailure } from '../../../src/runners/results.ts';
import { append, replace } from '../../support/conformance.js';
import { createRepo, tempFolder } from '../../support/repo.js';
import { needs } from '../../support/toolchains.js';
import { createWorkspace, request } from '../../support/workspace.js';
import { crate, test } from './support.js';

const LIB = 'src/lib.rs';

describe.runIf(needs('cargo'))('a crate from a registry', () => {
  const pages = new Map();
  const registry = http.createServer(({ url }, response) => response.end(pages.get(url)));
  const cargoHome = tempFolder();
  let files;

  beforeAll(async () => {
    await once(registry.listen(0, '127.0.0.1'), 'listening');
    const address = `http://127.0.0.1:${registry.address().port}`;
    const rates = createRepo({ 'Cargo.toml': crate('rates'), [LIB]: 'pub const VAT: u32 = 20;\n' });
    rates.git('archive', '--prefix=rates-0.1.0/', '-o', 'rates.tar.gz', 'HEAD^{tree}');
    const archive = fs.readFileSync(rates.path('rates.tar.gz'));
    const cksum = createHash('sha256').update(archive).digest('hex');
    pages.set('/config.json', JSON.stringify({ dl: address }));
    pages.set('/ra/te/rates', JSON.stringify({ name: 'rates', vers: '0.1.0', deps: [], features: {}, cksum }));
    pages.set('/rates/0.1.0/download', archive);
    files = {
      '.cargo/config.toml': `[registries.own]\nindex = "sparse+${address}/"\n`,
      'Cargo.toml': crate('shop', '[dependencies]\nrates = { version = "0.1", registry = "own" }\n'),
      [LIB]: `pub fn vat() -> u32 {\n    rates::VAT\n}\n${test('taxes', 'assert_eq!(vat(), 20);')}`,
    };
  });
  afterAll(() => registry.close());

  it('is fetched again for evidence where it has gone, and is not compiled again', async () => {
    const repo = createRepo(files).branch();
    repo.commit('test: add failing spec for the total', { [LIB]: append(test('adds', 'assert_eq!(total(1), 21);')) });
    repo.commit('feat: add the total', { [LIB]: append('pub fn total(n: u32) -> u32 {\n    n + vat()\n}\n') });
    const env = { CARGO_HOME: cargoHome };
    await repo.tdd(['audit', '--base', 'main'], { env });
    fs.rmSync(path.join(cargoHome, 'registry'), { recursive: true });
    const { stdout } = await repo.tdd(['evidence', '--base', 'main'], { env });
    expect(stdout).toContain('test result: ok. 2 passed');
    expect(stdout).not.toContain('Compiling rates');
  });

  it('is compiled by one of two checkouts, and each tests its own code', async () => {
    vi.stubEnv('CARGO_HOME', cargoHome);
    const buildCache = tempFolder();
    const fails = async (edits) => {
      const workspace = await createWorkspace(files, { buildCache, env: { CARGO_HOME: cargoHome } });
      workspace.lay(edits);
      const session = await workspace.start(runner, { cargoArgs: [], testArgs: [] });
      return (await session.run(request(['shop/lib']))).some(hasFailure);
    };
    expect(await Promise.all([fails({}), fails({ [LIB]: replace('20', '21') })])).toEqual([false, true]);
    const compiled = globSync('cargo/*/debug/deps/librates-*.rlib', { cwd: buildCache, absolute: true });
    const [first, second] = compiled.map((file) => fs.statSync(file).mtimeMs);
    expect(second).toBe(first);
  });
});
