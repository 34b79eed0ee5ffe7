import { describe } from 'vitest';
import { conformance, replace } from '../../support/conformance.js';
import { copyModules, needs, npmPackages } from '../../support/toolchains.js';

const modules = await npmPackages('mocha@11');
const tests = 'test/shop.test.js';
const test = "it('doubles', () => {\n  assert.equal(twice(21), 42);\n});\n";

describe.runIf(needs('Mocha', modules))('Mocha', () =>
  conformance({
    name: 'mocha',
    source: 'src/shop.js',
    tests,
    red: { [tests]: (text) => `import { twice } from '../src/twice.js';\n${text}\n${test}` },
    green: { 'src/twice.js': 'export const twice = (amount) => amount * 2;\n' },
    skip: { [tests]: replace("it('adds", "it.skip('adds") },
    prepare: (repo) => copyModules(modules, repo.root),
  }),
);
