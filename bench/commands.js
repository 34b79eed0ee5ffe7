import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from './support/bench.js';
import { layeredRepository } from './support/layered.js';

const { BENCH_REPO, BENCH_RANGE = 'HEAD~6..HEAD', BENCH_SUITE = 'npx vitest run' } = process.env;

/**
 * Each command against one run of the project's suite. BENCH_REPO names an installed clone, which is copied;
 * BENCH_RANGE its commits, and BENCH_SUITE the command that runs its tests. Without it, ten generated modules serve.
 */
export default async function (bench) {
  const repo = BENCH_REPO
    ? copyOf(BENCH_REPO, bench.folder())
    : layeredRepository(bench.folder(), { modules: 10, cycles: 2 });
  const suite = await bench.time('the suite', () => bench.run(repo, 'sh', ['-c', BENCH_SUITE], { reject: true }));
  const measure = async (label, work) => {
    const { seconds, value } = await bench.time(label, work);
    if (value.exitCode === 2) throw new Error(value.stderr);
    bench.figure('  to the suite', seconds / suite.seconds);
  };
  const tdd = (...args) => measure(`tdd ${args.join(' ')}`, () => bench.tdd(repo, args));
  const [base, head] = BENCH_RANGE.split('..');
  const options = JSON.stringify({ base, head, cache: false });
  const script = `const { error } = await (await import(process.argv[1])).audit(${options}); if (error) { console.error(error); process.exitCode = 2; }`;

  await tdd('audit', BENCH_RANGE);
  await measure('audit(), with no cache', () =>
    bench.run(repo, process.execPath, ['--input-type=module', '-e', script, path.join(ROOT, 'dist/index.js')]),
  );
  await tdd('audit', BENCH_RANGE);
  await tdd('evidence', BENCH_RANGE);
  await tdd('next');
  await tdd('map');
  await tdd('lint', '--all', '--base', base);
  await tdd('mutate', BENCH_RANGE);
  await tdd('metrics');
  await tdd('explain', 'no-red');
  await tdd('init', '--yes');
  await tdd('doctor');
  await tdd('uninstall');
  await tdd('install');
}

function copyOf(repo, folder) {
  fs.cpSync(repo, folder, { recursive: true, verbatimSymlinks: true });
  fs.rmSync(path.join(folder, '.git/tdd'), { recursive: true, force: true });
  return folder;
}
