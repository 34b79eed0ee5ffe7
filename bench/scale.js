import { layeredRepository } from './support/layered.js';

/**
 * Ten times the commits and test files, and then 50,000 files. The runner is node:test, the cheapest, so that tdd's own
 * cost shows.
 */
export default async function (bench) {
  const filler = Object.fromEntries(
    Array.from({ length: 50_000 }, (_, n) => [`assets/${n % 500}/${n}.json`, `${n}\n`]),
  );
  const measure = async (label, options) => {
    const repo = layeredRepository(bench.folder(), { runner: 'node-test', ...options });
    const { seconds, value } = await bench.time(label, () => bench.audit(repo));
    bench.check('  the verdict is pass', value.report.verdict === 'pass');
    bench.figure('  test files run', value.report.stats.ran, { unit: 'runs' });
    bench.figure("  peak memory of tdd's own process", value.megabytes, { unit: 'MB', atMost: 400 });
    await bench.time('  second audit', () => bench.audit(repo));
    return seconds;
  };

  const usual = await measure('30 commits, 80 test files', {});
  const tenfold = await measure('300 commits, 800 test files', { modules: 800, cycles: 100 });
  const wide = await measure('30 commits, 80 test files, 50,000 other files', { extra: filler });
  bench.figure('ten times the size against the usual', tenfold / usual, { atMost: 12 });
  bench.figure('50,000 files against the usual', wide / usual);
}
