import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { runner } from '../../../src/runners/mocha/runner.ts';
import { openRepo } from '../../support/repo.js';
import { copyModules, needs, npmPackages } from '../../support/toolchains.js';
import { brief, openSuite } from '../cold/support.js';

const modules = await npmPackages('mocha@11');
const open = (files) =>
  openSuite(
    runner,
    { 'package.json': '{ "type": "module" }', ...files },
    { prepare: ({ root }) => copyModules(modules, root) },
  );

describe.runIf(needs('Mocha', modules))('Mocha', () => {
  it('shares root hooks between files, runs past a failure, and traces and covers the run', async () => {
    const source = 'export const used = () => 1;\nexport const unused = () => 2;\n';
    const suite = await open({
      '.mocharc.json': '{ "bail": true, "require": "./prepare.js", "node-option": ["no-warnings"] }',
      'prepare.js': 'globalThis.ready = true;',
      'src/a.js': source,
      'test/a.js': `import assert from 'node:assert';
        import { used } from '../src/a.js';
        describe('a', () => {
          it('fails', () => assert.equal(used(), 2));
          it('shares', () => assert.ok(ready && hooked));
          it('hangs', (done) => {}).timeout(5);
          let tries = 0;
          it('retries', () => assert.ok(tries++)).retries(1);
          it('is to do');
        });`,
      'test/b.js': "describe('b', () => { before(() => nowhere()); it('is hidden', () => {}); });",
      'test/hooks.js': 'before(() => { globalThis.hooked = true; });',
    });
    expect(await suite.session.list()).toMatchObject({
      units: [{ files: ['test/a.js', 'test/b.js', 'test/hooks.js'] }],
      harness: ['prepare.js'],
    });
    expect(await suite.run()).toEqual({
      'test/a.js': [
        'a > fails: assertion',
        'a > shares: passed',
        'a > hangs: timeout',
        'a > retries: passed',
        'a > is to do: skipped',
      ],
      'test/b.js': ['file: missing'],
    });

    const unit = await suite.unit({ 'test/b.js': "it.only('is alone', () => {});" }, { cover: ['src/a.js'] });
    expect(brief(unit)['test/a.js'].every((line) => line.endsWith('skipped'))).toBe(true);
    expect(unit.trace).toMatchObject({ loads: expect.arrayContaining(['prepare.js', 'src/a.js']), beyond: 'nothing' });
    expect(unit.coverage['src/a.js'].unrun.map((span) => source.slice(...span))).toContain('() => 2');
  });

  it('runs the other files apart from those that do not load or that end the process', async () => {
    const suite = await open({
      'src/broken.js': 'export const = 1;',
      'test/a.js': "describe('a', () => { it('is hidden', () => {}); nowhere(); });",
      'test/b.js': "import '../src/broken.js';",
      'test/c.js': "it('passes', () => {}); it('leaves', () => process.exit(0));",
      'test/d.js': "it('passes', () => {});",
    });
    const unit = await suite.unit();
    expect(brief(unit)).toEqual({
      'test/a.js': ['file: missing'],
      'test/b.js': ['file: syntax'],
      'test/c.js': ['passes: passed', 'file: exception'],
      'test/d.js': ['passes: passed'],
    });
    expect(unit.files[1].failure.file).toBe('src/broken.js');
    expect(suite.workspace.tree.paths().every((file) => fs.existsSync(path.join(suite.workspace.root, file)))).toBe(
      true,
    );
  });

  it('runs the other files apart from a built one that does not load, whatever the setup logs', async () => {
    const suite = await open({
      '.mocharc.json': '{ "spec": "dist", "require": "./prepare.js" }',
      'prepare.js': "await import('optional').catch((error) => console.error(error));",
      'test/a.ts': '',
      'test/b.ts': '',
    });
    openRepo(suite.workspace.root).write({ 'dist/a.js': 'nowhere();', 'dist/b.js': "it('passes', () => {});" });
    expect(await suite.run()).toEqual({ 'test/a.ts': ['file: missing'], 'test/b.ts': ['passes: passed'] });
  });

  it.each([
    ['a config that does not parse', { '.mocharc.json': '{' }],
    ['a required package that is not installed', { '.mocharc.json': '{ "require": "ts-node/register" }' }],
    ['a process that is killed', { 'test/a.js': "it('dies', () => process.kill(process.pid, 'SIGKILL'));" }],
  ])('takes %s for a crash', async (_, files) => {
    const suite = await open({ 'test/a.js': "it('passes', () => {});", ...files });
    await expect(suite.run()).rejects.toThrow('mocha stopped without a report');
  });
});
