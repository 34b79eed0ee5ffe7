import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { isAlive } from '../../src/system/cleanup.ts';
import { loopProject, put, QUICK, say, sourceOf, testOf } from './support.js';

const ROLES = [
  'designer',
  'planner',
  'research',
  'tester',
  'implementer',
  'refactorer',
  'spec-reviewer',
  'adversary',
  'coach',
];
const PLAN = {
  steps: [
    { id: 'first', title: 'Add first' },
    { id: 'second', title: 'Add second', dependsOn: ['first'] },
  ],
};
const KILL = 'kill -KILL "$(cat "$lock")"';

test('killed in each phase, it resumes to the same result and repeats nothing that was finished', async () => {
  const project = loopProject({ config: QUICK, scripts: { designer: say({ summary: 'Small.' }), planner: say(PLAN) } });
  const lock = `lock=${project.path('.git/tdd/run.lock')}`;
  for (const role of ROLES) {
    const step = ROLES.indexOf(role) < 3 ? '' : 'second';
    project.script({
      [`${role}.${step}.1`]: `${lock}; echo $$ > "$here/orphan"; echo half > src/half.js; ${KILL}; sleep 300`,
    });
  }
  // No agent works while a step lands or the result is verified, so a wrapper around git kills the run there: just
  // before the branch moves for the first step, and just after it has moved for the second.
  const git = (await project.run('sh', ['-c', 'command -v git'])).stdout;
  fs.mkdirSync(project.place('bin'));
  const wrapper = `#!/bin/sh
    ${lock}; moves=${project.place('moves')}
    case "$*" in *update-ref*refs/heads/result*) echo >> $moves ;; *) exec ${git} "$@" ;; esac
    case $(($(wc -l < $moves))) in 2) ${KILL} ;; 4) ${git} "$@"; ${KILL} ;; *) exec ${git} "$@" ;; esac`;
  fs.writeFileSync(project.place('bin/git'), wrapper, { mode: 0o755 });
  const options = { env: { PATH: `${project.place('bin')}:${process.env.PATH}` } };

  let result = await project.tdd(['run', 'Add two modules', '--design', '--branch', 'result'], options);
  let kills = 0;
  for (; result.signal === 'SIGKILL' && kills < 20; kills += 1) {
    await vi.waitUntil(() => !isRunning(Number(project.noted('orphan'))), { timeout: 60_000 });
    project.git('gc', '-q', '--prune=now');
    result = await project.tdd(['run', '--resume'], options);
  }

  expect(result.exitCode, result.all).toBe(0);
  expect(kills).toBe(ROLES.length + 2);
  expect(project.subjects()).toEqual(
    ['first', 'second'].flatMap((id) => [`test(${id}): add failing spec for add ${id}`, `feat(${id}): add ${id}`]),
  );
  expect(project.git('ls-tree', '--name-only', 'result:src')).toBe('cart.js\nfirst.js\nsecond.js');
  const [whole, perStep] = [ROLES.slice(0, 3), ROLES.slice(3)];
  expect(project.turns()).toEqual([
    ...whole.flatMap((role) => [`${role}..1`, `${role}..2`]),
    ...perStep.map((role) => `${role}.first.1`),
    ...perStep.flatMap((role) => [`${role}.second.1`, `${role}.second.2`]),
  ]);
  expect(project.git('for-each-ref', 'refs/tdd')).toBe('');
});

test('it pauses after a red for --review-tests, guards the unfinished run, and goes on when resumed', async () => {
  const project = loopProject({
    config: QUICK,
    scripts: { tester: put('test/one.test.js', testOf('one')), implementer: put('src/one.js', sourceOf('one')) },
  });
  const paused = await project.runPlan(['one'], ['--review-tests']);
  expect([paused.exitCode, paused.stdout]).toEqual([3, expect.stringContaining('tdd run --resume')]);
  expect(project.turns()).toEqual(['research..1', 'tester.one.1']);

  const other = await project.tdd(['run', 'Something else']);
  expect([other.exitCode, other.stderr]).toEqual([2, expect.stringMatching(/unfinished run[^]*--resume[^]*--restart/)]);

  project.git('switch', '-q', 'result');
  const blocked = await project.tdd(['run', '--resume']);
  expect([blocked.exitCode, blocked.stderr]).toEqual([2, expect.stringContaining('is checked out')]);
  project.git('switch', '-q', 'main');
  expect((await project.tdd(['run', '--resume'])).exitCode).toBe(0);
  expect(project.turns()).toHaveLength(7);
  expect(project.subjects()).toHaveLength(2);
});

/** A container may have no process that reaps an orphan, so a zombie counts as ended. */
function isRunning(pid) {
  const stat = `/proc/${pid}/stat`;
  return isAlive(pid) && !(fs.existsSync(stat) && /\) Z /.test(fs.readFileSync(stat, 'utf8')));
}
