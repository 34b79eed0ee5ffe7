// npm run bench:clones -- LIST.json [--commits N] [--time [--installed] [--hooks]] [--reports FOLDER] [-- AUDIT FLAGS]
//
// Audits the last commits of real projects, and compares the counts at the head with those of each project's own
// command. LIST.json is an array of { "clone": "../cac", "test": "pnpm test", "install": "pnpm install" }, where
// `clone` is a path from the list's folder and `install` is optional. The clones are only read.
// `--time` audits once before it times an audit, to make the installs. `--installed` says that an earlier run did.
// `--hooks` also times the same commits under the git hooks.
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { createBench } from '../support/bench.js';
import { countsIn } from './counts.js';
import { timeHooks } from './hooks.js';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    commits: { type: 'string', default: '10' },
    time: { type: 'boolean', default: false },
    hooks: { type: 'boolean', default: false },
    installed: { type: 'boolean', default: false },
    reports: { type: 'string' },
  },
});
const [list, ...flags] = positionals;
if (list === undefined || !fs.existsSync(list) || !(Number(options.commits) >= 1)) {
  console.error(
    'Usage: npm run bench:clones -- LIST.json [--commits N] [--time [--installed] [--hooks]] [--reports FOLDER]',
  );
  process.exit(2);
}

// Timed commands run without extra certificates, but an install may need them.
const INSTALLING = { NODE_EXTRA_CA_CERTS: process.env.NODE_EXTRA_CA_CERTS };

const results = [];
for (const project of JSON.parse(fs.readFileSync(list, 'utf8'))) {
  console.log(`\n${path.basename(project.clone)}`);
  const bench = createBench();
  try {
    results.push(await measure(bench, { ...project, clone: path.resolve(path.dirname(list), project.clone) }));
  } catch (error) {
    console.log(`  ${error.message}`);
    results.push({ agrees: false });
  } finally {
    bench.cleanUp();
  }
}

const agreeing = results.filter(({ agrees }) => agrees).length;
console.log(`\n${agreeing} of ${results.length} reach a verdict with the project's own counts`);
if (agreeing < results.length) process.exitCode = 1;
const ratios = results.flatMap(({ speedup }) => speedup ?? []);
if (ratios.length > 0) {
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  createBench().figure(`geometric mean of ${ratios.length} cold audits against the suite`, mean, { atLeast: 4 });
}

async function measure(bench, project) {
  const own = await freshClone(bench, project);
  const audited = await freshClone(bench, project);
  const shell = (command, env) => bench.run(own, 'sh', ['-c', command], { all: true, env: { CI: 'true', ...env } });
  const install = async () => {
    const installed = project.install && (await shell(project.install, INSTALLING));
    if (installed?.failed) throw new Error(`\`${project.install}\` failed:\n${installed.all.slice(-2000)}`);
  };
  const audit = async (cache, env) => {
    const args = ['audit', 'main..work', '--format', 'json', '--cache-dir', cache, ...flags];
    const { stdout } = await bench.tdd(audited, args, { env });
    return JSON.parse(stdout);
  };

  await install();
  const { all: output } = await shell(project.test);
  const expected = countsIn(output);
  if (!expected) throw new Error(`\`${project.test}\` printed no counts:\n${output.slice(-2000)}`);
  if (options.time && !options.installed) await audit(bench.folder(), INSTALLING);
  const cache = bench.folder();
  const { value: report, seconds } = await bench.time('cold audit', () => audit(cache, options.time ? {} : INSTALLING));
  if (options.reports) {
    fs.writeFileSync(path.join(options.reports, `${path.basename(project.clone)}.json`), JSON.stringify(report));
  }
  const { passed, failed, skipped, notLoaded } = report.suite;
  console.log(`  own: ${describe(expected)}`);
  console.log(`  tdd: ${describe(report.suite)}, ${notLoaded} not loaded; ${report.verdict}; ${report.stats.ran} runs`);
  if (report.error) console.log(`  ${Object.values(report.error).join('\n').slice(0, 4000)}`);
  const agrees = report.verdict !== 'error' && isDeepStrictEqual({ passed, failed, skipped }, expected);
  bench.check("a verdict, with the project's own counts", agrees);
  if (!options.time || report.verdict === 'error') return { agrees };

  // An earlier audit has made tdd's installs, and the suite's are left out of its time.
  let [plain, commits] = [0, 0];
  await bench.atEachCommit(own, async () => {
    await install();
    commits++;
    plain += (await shell(project.test)).durationMs / 1000;
  });
  bench.figure(`the suite at each of ${commits} commits`, plain, { unit: 's' });
  const repeat = await bench.time('second audit', () => audit(cache));
  bench.figure('cold audit against the suite at each commit', plain / seconds, { atLeast: 1 });
  bench.figure('second audit against the first', seconds / repeat.seconds, { atLeast: 10 });
  if (options.hooks) await timeHooks(bench, audited, plain / commits);
  return { agrees, speedup: plain / seconds };
}

/** A clone in which `main..work` are the last commits. A merge brings all the commits of its branch. */
async function freshClone(bench, { clone }) {
  const folder = bench.folder();
  const git = async (...args) => {
    const { failed, stdout, stderr } = await bench.run(folder, 'git', args);
    if (failed) throw new Error(stderr);
    return stdout;
  };
  await git('clone', '-q', clone, '.');
  await git('checkout', '-q', '-B', 'work');
  const most = Number(options.commits) + 1;
  const line = (await git('rev-list', '--first-parent', `--max-count=${most}`, 'HEAD')).split('\n');
  await git('branch', '-f', 'main', line.at(-1));
  return folder;
}

function describe({ passed, failed, skipped }) {
  return `${passed} passed, ${failed} failed, ${skipped} skipped`;
}
