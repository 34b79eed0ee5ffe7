// tdd metrics against `git log --numstat`, on ten years of history. TDD_BENCH_REPO names a real clone to use instead.
import { seeded, writeHistory } from './support/history.js';

const COMMITS = 5000;
const SUBJECTS = ['test: add failing spec for', 'feat: add', 'fix: mend', 'refactor: tidy', 'docs: describe'];

export default async function (bench) {
  const repo = process.env.TDD_BENCH_REPO ?? generate(bench.folder());
  const git = await bench.time('git log --numstat', () => bench.run(repo, 'git', ['log', '--numstat']));
  const tdd = await bench.time('tdd metrics --by week --format html', () =>
    bench.tdd(repo, ['metrics', '--by', 'week', '--format', 'html']),
  );
  bench.check('both succeed', git.value.exitCode === 0 && tdd.value.exitCode === 0);
  bench.figure('tdd metrics ÷ git log --numstat', tdd.seconds / git.seconds, { atMost: 5 });
}

function generate(folder) {
  const below = seeded(8);
  const text = () => Array.from({ length: 60 }, (_, line) => `export const n${line} = ${below(4)};\n`).join('');
  const commits = Array.from({ length: COMMITS }, (_, index) => ({
    subject: `${SUBJECTS[below(SUBJECTS.length)]} part ${index}`,
    files: { [`src/part${below(200)}.js`]: text() },
  }));
  const tenYears = 10 * 365 * 24 * 60 * 60;
  return writeHistory(folder, { 'README.md': 'A shop\n' }, commits, tenYears / COMMITS);
}
