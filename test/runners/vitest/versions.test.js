import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { needs, npmPackages, TOOLS } from '../../support/toolchains.js';
import { openProject, outline, ran, spec } from './support.js';

const CART = [
  '\uFEFFexport function total(prices: number[]): number {',
  '  if (prices.length === 0) {',
  '    return -1;',
  '  }',
  '  return prices.reduce((sum, price) => sum + price, 0);',
  '}',
  'export const refund = (price: number): number => price * 2;',
  'export class Till {',
  '  open() { return "opened"; }',
  '}',
].join('\r\n');

const FILES = {
  'vitest.config.js': `import { setupFiles } from './shared.js';\nexport default { test: { setupFiles, bail: 1, update: true, reporters: ['./absent.js'], coverage: { enabled: true } } };`,
  'shared.js': `export const setupFiles = ['./test/setup.js'];`,
  'test/setup.js': `import '../src/polyfill.js';`,
  'src/polyfill.js': 'globalThis.ready = true;',
  'src/cart.ts': CART,
  'src/rate.ts': 'export const rate = 1;',
  'src/mail.js': 'export const send = () => "sent";',
  'src/clock.js': 'export const now = () => 1;',
  'src/__mocks__/clock.js': 'export const now = () => 2;',
  'src/lang/en.js': 'export default "en";',
  'src/plugins/one.js': 'export default 1;',
  'src/text.js': 'export const text = 1;',
  'src/native.cjs': 'exports.used = () => 1;\nexports.unused = () => 22;\n',
  'src/broken.js': 'export const = ;',
  'data/prices.json': '[1, 2]',
  'data/read.txt': 'read',
  'data/listed/a.txt': '',
  'test/cart.test.js': spec(`
    import fs from 'node:fs';
    import { createRequire } from 'node:module';
    import prices from '../data/prices.json';
    import { total } from '../src/cart.ts';
    import { now } from '../src/clock.js';
    import { send } from '../src/mail.js';
    import { rate } from '../src/rate';
    import text from '../src/text.js?raw';
    vi.mock('../src/mail.js');
    vi.mock('../src/clock.js');
    const language = ['..', 'src', 'lang', 'en.js'].join('/');
    describe('cart', () => {
      it('adds', () => expect(total(prices)).toBe(3));
      it('has a rate', () => expect(rate).toBe(1));
      it('has plugins', () => expect(Object.keys(import.meta.glob('../src/plugins/*.js'))).toHaveLength(1));
    });
    it('reaches far', async () => {
      expect([send(), now(), text.length, (await import(language)).default]).toEqual([undefined, 2, 22, 'en']);
      expect([fs.readFileSync('data/read.txt', 'utf8'), fs.readdirSync('data/listed')]).toEqual(['read', ['a.txt']]);
      expect(createRequire(import.meta.url)('../src/native.cjs').used()).toBe(1);
    });`),
  'test/traps.test.js': spec(`
    import * as cart from '../src/cart.ts';
    let tries = 0;
    it('asserts', () => expect(1).toBe(2));
    it('lacks an export', () => cart.absent());
    it('is slow', () => new Promise(() => {}), 5);
    it('exits', () => process.exit(0));
    it('needs a retry', { retry: 1 }, () => expect(++tries).toBe(2));
    it('has no snapshot', () => expect(1).toMatchSnapshot());
    it.fails('fails as expected', () => expect(1).toBe(2));
    it.skip('is skipped', () => {});
    it.todo('is to do');
    describe('after a hook', () => {
      beforeAll(() => { throw new Error('no database'); });
      it('never runs', () => {});
    });`),
  'test/focus.test.js': spec(`
    it('is shut out', () => {});
    it.only('rejects', async () => {
      Promise.reject('nobody listens');
      await new Promise((resolve) => setTimeout(resolve, 5));
    });`),
  'test/missing.test.js': spec(`import { late } from '../src/late';\nit('is late', () => expect(late).toBe(1));`),
  'test/syntax.test.js': spec(`import '../src/broken.js';`),
  'test/empty.test.js': '',
};

