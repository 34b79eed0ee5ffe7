import { describe } from 'vitest';
import { conformance, replace } from '../../support/conformance.js';
import { copyModules, needs, npmPackages } from '../../support/toolchains.js';

const modules = await npmPackages('tape@5');
const tests = 'test/shop.js';
const test = "test('doubles', (t) => {\n  t.equal(twice(21), 42);\n  t.end();\n});\n";

describe.runIf(needs('tape', modules ?? false))('tape', () =>
  conformance({
    name: 'tape',
    source: 'src/shop.js',
    tests,
    red: { [tests]: (text) => `const { twice } = require('../src/twice.js');\n${text}\n${test}` },
    green: { 'src/twice.js': 'exports.twice = (amount) => amount * 2;\n' },
    skip: { [tests]: replace("test('adds", "test.skip('adds") },
    prepare: (repo) => copyModules(modules, repo.root),
  }),
);
