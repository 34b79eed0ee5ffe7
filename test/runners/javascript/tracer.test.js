import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { runner } from '../../../src/runners/node-test/runner.ts';
import { NODES } from '../../support/nodes.js';
import { createWorkspace, request } from '../../support/workspace.js';

// The tracer changes the process that it is in, so each case is a test file of its own.
const CASES = {
  forms: `fs.readFileSync(Buffer.from('data/a'));
    await new Promise((done) => fs.readFile(new URL('data/b', import.meta.url), done));
    await fs.createReadStream('data/c').toArray();
    await promisify(fs.exists)('absent');
    statSync('data');
    (await fs.promises.opendir('src')).closeSync();`,
  links: `fs.readFileSync('link/a');
    fs.readFileSync('node_modules/sibling/b');
    fs.readFileSync('node_modules/installed/x');
    fs.readFileSync('../outside');`,
  copies: `fs.cpSync('data', process.env.TMPDIR + '/copy', { recursive: true });`,
  unchanged: `assert.equal(typeof fs.realpathSync.native, 'function');
    assert.equal(fs.readFileSync.name, 'readFileSync');
    assert.throws(() => fs.readFileSync({ href: 'file://%' }), { code: 'ERR_INVALID_ARG_TYPE' });
    assert.throws(() => fs.statSync('data/a/b'), { code: 'ENOTDIR' });`,
  prints: `String((await import('./src/f.mjs')).f);`,
  worker: `new (await import('node:worker_threads')).Worker('', { eval: true });`,
  exec: `await promisify((await import('node:child_process')).exec)('true');`,
  sqlite: `await import('node:sqlite').catch(() => process.dlopen({}, 'absent')).catch(() => {});`,
};
const HEAD = `import assert from 'node:assert'; import fs, { statSync } from 'node:fs'; import { promisify } from 'node:util';`;

describe('the tracer', () => {
  const traces = {};
  beforeAll(async () => {
    const cases = Object.entries(CASES).map(([name, body]) => [`${name}.mjs`, `${HEAD}\n${body}`]);
    const data = { 'data/a': '', 'data/b': '', 'data/c': '', 'node_modules/installed/x': '' };
    const files = { ...Object.fromEntries(cases), ...data, 'src/f.mjs': 'export const f = () => 1;' };
    const workspace = await createWorkspace(files, { env: NODES.at(-1).env });
    fs.symlinkSync('data', path.join(workspace.root, 'link'));
    fs.symlinkSync('../data', path.join(workspace.root, 'node_modules/sibling'));
    fs.writeFileSync(path.join(workspace.root, '../outside'), '');
    const session = await workspace.start(runner);
    for (const {
      unit,
      files: [{ failure }],
      trace,
    } of await session.run(request(cases.map(([file]) => file)))) {
      traces[path.basename(unit, '.mjs')] = failure ?? trace;
    }
  });

  it.each([
    [
      'sees each form of call and of path',
      'forms',
      { reads: ['absent', 'data', 'data/a', 'data/b', 'data/c'], lists: ['src'] },
    ],
    ['follows links, and drops what lies outside or is installed', 'links', { reads: ['data/a', 'data/b', 'link'] }],
    [
      'reads all of a folder that is copied',
      'copies',
      { reads: ['data', 'data/a', 'data/b', 'data/c'], lists: ['data'] },
    ],
    ['changes no behaviour', 'unchanged', { reads: ['data/a/b'], beyond: 'nothing' }],
    ['reads the module of a function that is printed', 'prints', { reads: ['src/f.mjs'] }],
    ['notes a worker thread', 'worker', { beyond: 'subprocess' }],
    ['notes a child process', 'exec', { beyond: 'subprocess' }],
    ['notes native code that may read files', 'sqlite', { beyond: 'data' }],
  ])('%s', (_, name, trace) => {
    expect(traces[name]).toMatchObject(trace);
  });
});
