import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from './bench.js';
import { seeded, writeHistory } from './history.js';

const LAYERS = 5;
const FUNCTIONS = 4;
const RUNNERS = {
  vitest: {
    manifest: { scripts: { test: 'vitest run' }, devDependencies: { vitest: '^4' } },
    header: "import { expect, it } from 'vitest';",
    check: (call, value) => `expect(${call}).toBe(${value});`,
  },
  'node-test': {
    manifest: { scripts: { test: 'node --test' } },
    header: "import assert from 'node:assert/strict';\nimport { it } from 'node:test';",
    check: (call, value) => `assert.equal(${call}, ${value});`,
  },
};

/**
 * A project of modules in five layers, with one test file each. A module imports two of the layer below, and each of
 * its functions calls into one of them. Each cycle is a red, a green and a refactor on a module picked at random:
 * by turns, a new case in a function and a new exported function. A `dialect` writes it for another runner: it has
 * `base` files, and a `sourceFile` and a `testFile` for each module.
 */
export function layeredProject({ modules: size = 80, cycles = 10, seed = 1, runner = 'vitest', dialect } = {}) {
  const random = seeded(seed);
  const { manifest, header, check } = RUNNERS[runner];
  const width = size / LAYERS;
  const modules = [];
  for (let index = 0; index < size; index++) {
    const below = modules.slice(Math.max(Math.floor(index / width) - 1, 0) * width, Math.floor(index / width) * width);
    const imports = below.length > 0 ? [below[random(width)], below[random(width)]] : [];
    const module = { name: `m${index}`, layer: Math.floor(index / width), functions: [], tests: [] };
    for (let n = 0; n < FUNCTIONS; n++)
      addTest(module, addFunction(module, imports[n % 2]?.functions[random(FUNCTIONS)]), 1 + random(50));
    modules.push(module);
  }

  function addFunction(module, callee) {
    const name = `${module.name}f${module.functions.length}`;
    module.functions.push({ name, module, callee, factor: 2 + random(90), cases: [], named: false });
    return module.functions.at(-1);
  }
  function addTest(module, subject, input) {
    module.tests.push({ subject, input, expected: valueOf(subject, input) });
  }
  const ownSource = (module) => ({ [`src/layer${module.layer}/${module.name}.js`]: sourceOf(module) });
  const ownTest = ({ name, layer, tests }) => ({
    [`test/${name}.test.js`]: [
      `${header}\nimport * as subject from '../src/layer${layer}/${name}.js';\n`,
      ...tests.map(
        ({ subject, input, expected }) =>
          `it('${subject.name} of ${input}', () => {\n  ${check(`subject.${subject.name}(${input})`, expected)}\n});\n`,
      ),
    ].join('\n'),
  });
  const { sourceFile = ownSource, testFile = ownTest } = dialect ?? {};

  const base = Object.assign(
    { ...dialect?.base },
    dialect
      ? {}
      : {
          '.gitignore': 'node_modules\n',
          'package.json': JSON.stringify({ private: true, type: 'module', ...manifest }),
        },
    ...modules.flatMap((module) => [sourceFile(module), testFile(module)]),
  );
  const commits = Array.from({ length: cycles }, (_, cycle) => {
    const module = modules[random(size)];
    const isNew = cycle % 2 === 1;
    const subject = isNew ? addFunction(module, module.functions[0].callee) : module.functions[random(FUNCTIONS)];
    if (!isNew) subject.cases.unshift(100 * (cycle + 1));
    addTest(module, subject, 100 * (cycle + 1) + 7);
    const red = { subject: `test(${module.name}): add failing spec ${cycle + 1}`, files: testFile(module) };
    const green = { subject: `feat(${module.name}): meet spec ${cycle + 1}`, files: sourceFile(module) };
    subject.named = !subject.named;
    return [red, green, { subject: `refactor(${module.name}): tidy ${subject.name}`, files: sourceFile(module) }];
  }).flat();
  return { base, commits };
}

/** Writes that project as a repository, with this package's own Vitest installed. `extra` adds files to the base. */
export function layeredRepository(folder, options = {}) {
  const { base, commits } = layeredProject(options);
  writeHistory(folder, { ...base, ...options.extra }, commits);
  if ((options.runner ?? 'vitest') === 'vitest') linkModules(folder, ['vitest']);
  return folder;
}

/** Gives a repository some of this package's own dependencies. */
export function linkModules(folder, names) {
  fs.mkdirSync(path.join(folder, 'node_modules/.bin'), { recursive: true });
  for (const name of names) {
    fs.symlinkSync(path.join(ROOT, 'node_modules', name), path.join(folder, 'node_modules', name));
    fs.symlinkSync(
      fs.realpathSync(path.join(ROOT, 'node_modules/.bin', name)),
      path.join(folder, 'node_modules/.bin', name),
    );
  }
}

function valueOf({ callee, factor, cases }, x) {
  const limit = cases.find((one) => x >= one);
  return limit === undefined ? (x * factor + (callee ? valueOf(callee, x % 50) : 1)) % 9973 : x * factor + limit;
}

function sourceOf({ functions }) {
  const callees = new Set(functions.flatMap(({ callee }) => callee ?? []));
  const imports = [...callees].map(
    ({ name, module }) => `import { ${name} } from '../layer${module.layer}/${module.name}.js';\n`,
  );
  const bodies = functions.map(({ name, callee, factor, cases, named }) => {
    const sum = `x * ${factor} + ${callee ? `${callee.name}(x % 50)` : 1}`;
    const lines = [
      ...cases.map((limit) => `if (x >= ${limit}) return x * ${factor} + ${limit};`),
      ...(named ? [`const sum = ${sum};`, 'return sum % 9973;'] : [`return (${sum}) % 9973;`]),
    ];
    return `export function ${name}(x) {\n  ${lines.join('\n  ')}\n}\n`;
  });
  return [imports.join(''), ...bodies].join('\n');
}
