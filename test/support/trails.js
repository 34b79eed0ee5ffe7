import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { RULE_IDS } from '../../src/model/rule-ids.ts';
import { digest } from '../../src/system/digest.ts';
import { openRepo, ROOT, tempFolder } from './repo.js';
import { needs, npmPackages, TOOLS } from './toolchains.js';

const TRAILS = path.join(ROOT, 'fixtures/trails');
const EXIT_CODES = { pass: 0, fail: 1, error: 2, review: 3 };
const PACKAGES = {
  vitest: ['vitest@4', 'vite@7'],
  jest: ['jest@30'],
  'ts-jest': ['jest@30', 'ts-jest@29', 'typescript@5', '@types/jest@30'],
};

/** One test for each trail in a folder of fixtures/trails: build it, audit it, and compare. `toolchain` is variables. */
export async function testTrails(folder, toolchain = {}) {
  for (const name of fs.readdirSync(path.join(TRAILS, folder))) {
    const file = path.join(TRAILS, folder, name);
    const kind = /^(?:project|install) (vitest|jest|ts-jest)\b/m.exec(fs.readFileSync(file, 'utf8'))?.[1];
    const modules = kind && (await npmPackages(...PACKAGES[kind]));
    it.concurrent.runIf(!kind || needs(kind, modules ?? false))(name.replace('.trail', ''), () =>
      checkTrail(file, modules, toolchain),
    );
  }
}

async function checkTrail(file, modules, toolchain) {
  const repo = openRepo(tempFolder());
  const expectations = path.join(tempFolder(), 'expect.tsv');
  const story = storyOf(file, modules);
  const env = {
    ...toolchain,
    TRAIL_EXPECT: expectations,
    TRAIL_MODULES: modules,
    TRAIL_VERIFY: story.isDue ? '1' : '',
  };
  const built = await repo.run('bash', ['-c', 'source "$0"; source "$1"', path.join(TRAILS, 'lib.sh'), file], { env });
  expect(built.exitCode, built.all).toBe(0);
  if (story.isDue) story.markConfirmed();
  const expected = fs
    .readFileSync(expectations, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split('\t'));

  const state = () =>
    ['status --porcelain --ignored', 'diff HEAD', 'for-each-ref', 'worktree list', 'config -l'].map((line) =>
      repo.git(...line.split(' ')),
    );
  const before = state();
  const args = expected.filter(([kind]) => kind === 'args').flatMap((fields) => fields.slice(1));
  const command = ['audit', '--base', 'main', '--format', 'json', ...jobsFor(file), ...args];
  const { stdout, exitCode } = await repo.tdd(command, { env: toolchain });
  const report = JSON.parse(stdout);
  expect(exitCode).toBe(EXIT_CODES[report.verdict]);
  expect(
    expected.filter((line) => !holds(line, report)),
    stdout,
  ).toEqual([]);
  expect(state()).toEqual(before);
}

/**
 * Each further checkout starts the runner and builds the project again, which gains nothing while other tests fill the
 * cores. That is cheap only with node:test, so those trails are the ones that run in parallel.
 */
function jobsFor(file) {
  return /^project node$/m.test(fs.readFileSync(file, 'utf8')) ? [] : ['--jobs', '1'];
}

/**
 * With TRAIL_VERIFY=1, the real runner confirms a trail's `suite passes` and `suite fails`. Those lines do not depend
 * on tdd, so a machine confirms them once for each version of the trail and of its tools.
 */
function storyOf(file, modules) {
  const installed = modules && path.join(modules, '.package-lock.json');
  const texts = [file, path.join(TRAILS, 'lib.sh'), installed]
    .filter(Boolean)
    .map((one) => fs.readFileSync(one, 'utf8'));
  const mark = path.join(TOOLS, 'confirmed-trails', digest(texts, process.version));
  return {
    isDue: Boolean(process.env.TRAIL_VERIFY) && !fs.existsSync(mark),
    markConfirmed: () => fs.mkdirSync(mark, { recursive: true }),
  };
}

function holds([kind, value, sha], { verdict, commits, findings, proofs }) {
  const choices = value.split('|');
  // A misspelt rule is never raised, so its absence would prove nothing.
  if (kind === 'absent') expect(RULE_IDS).toEqual(expect.arrayContaining(choices));
  const own = findings.filter(({ commit }) => !sha || commit === sha);
  const phase = commits.find((commit) => commit.sha === sha)?.phase;
  if (kind === 'verdict') return choices.includes(verdict);
  if (kind === 'phase') return choices.includes(phase);
  if (kind === 'clean') return phase !== undefined && own.every(({ severity }) => severity !== 'error');
  if (kind === 'proof') return proofs[value] > 0;
  if (kind === 'unnamed') return findings.every(({ tests }) => tests.every((test) => !test.endsWith(value)));
  if (kind === 'absent') return findings.every(({ rule }) => !choices.includes(rule));
  return kind === 'args' || own.some(({ rule, severity }) => severity === kind && choices.includes(rule));
}
