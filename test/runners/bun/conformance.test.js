import { describe } from 'vitest';
import { conformance, replace } from '../../support/conformance.js';
import { needs } from '../../support/toolchains.js';
import { bun, env } from './support.js';

const tests = 'test/shop.test.js';
const test = "test('doubles', () => {\n  expect(twice(21)).toBe(42);\n});\n";

describe.runIf(needs('Bun', bun ?? false))('Bun', () =>
  conformance({
    name: 'bun',
    source: 'src/shop.js',
    tests,
    red: { [tests]: (text) => `import { twice } from '../src/twice.js';\n${text}\n${test}` },
    green: { 'src/twice.js': 'export const twice = (amount) => amount * 2;\n' },
    skip: { [tests]: replace("test('adds", "test.skip('adds") },
    env,
  }),
);
