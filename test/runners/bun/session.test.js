import { describe, expect, it } from 'vitest';
import { runner } from '../../../src/runners/bun/runner.ts';
import { needs } from '../../support/toolchains.js';
import { openSuite } from '../cold/support.js';
import { bun, env } from './support.js';

const head = "import { beforeAll, describe, expect, test } from 'bun:test';\n";

describe.runIf(needs('Bun', bun ?? false))('Bun', () => {
  it('tells the kinds of failure apart, and runs the other files apart from one that ends the process', async () => {
    const files = {
      'src/a.js': 'export const a = 1;',
      'a.test.js': `${head}describe('a', () => {
        test('fails', () => expect(1).toBe(2));
        test('parses', () => JSON.parse('{'));
        test.todo('is to do');
        describe('hooked', () => { beforeAll(() => nowhere()); test('is hidden', () => {}); });
      });`,
      'b.test.js': "import { b } from './src/a.js'; b();",
      'c.test.js': `${head}test('is open', () => {`,
      'd.test.js': `${head}test('leaves', () => process.exit(0));`,
    };
    const suite = await openSuite(runner, files, { env, args: ['--bail'] });
    expect(await suite.run()).toEqual({
      'a.test.js': ['a > fails: assertion', 'a > parses: exception', 'a > is to do: skipped', 'file: missing'],
      'b.test.js': ['file: missing'],
      'c.test.js': ['file: syntax'],
      'd.test.js': ['file: exception'],
    });
    await expect(suite.run({ 'bunfig.toml': '[test' })).rejects.toThrow('bun stopped without a report');
  });
});
