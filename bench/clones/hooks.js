import fs from 'node:fs';
import path from 'node:path';

/** Real commits mix tests and source, and some break a rule. They are all made anyway. */
const POLICY = JSON.stringify({ hooks: 'advise', rules: { 'combined-commit': 'off' } });

/** Makes the commits of `main..work` again under the hooks, then pushes them. `suite` is the seconds of one run. */
export async function timeHooks(bench, repo, suite) {
  const git = (...args) => bench.run(repo, 'git', args, { reject: true });
  const { stdout } = await git('rev-list', '--reverse', '--first-parent', 'main..work');
  const stage = async (commit) => {
    await git('read-tree', '-u', '--reset', commit);
    fs.writeFileSync(path.join(repo, '.tdd.config.json'), POLICY);
    await git('add', '.tdd.config.json');
  };
  await git('switch', '-q', 'main');
  await stage('main');
  await git('commit', '-q', '-m', 'chore: add the policy');
  const remote = bench.folder();
  await git('init', '-q', '--bare', '-b', 'main', remote);
  await git('remote', 'remove', 'origin');
  await git('remote', 'add', 'origin', remote);
  await git('push', '-q', 'origin', 'main');
  await git('switch', '-q', '-c', 'again');
  await bench.tdd(repo, ['install']);
  // The cache as any earlier audit or push leaves it.
  await bench.tdd(repo, ['next']);

  const seconds = [];
  for (const commit of stdout.split('\n')) {
    await stage(commit);
    seconds.push((await git('commit', '-q', '--allow-empty', '-C', commit)).durationMs / 1000);
  }
  seconds.sort((a, b) => a - b);
  bench.figure('the median commit, against one run of the suite', seconds[seconds.length >> 1] / suite);
  bench.figure('the slowest commit', seconds.at(-1) / suite);
  const push = await git('push', '-q', 'origin', 'again');
  bench.figure('the push after them', push.durationMs / 1000 / suite, { atMost: 1 });
  const evidence = await bench.tdd(repo, ['evidence', '--base', 'main']);
  bench.figure('tdd evidence after that', evidence.durationMs / 1000 / suite, { atMost: 1 });
}
