import { execa } from 'execa';
import { writeHistory } from './support/history.js';
import { layeredProject } from './support/layered.js';

// For a quick look: BENCH_CYCLES=1 BENCH_MODULES=5.
const cycles = Number(process.env.BENCH_CYCLES ?? 10);

const calleesOf = ({ functions }) => [...new Set(functions.flatMap(({ callee }) => callee ?? []))];
const sumOf = ({ factor, callee }, nameOf = ({ name }) => name) =>
  `x * ${factor} + ${callee ? `${nameOf(callee)}(x % 50)` : 1}`;

const python = {
  base: { '.gitignore': '__pycache__\n', 'pytest.ini': '[pytest]\npythonpath = .\n' },
  sourceFile: (module) => ({
    [`shop/${module.name}.py`]: [
      calleesOf(module)
        .map((callee) => `from shop.${callee.module.name} import ${callee.name}\n`)
        .join(''),
      ...module.functions.map((fn) => {
        const cases = fn.cases.map((limit) => `    if x >= ${limit}:\n        return x * ${fn.factor} + ${limit}\n`);
        const rest = fn.named ? `total = ${sumOf(fn)}\n    return total % 9973` : `return (${sumOf(fn)}) % 9973`;
        return `def ${fn.name}(x):\n${cases.join('')}    ${rest}\n`;
      }),
    ].join('\n'),
  }),
  testFile: ({ name, tests }) => ({
    [`tests/test_${name}.py`]: [
      `from shop import ${name}\n`,
      ...tests.map(
        ({ subject, input, expected }) =>
          `def test_${subject.name}_of_${input}():\n    assert ${name}.${subject.name}(${input}) == ${expected}\n`,
      ),
    ].join('\n'),
  }),
};

const exported = ({ name }) => name.toUpperCase();
const go = {
  base: { 'go.mod': 'module example.com/shop\n\ngo 1.21\n' },
  sourceFile: (module) => ({
    [`${module.name}/code.go`]: [
      `package ${module.name}\n`,
      ...new Set(calleesOf(module).map((callee) => `import "example.com/shop/${callee.module.name}"\n`)),
      ...module.functions.map((fn) => {
        const sum = sumOf(fn, (callee) => `${callee.module.name}.${exported(callee)}`);
        const cases = fn.cases.map((limit) => `\tif x >= ${limit} {\n\t\treturn x*${fn.factor} + ${limit}\n\t}\n`);
        const rest = fn.named ? `total := ${sum}\n\treturn total % 9973` : `return (${sum}) % 9973`;
        return `func ${exported(fn)}(x int) int {\n${cases.join('')}\t${rest}\n}\n`;
      }),
    ].join('\n'),
  }),
  testFile: ({ name, tests }) => ({
    [`${name}/code_test.go`]: [
      `package ${name}\n\nimport "testing"\n`,
      ...tests.map(
        ({ subject, input, expected }) =>
          `func Test${exported(subject)}Of${input}(t *testing.T) {\n\tif got := ${exported(subject)}(${input}); got != ${expected} {\n\t\tt.Error(got)\n\t}\n}\n`,
      ),
    ].join('\n'),
  }),
};

const jest = {
  base: {
    '.gitignore': 'node_modules\n',
    'package.json': '{ "scripts": { "test": "jest" }, "devDependencies": { "jest": "^30" } }',
  },
  sourceFile: (module) => ({
    [`src/${module.name}.js`]: [
      calleesOf(module)
        .map((callee) => `const { ${callee.name} } = require('./${callee.module.name}');\n`)
        .join(''),
      ...module.functions.map((fn) => {
        const cases = fn.cases.map((limit) => `  if (x >= ${limit}) return x * ${fn.factor} + ${limit};\n`);
        const rest = fn.named ? `const total = ${sumOf(fn)};\n  return total % 9973;` : `return (${sumOf(fn)}) % 9973;`;
        return `exports.${fn.name} = function (x) {\n${cases.join('')}  ${rest}\n};\n`;
      }),
    ].join('\n'),
  }),
  testFile: ({ name, tests }) => ({
    [`test/${name}.test.js`]: [
      `const ${name} = require('../src/${name}');\n`,
      ...tests.map(
        ({ subject, input, expected }) =>
          `it('${subject.name} of ${input}', () => {\n  expect(${name}.${subject.name}(${input})).toBe(${expected});\n});\n`,
      ),
    ].join('\n'),
  }),
};

const SUITES = [
  {
    name: 'pytest',
    target: 3,
    modules: 80,
    dialect: python,
    command: ['python3', '-B', '-m', 'pytest', '-q', '-p', 'no:cacheprovider'],
  },
  { name: 'go', target: 2, modules: 20, dialect: go, command: ['go', 'test', '-count=1', './...'] },
  {
    name: 'jest',
    target: 3,
    modules: 80,
    dialect: jest,
    command: ['node_modules/.bin/jest', '--ci'],
    install: installJest,
  },
];

/** A cold audit against the whole suite at each commit. `BENCH_ONLY` names one runner. */
export default async function (bench) {
  for (const { name, target, command, install, dialect, modules } of SUITES) {
    if (name !== (process.env.BENCH_ONLY ?? name)) continue;
    const { base, commits } = layeredProject({
      dialect,
      cycles,
      modules: Number(process.env.BENCH_MODULES ?? modules),
    });
    const repo = writeHistory(bench.folder(), base, commits);
    await install?.(repo);
    const suite = () => bench.run(repo, command[0], command.slice(1), { env: { CI: 'true' } });
    // This run is not timed, so that neither side pays for a cold disk or for compiling Go's own library.
    bench.check(`${name}: the suite passes at the head`, (await suite()).exitCode === 0);

    const cold = await bench.time(`${name}: cold audit`, () => bench.audit(repo));
    const whole = await bench.time(`${name}: the whole suite at each commit`, () => bench.atEachCommit(repo, suite));
    bench.figure(`${name}: cold audit against the whole suite`, whole.seconds / cold.seconds, { atLeast: target });
    bench.figure(`${name}: units that the cold audit ran`, cold.value.report.stats.ran, { unit: 'runs' });
    bench.check(`${name}: the verdict is pass`, cold.value.report.verdict === 'pass');
  }
}

async function installJest(repo) {
  await execa('npm', ['install', '--no-audit', '--no-fund', '--ignore-scripts', '--no-package-lock'], { cwd: repo });
}
