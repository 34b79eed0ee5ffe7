import fs from 'node:fs';
import path from 'node:path';
import { writeHistory } from './support/history.js';
import { layeredProject, layeredRepository } from './support/layered.js';

const MODULES = Number(process.env.BENCH_MODULES ?? 80);
const SEED = Number(process.env.BENCH_SEED ?? 1);
const STRYKER = {
  '@stryker-mutator/core': '9.6.1',
  '@stryker-mutator/vitest-runner': '9.6.1',
  vitest: '^4',
  vite: '^7',
};

export default async function (bench) {
  await againstStryker(bench);
  await mapAgainstFaults(bench);
}

/** One cycle changes one function. Both tools mutate its changed lines, from a cold start. */
async function againstStryker(bench) {
  const { base, commits } = layeredProject({ modules: MODULES, cycles: 1, seed: SEED });
  const manifest = { ...JSON.parse(base['package.json']), devDependencies: STRYKER };
  const repo = writeHistory(bench.folder(), { ...base, 'package.json': JSON.stringify(manifest) }, commits);
  const install = ['install', '--no-package-lock', '--no-audit', '--no-fund', '--ignore-scripts'];
  await bench.run(repo, 'npm', install, { reject: true, env: process.env });
  await bench.run(repo, 'node_modules/.bin/vitest', ['run', 'test/m0.test.js']);

  const { stdout: diff } = await bench.run(repo, 'git', ['diff', '-U0', 'main..work', '--', 'src']);
  const [, file] = /^\+\+\+ b\/(.*)/m.exec(diff);
  const [, first, length = 1] = /^@@ \S+ \+(\d+)(?:,(\d+))?/m.exec(diff);
  const lines = `${file}:${first}-${Number(first) + Number(length) - 1}`;

  const ours = async () => (await bench.tdd(repo, ['mutate', 'main..work', '--format', 'json'])).stdout;
  const cold = await bench.time(`tdd mutate on ${lines}`, ours);
  const stryker = await bench.time('Stryker on the same lines', async () => {
    const args = ['run', '--testRunner', 'vitest', '--reporters', 'json', '--mutate', lines];
    await bench.run(repo, 'node_modules/.bin/stryker', args, { reject: true });
    return fs.readFileSync(path.join(repo, 'reports/mutation/mutation.json'), 'utf8');
  });

  const eachMutant = (name, { seconds, value }) => {
    const { mutants } = JSON.parse(value).files[file];
    const survivors = mutants.filter(({ status }) => status === 'Survived').length;
    bench.figure(`${name}: ${mutants.length} mutants, ${survivors} survived; each took`, seconds / mutants.length, {
      unit: 's',
    });
    return seconds / mutants.length;
  };
  const ratio = eachMutant('Stryker', stryker) / eachMutant('tdd', cold);
  bench.figure('tdd mutate against Stryker, for each mutant', ratio, { atLeast: 2 });
}

/** Breaks one source file at a time, and runs the whole suite with Vitest itself. */
async function mapAgainstFaults(bench) {
  const repo = layeredRepository(bench.folder(), { modules: Math.min(MODULES, 20), cycles: 1, seed: SEED });
  const map = JSON.parse((await bench.tdd(repo, ['map', '--format', 'json'])).stdout);
  const faults = map.filter((_, index) => index % 3 === 0);
  const missed = [];
  let broken = 0;
  for (const { file, tests } of faults) {
    const sound = fs.readFileSync(path.join(repo, file), 'utf8');
    fs.writeFileSync(path.join(repo, file), sound.replaceAll('x * ', '1 + x * '));
    const { stdout } = await bench.run(repo, 'node_modules/.bin/vitest', ['run', '--reporter=json']);
    fs.writeFileSync(path.join(repo, file), sound);
    const failed = JSON.parse(stdout)
      .testResults.filter(({ status }) => status === 'failed')
      .map(({ name }) => path.relative(repo, name));
    broken += failed.length;
    missed.push(...failed.filter((name) => !tests.some(({ test }) => test === name)));
  }
  bench.figure(`test files that ${faults.length} seeded faults broke`, broken, {
    unit: 'files',
    atLeast: faults.length,
  });
  bench.figure('of those, missing from the map', missed.length, { unit: 'files', atMost: 0 });
}
