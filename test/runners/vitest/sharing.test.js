import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { createRepo } from '../../support/repo.js';
import { copyModules, needs, npmPackages, TOOLS } from '../../support/toolchains.js';
import { openProject, spec } from './support.js';

const COUNTER = 'let count = 0;\nexport const next = () => ++count;\nexport const twice = (n) => n * 2;\n';
const using = (body) => spec(`import { next, twice } from '../src/counter.js';\nit('holds', () => { ${body} });`);
const TIDY = {
  'test/a.test.js': using('expect(next()).toBe(1);'),
  'test/b.test.js': using('expect(twice(next())).toBe(2);'),
  'test/c.test.js': using('expect(next() + new URL("a:b").href + typeof crypto).toBe("1a:bobject");'),
  'test/d.test.js': using('expect(next()).toBe(1);'),
};
const UNTIDY = {
  'test/global.test.js': using('globalThis.ready = true;'),
  'test/prototype.test.js': using('Array.prototype.last = () => 1;'),
  'test/variable.test.js': using('process.env.MODE_OF_SHOP = "open";'),
  'test/required.test.js': using('require("../src/native.cjs");'),
};

const VERSIONS = [
  { version: '1.6', modules: await npmPackages('vitest@1.6') },
  { version: '3.2', modules: await npmPackages('vitest@3.2') },
  { version: '4.1' },
  { version: '5', modules: await npmPackages('vitest@5', '--force'), node: path.join(TOOLS, 'node22/bin/node') },
];

describe.each(VERSIONS)('files that share a worker, under Vitest $version', ({ version, ...tools }) => {
  const found = !('modules' in tools) || (tools.modules && (!tools.node || fs.existsSync(tools.node)));
  if (!needs(`Vitest ${version}`, Boolean(found))) return void it.skip('is not installed', () => {});

  const cover = ['src/counter.js'];
  let project, alone;
  beforeAll(async () => {
    project = await openProject({ ...TIDY, ...UNTIDY, 'src/counter.js': COUNTER, 'src/native.cjs': '' }, tools);
    alone = await project.run(await project.units(), { cover });
  });

  it('are those that leave nothing behind', () => {
    expect(Object.keys(alone).filter((unit) => alone[unit].tidy)).toEqual(Object.keys(TIDY));
  });

  it('get fresh modules, and the trace and the coverage of a worker of their own', async () => {
    const shared = await project.run(Object.keys(TIDY), { cover, shared: true });
    const gist = ({ tests, tidy, coverage, trace }) => ({ tests, tidy, coverage, loads: trace.loads });
    for (const unit of Object.keys(TIDY)) expect(gist(shared[unit])).toEqual(gist(alone[unit]));
  });

  it('are not tidy once the source leaves something behind', async () => {
    await project.update({ 'src/counter.js': `${COUNTER}globalThis.counting = true;` });
    const shared = await project.run(Object.keys(TIDY), { shared: true });
    expect(Object.values(shared).filter(({ tidy }) => tidy)).toEqual([]);
  });
});

const vitest = await npmPackages('vitest@4', 'vite@7');

it.runIf(needs('Vitest', vitest ?? false))(
  'blames nothing on what a module of Node keeps from another file',
  async () => {
    const test = spec(`
    import os from 'node:os';
    import { rate } from '../src/rate.js';
    it('comes first', () => expect([(os.uses = (os.uses ?? 0) + 1), rate > 0]).toEqual([1, true]));`);
    const repo = createRepo({
      'package.json':
        '{ "type": "module", "scripts": { "test": "vitest run" }, "devDependencies": { "vitest": "^4" } }',
      'src/rate.js': 'export const rate = 1;\n',
      ...Object.fromEntries([...'abcde'].map((name) => [`test/${name}.test.js`, test])),
    }).branch();
    await copyModules(vitest, repo.root);
    repo.commit('refactor: spell the rate out', { 'src/rate.js': 'export const rate = 2 - 1;\n' });

    const env = { NODE_DEBUG: 'tdd' };
    const { stdout, stderr } = await repo.tdd(['audit', '--base', 'main', '--format', 'json'], { env });
    expect(stderr).toContain('run shared 5');
    expect(JSON.parse(stdout)).toMatchObject({ verdict: 'pass', commits: [{ closed: [] }] });
  },
);