const node22 = path.join(TOOLS, 'node22/bin/node');
const VERSIONS = [
  { version: '1.6', modules: await npmPackages('vitest@1.6') },
  { version: '2.1', modules: await npmPackages('vitest@2.1') },
  { version: '3.2', modules: await npmPackages('vitest@3.2') },
  { version: '4.1' },
  { version: '5', modules: await npmPackages('vitest@5', '--force'), node: node22 },
];

describe.each(VERSIONS)('Vitest $version', ({ version, ...tools }) => {
  const found = !('modules' in tools) || (tools.modules && (!tools.node || fs.existsSync(tools.node)));
  if (!needs(`Vitest ${version}`, Boolean(found))) return void it.skip('is not installed', () => {});

  let project, results, cart;
  beforeAll(async () => {
    project = await openProject(FILES, tools);
    results = await project.run(await project.units(), { cover: ['src/cart.ts', 'src/native.cjs', 'src/broken.js'] });
    cart = results['test/cart.test.js'];
  });

  it('lists the test files and the harness', async () => {
    const { units, harness, serial } = await project.session.list();
    expect(units).toHaveLength(6);
    expect({ harness, serial }).toEqual({ harness: ['shared.js', 'test/setup.js', 'vitest.config.js'], serial: false });
  });

  it('tells each way in which a test ends, and writes no snapshot', () => {
    const traps = results['test/traps.test.js'];
    expect(outline(traps)).toEqual([
      'asserts: assertion',
      'lacks an export: missing',
      'is slow: timeout',
      'exits: exception',
      'needs a retry: passed',
      'has no snapshot: assertion',
      'fails as expected: passed',
      'is skipped: skipped',
      'is to do: skipped',
    ]);
    expect(traps.tests[0].failure).toMatchObject({ file: 'test/traps.test.js', line: 5 });
    expect(traps.tests.filter(({ retried }) => retried)).toMatchObject([{ name: ['needs a retry'] }]);
    expect(traps.failure.message).toBe('no database');
    expect(fs.existsSync(path.join(project.workspace.root, 'test/__snapshots__'))).toBe(false);
  });

  it('shows what a focus shuts out, and an unhandled rejection', () => {
    expect(outline(results['test/focus.test.js'])).toEqual(['is shut out: skipped', 'rejects: passed']);
    expect(results['test/focus.test.js'].failure.message).toContain('nobody listens');
  });

  it('tells why a file did not load', () => {
    const hidden = { tests: [], trace: { beyond: 'tree' } };
    expect(results['test/missing.test.js']).toMatchObject({ ...hidden, failure: { kind: 'missing' } });
    expect(results['test/syntax.test.js']).toMatchObject({
      ...hidden,
      failure: { kind: 'syntax', file: 'src/broken.js' },
    });
    expect(results['test/empty.test.js'].files).toEqual([{ file: 'test/empty.test.js', tests: [] }]);
  });

  it('traces what a file loads, reads and lists', () => {
    expect(cart.tests.filter(({ status }) => status !== 'passed')).toEqual([]);
    expect(cart.trace.beyond).toBe('nothing');
    expect(cart.trace.loads.filter((file) => file !== 'src/text.js')).toEqual([
      'src/__mocks__/clock.js',
      'src/cart.ts',
      'src/lang/en.js',
      'src/mail.js',
      'src/native.cjs',
      'src/polyfill.js',
      'src/rate.ts',
      'test/cart.test.js',
      'test/setup.js',
    ]);
    const reads = [
      'data/prices.json',
      'data/read.txt',
      'src/text.js',
      'test/__snapshots__/cart.test.js.snap',
      'shared.js',
    ];
    expect(cart.trace.reads).toEqual(expect.arrayContaining(reads));
    expect(cart.trace.reads.filter((file) => /^src.(cart|broken|rate)|\.test\.js$/.test(file))).toEqual([]);
    expect(cart.trace.lists).toEqual(['data/listed', 'src/plugins']);
  });

  it('covers the files that were asked for, in their own text', () => {
    expect(Object.keys(cart.coverage)).toEqual(['src/cart.ts', 'src/native.cjs']);
    const snippets = [
      'prices.length',
      '{\r\n    return -1;\r\n  }',
      'sum + price',
      'price * 2',
      '{ return "opened"; }',
    ];
    expect(snippets.map((each) => ran(cart.coverage['src/cart.ts'], CART, each))).toEqual([
      true,
      false,
      true,
      false,
      false,
    ]);
    expect(['1', '22'].map((each) => ran(cart.coverage['src/native.cjs'], FILES['src/native.cjs'], each))).toEqual([
      true,
      false,
    ]);
  });

  it('finds the tests that import a file', async () => {
    expect(await project.session.related(['src/rate.ts'])).toEqual(['test/cart.test.js', 'test/missing.test.js']);
    expect(await project.session.related(['src/polyfill.js'])).toHaveLength(6);
  });

  it('follows edits of the same size, and files that change what imports and globs find', async () => {
    const edits = {
      'src/cart.ts': CART.replace('sum + price', 'sum - price'),
      'src/late/index.js': 'export const late = 1;',
      'test/empty.test.js': null,
    };
    expect(await project.update(edits)).toBe(true);
    expect(await project.update({ 'src/rate.js': 'export const rate = 2;' })).toBe(true);
    let later = await project.run(['test/cart.test.js', 'test/missing.test.js']);
    expect(outline(later['test/cart.test.js']).slice(0, 3)).toEqual([
      'cart > adds: assertion',
      'cart > has a rate: assertion',
      'cart > has plugins: passed',
    ]);
    expect(outline(later['test/missing.test.js'])).toEqual(['is late: passed']);
    expect(await project.units()).toHaveLength(5);

    await project.update({ 'src/plugins/two.js': '', 'src/rate.js': null, 'src/late/index.js': null });
    later = await project.run(['test/cart.test.js', 'test/missing.test.js']);
    expect(outline(later['test/cart.test.js']).slice(1, 3)).toEqual([
      'cart > has a rate: passed',
      'cart > has plugins: assertion',
    ]);
    expect(later['test/missing.test.js'].failure.kind).toBe('missing');
  });

  it('screens faults in a warm worker from version 4', async () => {
    const [file, unit] = ['src/late.js', 'test/missing.test.js'];
    await project.update({ [file]: 'export const late = 1;' });
    const killers = await project.session.screen({ unit, file, texts: ['export const late = 2;'] });
    expect(killers).toEqual(Number(version) >= 4 ? [['is late']] : []);
  });

  it.each(['shared.js', 'tsconfig.json', '.env.test', 'package.json'])(
    'cannot go on after a change to %s',
    async (file) => {
      expect(await project.update({ [file]: '{}' })).toBe(false);
    },
  );
});

const OLD = [
  { version: '0.29', modules: await npmPackages('vitest@0.29') },
  { version: '1.1', modules: await npmPackages('vitest@1.1') },
];

describe.each(OLD)('Vitest $version, which cannot be kept warm', ({ version, modules }) => {
  it.runIf(needs(`Vitest ${version}`, Boolean(modules)))('runs the whole project, under the same names', async () => {
    const files = {
      'test/cart.test.js': spec(`
        describe('cart', () => {
          it('asserts', () => expect(1).toBe(2));
          it('adds', () => expect(1 + 1).toBe(2));
          it.skip('is skipped', () => {});
        });`),
      'test/missing.test.js': FILES['test/missing.test.js'],
    };
    const project = await openProject(files, { modules });
    const results = await project.run(await project.units());
    const [cart, missing] = Object.keys(files).map((name) => results['.'].files.find(({ file }) => file === name));
    expect(outline(cart)).toEqual(['cart > asserts: assertion', 'cart > adds: passed', 'cart > is skipped: skipped']);
    expect(missing.failure.kind).toBe('missing');
  });
});
