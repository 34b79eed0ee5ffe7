import { execSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { RunTimeout } from '../../../src/runners/failures.ts';
import { runner } from '../../../src/runners/vitest/runner.ts';
import { tempFolder } from '../../support/repo.js';
import { needs, npmPackages, TOOLS } from '../../support/toolchains.js';
import { createWorkspace } from '../../support/workspace.js';
import { config, openProject, outline, ran, spec } from './support.js';

const PASSES = spec(`it('passes', () => {});`);
const SUM = 'export const sum = (a, b) => a + b;\nexport const unused = () => 42;\n';
const USES_SUM = spec(`import { sum } from './sum.js';\nit('adds', () => expect(sum(1, 2)).toBe(3));`);
const withJsdom = await npmPackages('vitest@4.1', 'jsdom@26');

describe('the arguments of the test script', () => {
  it('choose the config, the files and the tests, in a project that lies in a subfolder', async () => {
    const project = await openProject(
      {
        'app/other.config.js': config({ include: ['**/*.check.js'], fileParallelism: false }),
        'app/unit/a.check.js': spec(`it('wanted', () => {});\nit('other', () => {});`),
        'app/unit/data.check.js': PASSES,
        'app/unit/slow.check.js': PASSES,
        'app/e2e/a.check.js': PASSES,
      },
      {
        dir: 'app',
        args: ['unit', '-c', 'other.config.js', '--exclude=**/slow*', '-t', 'wanted', '--shard=2/9', '--watch'],
      },
    );
    expect(await project.session.list()).toMatchObject({
      units: [{ id: 'app/unit/a.check.js' }, { id: 'app/unit/data.check.js' }],
      serial: true,
    });
    const results = await project.run(['app/unit/a.check.js']);
    expect(Object.values(results).map(outline)).toEqual([['wanted: passed', 'other: skipped']]);
  });

  it('are read from its command, and kept in the command that reruns a test', async () => {
    const { tree } = await createWorkspace({
      'package.json': JSON.stringify({ scripts: { test: 'vitest run --globals' }, devDependencies: { vitest: '4' } }),
    });
    const [project] = await runner.detect(tree);
    expect(runner.command(project, ['a.test.js'], ['cart', 'adds (1)']).join(' ')).toBe(
      'npx --no -- vitest run a.test.js --globals -t cart (> )?adds \\(1\\)$',
    );
  });
});

it('keeps one file in two projects distinct, and covers it in each pool and environment', async (context) => {
  context.skip(!needs('jsdom', Boolean(withJsdom)));
  const projects = [
    { test: { name: 'web', environment: 'jsdom', pool: 'threads', include: ['*.test.js'] } },
    { test: { name: 'server', pool: 'vmForks', include: ['sum.test.js'] } },
  ];
  const project = await openProject(
    {
      'vitest.config.js': config({ projects }),
      'sum.js': SUM,
      'lazy.js': '',
      'look.module.css': `@import './base.css';`,
      'sum.test.js': USES_SUM,
      'page.test.js': spec(
        `import './look.module.css';\nconst open = () => import('./lazy.js');\nit('has a page', () => document.title);`,
      ),
    },
    { modules: withJsdom },
  );
  const { 'sum.test.js': sum, 'page.test.js': page } = await project.run(await project.units(), { cover: ['sum.js'] });
  expect([outline(sum), outline(page)]).toEqual([
    ['server > adds: passed', 'web > adds: passed'],
    ['has a page: passed'],
  ]);
  expect(['a + b', '42'].map((snippet) => ran(sum.coverage['sum.js'], SUM, snippet))).toEqual([true, false]);
  expect(page.trace).toMatchObject({
    reads: expect.arrayContaining(['lazy.js', 'look.module.css']),
    beyond: 'nothing',
  });

  await project.update({ 'lazy.js': null, 'sum.js': SUM.replace('+', '-') });
  const later = await project.run(await project.units());
  expect(later['page.test.js'].failure.kind).toBe('missing');
  expect(outline(later['sum.test.js'])).toEqual(['server > adds: assertion', 'web > adds: assertion']);
});

it('runs global setup and its teardown round each run, and depends on what that read', async () => {
  const project = await openProject({
    'vitest.config.js': config({ globalSetup: './global.js' }),
    'global.js': `import fs from 'node:fs';
      import { name } from './name.js';
      export const setup = () => fs.copyFileSync('seed.txt', name);
      export const teardown = () => fs.rmSync(name);`,
    'name.js': `export const name = process.env.HOME + '/database';`,
    'seed.txt': 'seed',
    'a.test.js': spec(`import fs from 'node:fs';
      it('finds a fresh database', () => {
        fs.appendFileSync(process.env.HOME + '/database', '!');
        expect(fs.readFileSync(process.env.HOME + '/database', 'utf8')).toBe('seed!');
      });`),
  });
  expect(await project.session.list()).toMatchObject({ serial: true, harness: ['global.js', 'vitest.config.js'] });
  for (const _ of [1, 2]) {
    const { 'a.test.js': result } = await project.run(['a.test.js']);
    expect(outline(result)).toEqual(['finds a fresh database: passed']);
    expect(result.trace.reads).toEqual(expect.arrayContaining(['global.js', 'name.js', 'seed.txt']));
  }
  expect(fs.existsSync(path.join(project.workspace.env.HOME, 'database'))).toBe(false);
  expect(await project.update({ 'name.js': '' })).toBe(false);
});

it('depends on what a plugin reads, and on the whole tree where files share memory', async () => {
  const plugin = `{ name: 'words', resolveId: (id) => id === 'words' ? '\\0words' : null,
    load: (id) => id === '\\0words' ? fs.readFileSync('words.js', 'utf8') : null }`;
  const projects = `[{ plugins: [${plugin}], test: { include: ['words.test.js'] } }, { test: { isolate: false, include: ['sum.test.js'] } }]`;
  const project = await openProject({
    'vitest.config.js': `import fs from 'node:fs';\nexport default { test: { projects: ${projects} } };`,
    'words.js': 'export default 1;',
    'words.test.js': spec(`import words from 'words';\nit('has words', () => expect(words).toBe(1));`),
    'sum.js': SUM,
    'sum.test.js': USES_SUM,
  });
  const { 'words.test.js': words, 'sum.test.js': sum } = await project.run(await project.units());
  expect(words.trace).toMatchObject({ reads: expect.arrayContaining(['words.js']), beyond: 'data' });
  expect(sum.trace.beyond).toBe('tree');
  expect(await project.update({ 'sum.js': SUM.replace('+', '-') })).toBe(true);
  expect(outline((await project.run(['sum.test.js']))['sum.test.js'])).toEqual(['adds: assertion']);
  expect(await project.update({ 'words.js': 'export default 2;' })).toBe(false);
});

const node24 = path.join(TOOLS, 'node24/bin/node');

it.each([
  ['this Node', process.execPath],
  ['Node 24', node24],
])(
  'traces modules that Node loads itself, subprocesses, caught imports and file snapshots on %s',
  async (name, node) => {
    if (!needs(name, fs.existsSync(node))) return;
    const project = await openProject(
      {
        'vitest.config.js': `export default { test: { includeSource: ['src/*.js'], server: { deps: { external: [/outer/] } } } };`,
        'lib/outer.js': `export * from './inner.js';`,
        'lib/inner.js': 'export const inner = 1;',
        'src/plain.js': '',
        'native.test.js': spec(`import './lib/outer.js';\nit('a', () => expect('a').toMatchFileSnapshot('a.txt'));`),
        'child.test.js': spec(`import { execSync } from 'node:child_process';\nit('a', () => void execSync('true'));`),
        'optional.test.js': spec(`const name = './absent.js';\nit('a', () => import(name).catch(() => {}));`),
      },
      { node },
    );
    const results = await project.run(await project.units());
    expect(Object.values(results).map(({ trace }) => trace.beyond)).toEqual(['subprocess', 'nothing', 'tree']);
    expect(results['native.test.js'].trace).toMatchObject({
      loads: ['lib/inner.js', 'lib/outer.js', 'native.test.js'],
      reads: expect.arrayContaining(['a.txt']),
    });

    expect((await project.session.list()).trace.reads).toContain('src/plain.js');
    await project.update({ 'src/plain.js': 'if (import.meta.vitest) {}' });
    expect(await project.units()).toContain('src/plain.js');
  },
);

describe('a run that goes wrong', async () => {
  const project = await openProject({
    'package.json': '{ "type": "module", "dependencies": { "left-pad": "1" } }',
    'declared.test.js': spec(`import 'left-pad';`),
    'undeclared.test.js': spec(`import 'right-pad';`),
    'dies.test.js': spec(`it('dies', () => process.kill(process.pid, 'SIGKILL'));`),
    'loops.test.js': spec(`it('loops', () => { for (;;); });`),
    'nowhere.test.js': `// @vitest-${'environment'} nowhere\n${PASSES}`,
    'passes.test.js': PASSES,
  });

  it('blames a worker that dies on its own file', async () => {
    const results = await project.run(['dies.test.js', 'passes.test.js']);
    expect(results['dies.test.js']).toMatchObject({
      tests: [],
      failure: { kind: 'exception' },
      trace: { beyond: 'tree' },
    });
    expect(results['passes.test.js'].files).toEqual([
      { file: 'passes.test.js', tests: [{ name: ['passes'], status: 'passed' }] },
    ]);
  });

  it('is an error where a declared package is missing, and a red where another is', async () => {
    await expect(project.run(['declared.test.js'])).rejects.toThrow('declares left-pad, which is not installed');
    expect((await project.run(['undeclared.test.js']))['undeclared.test.js'].failure.kind).toBe('missing');
  });

  it('stops after a failure if asked to', async () => {
    const units = [...Array(os.availableParallelism()).fill('undeclared.test.js'), 'loops.test.js'];
    expect(Object.keys(await project.run(units, { bail: true }))).toEqual(['undeclared.test.js']);
  });

  it('is a crash where the environment does not exist', async () => {
    const crash = { message: 'vitest stopped without a report.', output: expect.stringContaining('nowhere') };
    await expect(project.run(['nowhere.test.js'])).rejects.toMatchObject(crash);
  });

  it('is a timeout where a test never yields', async () => {
    const looping = await openProject({ 'loops.test.js': spec(`it('loops', () => { for (;;); });`) });
    await expect(looping.run(['loops.test.js'], { timeoutSeconds: 0.3 })).rejects.toThrow(RunTimeout);
  });
});

it('names a config that does not load, and a Vitest that is not there', async () => {
  await expect(openProject({ 'vitest.config.js': `throw new Error('no such port');` })).rejects.toMatchObject({
    message: 'vitest could not start.',
    output: 'no such port',
  });
  await expect((await createWorkspace()).start(runner)).rejects.toThrow('vitest is not installed.');
});

it('trusts the certificates that NODE_EXTRA_CA_CERTS names, and no others', async (context) => {
  context.skip(!needs('openssl'));
  const folder = tempFolder();
  for (const name of ['trusted', 'stranger']) {
    const key = `-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout ${name}.key`;
    execSync(`openssl req -x509 ${key} -subj /CN=localhost -out ${name}.pem`, { cwd: folder, stdio: 'ignore' });
  }
  const project = await openProject(
    {
      'tls.test.js': spec(`import { once } from 'node:events';
        import fs from 'node:fs';
        import tls from 'node:tls';
        it.each(['trusted', 'stranger'])('%s', async (name) => {
          const [key, cert] = ['key', 'pem'].map((end) => fs.readFileSync(process.env.NODE_EXTRA_CA_CERTS.replace('trusted.pem', name + '.' + end)));
          const server = tls.createServer({ key, cert }).listen('${folder}/' + name);
          await once(server, 'listening');
          await once(tls.connect({ path: server.address(), servername: 'localhost' }), 'secureConnect');
        });`),
    },
    { variables: { NODE_EXTRA_CA_CERTS: path.join(folder, 'trusted.pem') } },
  );
  const { tests } = (await project.run(['tls.test.js']))['tls.test.js'];
  expect(tests.map(({ failure }) => failure?.message)).toEqual([undefined, expect.stringMatching(/self.signed/)]);
});

it('depends on what the workspace file of an earlier Vitest imports', async (context) => {
  const modules = await npmPackages('vitest@2.1');
  context.skip(!needs('Vitest 2.1', Boolean(modules)));
  const project = await openProject(
    { 'vitest.workspace.js': `export { default } from './projects.js';`, 'projects.js': 'export default [{}];' },
    { modules },
  );
  expect(await project.update({ 'other.js': '' })).toBe(true);
  expect(await project.update({ 'projects.js': '' })).toBe(false);
});
