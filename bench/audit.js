import { isDeepStrictEqual } from 'node:util';
import { layeredRepository } from './support/layered.js';

/** A cold audit of 30 commits and 80 Vitest files, against the two ways to do it by hand. BENCH_FULL=1 adds `--full`. */
export default async function (bench) {
  const repo = layeredRepository(bench.folder(), { seed: Number(process.env.BENCH_SEED ?? 1) });
  const vitest = (...args) => bench.run(repo, 'node_modules/.bin/vitest', ['run', ...args], { env: { CI: 'true' } });
  // One run that is not timed, so that no side pays for a cold disk.
  await vitest('test/m0.test.js');

  const cold = await bench.time('cold audit', () => bench.audit(repo));
  const second = await bench.time('second audit', () => bench.audit(repo));
  await bench.run(repo, 'git', ['commit', '-q', '--amend', '-m', 'refactor: reword it']);
  const reworded = await bench.time('audit after rewording the last commit', () => bench.audit(repo));
  await bench.run(repo, 'git', ['reset', '-q', '--hard', cold.value.report.head]);
  const expert = await bench.time('vitest --changed at each commit, then the whole suite', async () => {
    await bench.atEachCommit(repo, () => vitest('--changed', 'HEAD~1'));
    await vitest();
  });
  // The suite costs the same at each commit, give or take a test.
  const sampled = await bench.time('the whole suite at every tenth commit', () =>
    bench.atEachCommit(repo, () => vitest(), 10),
  );
  const whole = { seconds: sampled.seconds * 10 };

  const { report, megabytes } = cold.value;
  const judged = ({ verdict, commits, findings }) => ({ verdict, commits, findings });
  bench.figure('cold audit against the whole suite at each commit', whole.seconds / cold.seconds, { atLeast: 20 });
  bench.figure("cold audit against the expert's way", expert.seconds / cold.seconds, { atLeast: 3 });
  bench.figure('second audit against the first', cold.seconds / second.seconds, { atLeast: 25 });
  bench.figure('audit after rewording against the first', cold.seconds / reworded.seconds);
  bench.figure('test files that the cold audit ran', report.stats.ran, { unit: 'runs' });
  bench.figure("peak memory of tdd's own process", megabytes, { unit: 'MB', atMost: 200 });
  bench.check('the verdict is pass', report.verdict === 'pass');
  if (!process.env.BENCH_FULL) return;
  const full = await bench.time('audit --full', () => bench.audit(repo, '--full', '--no-cache'));
  bench.check(
    'the phases and findings are those of --full',
    isDeepStrictEqual(judged(report), judged(full.value.report)),
  );
}
