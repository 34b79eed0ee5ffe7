import { describe } from 'vitest';
import { append, conformance, replace } from '../../support/conformance.js';
import { copyModules, needs, npmPackages } from '../../support/toolchains.js';

const installs = {
  vitest: await npmPackages('vitest@4.1', 'jsdom@26'),
  jest: await npmPackages('jest@30', '@swc/jest@0.2', '@swc/core@1'),
  'ts-jest': await npmPackages('jest@29', 'jest-environment-jsdom@29', 'ts-jest@29', 'typescript@5', '@types/jest@29'),
};

function fixture(name, { extension = 'js', header, check = 'expect(twice(21)).toBe(42)', definition }) {
  const [source, tests] = [`src/shop.${extension}`, `test/shop.test.${extension}`];
  return {
    name,
    source,
    tests,
    red: { [tests]: (text) => `${header}\n${text}\ntest('doubles', () => {\n  ${check};\n});\n` },
    green: { [`src/twice.${extension}`]: definition ?? 'export const twice = (amount) => amount * 2;\n' },
    skip: { [tests]: replace("test('adds", "test.skip('adds") },
    prepare: (repo) => name in installs && copyModules(installs[name], repo.root),
  };
}

const header = "import { twice } from '../src/twice.js';";

conformance({ ...fixture('node-test', { header, check: 'assert.equal(twice(21), 42)' }), builtIn: true });

describe.runIf(needs('Vitest', installs.vitest))('Vitest', () => conformance(fixture('vitest', { header })));

describe.runIf(needs('Jest', installs.jest))('Jest', () =>
  conformance(
    fixture('jest', {
      header: "const { twice } = require('../src/twice');",
      definition: 'exports.twice = (amount) => amount * 2;\n',
    }),
  ),
);

describe.runIf(needs('ts-jest', installs['ts-jest']))('TypeScript', () =>
  conformance({
    ...fixture('ts-jest', { extension: 'ts', header: "import { twice } from '../src/shop';" }),
    green: { 'src/shop.ts': append('\nexport const twice = (amount: number): number => amount * 2;\n') },
  }),
);
