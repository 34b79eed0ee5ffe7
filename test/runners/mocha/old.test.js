import { expect, it } from 'vitest';
import { runner } from '../../../src/runners/mocha/runner.ts';
import { copyModules, needs, npmPackages } from '../../support/toolchains.js';
import { openSuite } from '../cold/support.js';

const FILES = {
  'package.json': '{}',
  'test/mocha.opts': '--bail\n--require ./prepare.js\n',
  'prepare.js': 'global.ready = true;',
  'test/a.js': `var assert = require('assert');
    describe(__filename, function () {
      it('fails', function () { assert.equal(1, 2); });
      it('is prepared', function () { assert.ok(ready); });
      it('hangs', function (done) { this.timeout(5); });
      var tries = 0;
      it('is retried', function () { this.retries(1); assert.equal(++tries, 2); });
      it.skip('is skipped', function () {});
    });`,
  'test/b.js': "require('../late');",
};

for (const major of [2, 3, 4, 5, 6]) {
  const modules = await npmPackages(`mocha@${major}`);

  it.runIf(needs(`Mocha ${major}`, modules ?? false))(
    `Mocha ${major} runs every test, with its mocha.opts`,
    async () => {
      const suite = await openSuite(runner, FILES, { prepare: ({ root }) => copyModules(modules, root) });
      expect(await suite.run()).toEqual({
        'test/a.js': [
          'test/a.js > fails: assertion',
          'test/a.js > is prepared: passed',
          'test/a.js > hangs: timeout',
          'test/a.js > is retried: passed',
          'test/a.js > is skipped: skipped',
        ],
        'test/b.js': ['file: missing'],
      });
    },
  );
}

// Mocha 6.0 hands `--no-watch` to Node in a form that Node refuses. Mocha 6.1 takes a reporter only once.
for (const version of ['6.0.2', '6.1.4']) {
  const strict = await npmPackages(`mocha@${version}`);
  it.runIf(needs(`Mocha ${version}`, strict ?? false))(
    `runs a script that names a reporter, in Mocha ${version}`,
    async () => {
      const files = {
        'package.json': '{}',
        'test/a.js': "it('adds', function () { require('assert').equal(1 + 1, 2); });",
      };
      const suite = await openSuite(runner, files, {
        args: ['--reporter', 'spec'],
        prepare: ({ root }) => copyModules(strict, root),
      });
      expect(await suite.run()).toEqual({ 'test/a.js': ['adds: passed'] });
    },
  );
}

const withEsm = await npmPackages('mocha@8', 'esm@3');

it.runIf(needs('Mocha with esm', withEsm ?? false))('runs under a compiler that knows only old syntax', async () => {
  const files = {
    'package.json': '{ "mocha": { "require": ["esm"] } }',
    'test/a.js': "import assert from 'assert'; it('adds', () => assert.equal(1 + 1, 2));",
  };
  const suite = await openSuite(runner, files, { prepare: ({ root }) => copyModules(withEsm, root) });
  expect(await suite.run()).toEqual({ 'test/a.js': ['adds: passed'] });
});
