import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const TDD = path.join(ROOT, 'bin/tdd.js');

// Extra certificates slow the start of every Node process, and would favour whichever side starts fewer.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(GIT_(?!SSL)|GITHUB_|GITLAB_|CI$|CI_|npm_|NODE_EXTRA_CA_CERTS$)/.test(name),
);

/** The environment of every timed command. */
export const ENV = {
  ...Object.fromEntries(inherited),
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_AUTHOR_NAME: 'Dev',
  GIT_AUTHOR_EMAIL: 'dev@example.com',
  GIT_COMMITTER_NAME: 'Dev',
  GIT_COMMITTER_EMAIL: 'dev@example.com',
};

/** What each benchmark is given. */
export function createBench() {
  const folders = [];
  const line = (label, value, verdict = '') =>
    console.log(`  ${label.padEnd(58)}${value.padStart(10)}  ${verdict}`.trimEnd());
  const judge = (met, target) => {
    if (!met) process.exitCode = 1;
    return `${met ? 'meets' : 'MISSES'} ${target}`;
  };

  const bench = {
    /** A folder that is removed after the benchmark. */
    folder() {
      folders.push(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tddbench-'))));
      return folders.at(-1);
    },

    /** Runs a program, and never rejects. */
    run: (cwd, program, args, { env, ...options } = {}) =>
      execa(program, args, { cwd, env: { ...ENV, ...env }, extendEnv: false, reject: false, ...options }),

    tdd: (cwd, args, options) => bench.run(cwd, process.execPath, [TDD, ...args], options),

    /** Runs `work` once, prints its time and resolves to `{ seconds, value }`. */
    async time(label, work) {
      const started = performance.now();
      const value = await work();
      const seconds = (performance.now() - started) / 1000;
      line(label, `${seconds.toFixed(2)} s`);
      return { seconds, value };
    },

    /** Prints a figure. With `atLeast` or `atMost`, a miss makes the exit code 1. */
    figure(label, value, { unit = '×', atLeast, atMost } = {}) {
      const verdicts = [
        atLeast === undefined ? '' : judge(value >= atLeast, `at least ${atLeast}`),
        atMost === undefined ? '' : judge(value <= atMost, `at most ${atMost}`),
      ];
      line(label, `${value.toFixed(value < 100 ? 2 : 0)} ${unit}`, verdicts.join(''));
    },

    check: (label, holds) => line(label, holds ? 'yes' : 'no', holds ? '' : judge(false, 'this')),

    /** Calls `work` with each commit of `main..work` checked out, as `git rebase --exec` would, or with every `nth`. */
    async atEachCommit(repo, work, nth = 1) {
      const { stdout } = await bench.run(repo, 'git', ['rev-list', '--reverse', 'main..work']);
      for (const sha of stdout.split('\n').filter((_, index) => index % nth === 0)) {
        await bench.run(repo, 'git', ['checkout', '-q', sha]);
        await work(sha);
      }
      await bench.run(repo, 'git', ['checkout', '-q', 'work']);
    },

    /** Audits `main..work`. Resolves to the report, and the peak memory of tdd's own process. */
    async audit(repo, ...args) {
      const preload = ['--import', path.join(import.meta.dirname, 'peak-memory.js')];
      const command = [...preload, TDD, 'audit', 'main..work', '--format', 'json', ...args];
      const { stdout, stderr } = await bench.run(repo, process.execPath, command);
      const report = JSON.parse(stdout);
      if (report.error) throw new Error(stderr);
      return { report, megabytes: Number(/peak (\d+)$/.exec(stderr)[1]) / 1024 };
    },

    cleanUp: () => folders.forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })),
  };
  return bench;
}
