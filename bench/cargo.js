import { isDeepStrictEqual } from 'node:util';
import { writeHistory } from './support/history.js';
import { layeredProject } from './support/layered.js';
import { rustDialect } from './support/rust.js';

// For a quick look: BENCH_CYCLES=1 BENCH_MODULES=5.
const cycles = Number(process.env.BENCH_CYCLES ?? 10);
const modules = Number(process.env.BENCH_MODULES ?? 15);

/** A cold audit of a Cargo workspace, which starts with nothing built, against `cargo test` at each commit. */
export default async function (bench) {
  const { base, commits } = layeredProject({ dialect: rustDialect(), cycles, modules });
  const repo = writeHistory(bench.folder(), base, commits);
  const suite = () => bench.run(repo, 'cargo', ['test', '--workspace', '--no-fail-fast', '--offline']);
  // The build folders of other audits are in the user's cache.
  const env = { XDG_CACHE_HOME: bench.folder() };
  const audit = async (...args) =>
    JSON.parse((await bench.tdd(repo, ['audit', 'main..work', '--format', 'json', ...args], { env })).stdout);
  // This run is not timed, so the suite starts with everything built.
  bench.check('the suite passes at the head', (await suite()).exitCode === 0);

  const cold = await bench.time('cold audit', audit);
  const whole = await bench.time('the whole suite at each commit', () => bench.atEachCommit(repo, suite));
  bench.figure('cold audit against the whole suite at each commit', whole.seconds / cold.seconds, { atLeast: 2 });
  bench.figure('targets that the cold audit ran', cold.value.stats.ran, { unit: 'runs' });
  bench.check('the verdict is pass', cold.value.verdict === 'pass');

  const full = await bench.time('audit --full', () => audit('--full', '--no-cache'));
  const judged = ({ verdict, commits, findings }) => ({ verdict, commits, findings });
  bench.check('the phases and findings are those of --full', isDeepStrictEqual(judged(cold.value), judged(full.value)));
}
