import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { expect, it } from 'vitest';
import { buildCacheOf, storeFolder } from '../../../src/runners/store.ts';
import { createRepo, openRepo, tempFolder } from '../../support/repo.js';
import { needs, TOOLS } from '../../support/toolchains.js';
import { env, hasGo } from './support.js';

const OLD_GO = path.join(TOOLS, 'go-old/bin');
const CYCLE = { verdict: 'pass', commits: [{ phase: 'red' }, { phase: 'green' }] };

/** Commits a red and its green in `dir`, and audits them. */
async function auditCycle(repo, dir, variables) {
  repo.branch().commit('test: add failing spec for the fee', {
    [`${dir}/fee_test.go`]:
      'package shop\nimport "testing"\nfunc TestFee(t *testing.T) {\n\tif Fee(3) != 6 {\n\t\tt.Fatal("wrong")\n\t}\n}\n',
  });
  repo.commit('feat: charge a fee', {
    [`${dir}/fee.go`]: 'package shop\nfunc Fee(hours int) int { return hours * 2 }\n',
  });
  return JSON.parse(
    (await repo.tdd(['audit', '--base', 'main', '--format', 'json', '--jobs', '1'], { env: variables })).stdout,
  );
}

it.runIf(needs('Go 1.17', fs.existsSync(OLD_GO)))('audits a cycle under Go 1.17', async () => {
  const repo = createRepo({ 'go.mod': 'module shop\ngo 1.17\n', 'shop.go': 'package shop\n' });
  const variables = { PATH: `${OLD_GO}${path.delimiter}${process.env.PATH}`, GOFLAGS: '-mod=mod' };
  expect(await auditCycle(repo, '.', variables)).toMatchObject(CYCLE);
});

/** The variables under which Go finds the module example.com/rates, with this code, in a folder. */
function offering(code) {
  const proxy = createRepo({ 'go.mod': 'module example.com/rates\n', 'rates.go': `package rates\n${code}` });
  const versions = openRepo(tempFolder());
  const at = 'example.com/rates/@v/v1.0.0';
  versions.write({ [`${at}.mod`]: proxy.read('go.mod'), [`${at}.info`]: '{"Version":"v1.0.0"}' });
  proxy.git('archive', '--prefix=example.com/rates@v1.0.0/', '-o', versions.path(`${at}.zip`), 'HEAD');
  return { ...env, GOPROXY: `file://${versions.root}`, GOSUMDB: 'off', GOFLAGS: '-modcacherw' };
}

it.runIf(hasGo)('downloads what a sibling in a go.work requires, for the audit and for evidence', async () => {
  const repo = createRepo({
    'go.work': 'go 1.21\nuse (\n\t./app\n\t./lib\n)\n',
    'lib/go.mod': 'module example.com/lib\ngo 1.21\nrequire example.com/rates v1.0.0\n',
    'lib/lib.go': 'package lib\nimport _ "example.com/rates"\n',
    'app/go.mod': 'module example.com/app\ngo 1.21\n',
    'app/shop.go': 'package shop\nimport _ "example.com/lib"\n',
  });
  const offline = offering('');
  await repo.run('go', ['mod', 'tidy'], { cwd: repo.path('lib'), env: { ...offline, GOMODCACHE: tempFolder() } });
  repo.commit('chore: add the sums');
  const variables = { ...offline, GOMODCACHE: tempFolder() };
  expect(await auditCycle(repo, 'app', variables)).toMatchObject(CYCLE);
  expect((await repo.tdd(['evidence'], { env: variables })).stdout).toMatch(/^ok\s+example.com\/app\s+\d/m);
});

it.runIf(hasGo)("compiles the base's dependencies for all branches, and runs none of their code there", async () => {
  // The store is the usual one, which has the standard library. So this run's files are told by a mark and a time.
  const [mark, began] = [randomUUID(), Date.now()];
  const code = `import "os"\nfunc init() { os.WriteFile(os.Getenv("GOCACHE")+"/${mark}", nil, 0o644) }\n`;
  const variables = { ...offering(code), GOMODCACHE: tempFolder() };
  const repo = createRepo({
    'go.mod': 'module shop\ngo 1.21\nrequire example.com/rates v1.0.0\n',
    'shop.go': 'package shop\nimport _ "example.com/rates"\n',
  });
  await repo.run('go', ['mod', 'tidy'], { env: variables });
  repo.commit('chore: add the sums');
  expect(await auditCycle(repo, '.', variables)).toMatchObject(CYCLE);

  const shared = path.join(storeFolder(), 'go');
  const own = buildCacheOf(repo.path('.git'), repo.git('symbolic-ref', 'HEAD'));
  const isNew = (stats) => stats.isFile() && stats.mtimeMs >= began;
  const newFiles = (cwd, glob) => globSync(glob, { cwd, absolute: true }).filter((file) => isNew(fs.lstatSync(file)));
  const holdsRates = (folder) =>
    newFiles(folder, '**/*-d').some((file) =>
      new RegExp(`^!<arch>.*${mark}`, 's').test(fs.readFileSync(file, 'latin1')),
    );
  expect([holdsRates(shared), holdsRates(own)]).toEqual([true, false]);
  expect([shared, own].map((folder) => newFiles(folder, `**/${mark}`).length)).toEqual([0, 1]);
});
