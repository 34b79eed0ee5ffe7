import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { packTdd } from '../../src/forges/pack.ts';
import { workflowFiles } from '../../src/forges/workflow.ts';
import { createRepo, ENV, ROOT, tempFolder } from '../support/repo.js';
import { fee, shopWithCycle, spec } from '../support/shop.js';
import { needs, npmPackages, TOOLS } from '../support/toolchains.js';
import { createWorkspace } from '../support/workspace.js';
import { pullRequestEvent } from './events.js';
import { actionsEnv, checkOutMerge } from './support.js';

const ACTIONLINT = path.join(TOOLS, 'actionlint/bin/actionlint');
const action = parse(fs.readFileSync(path.join(ROOT, 'action.yml'), 'utf8'));
const read = (file) => fs.readFileSync(file, 'utf8');
const treeOf = async (files) => (await createWorkspace(files)).tree;

/** Runs the shell steps as the runner does, up to the first that fails. `values` stand for their expressions. */
async function runSteps(repo, steps, env, values) {
  let result;
  for (const step of steps.filter(({ run }) => run)) {
    const own = Object.keys(step.env ?? {}).map((name) => [name, values[name]]);
    const PATH = [...read(env.GITHUB_PATH).split('\n').filter(Boolean), ENV.PATH].join(path.delimiter);
    result = await repo.run('bash', ['-eo', 'pipefail', '-c', step.run], {
      env: { ...env, ...Object.fromEntries(own), PATH },
    });
    if (result.failed) break;
  }
  return result;
}

describe("the action's steps, on a pull request with a waiver", () => {
  const repo = shopWithCycle();
  const bent = spec('charges', 'assert.equal(fee(3), 9);');
  const waived = repo.commit('feat: raise the fee\n\nTdd-Waive: test-changed the price was wrong', {
    ...fee('Math.min(hours * 3, 12)'),
    'test/fee.test.js': bent,
  });
  repo.commit('docs: explain the test', { 'test/fee.test.js': `// Three\n// an hour.\n${bent}` });
  const { base, head } = checkOutMerge(repo);
  const cache = tempFolder();

  const run = async (event, args = '', actionPath = ROOT) => {
    const env = {
      ...actionsEnv(pullRequestEvent({ base, head, ...event })),
      GITHUB_WORKSPACE: repo.root,
      GITHUB_ACTION_PATH: actionPath,
    };
    const result = await runSteps(repo, action.runs.steps, env, { TDD_ARGS: `--cache-dir ${cache} ${args}` });
    return { ...result, summary: read(env.GITHUB_STEP_SUMMARY), output: read(env.GITHUB_OUTPUT) };
  };

  test("reject a narrative under the base's policy, and annotate the head's lines", async () => {
    repo.write({ '.tdd.config.json': '{ "rules": { "no-evidence": "off" } }' });
    const { exitCode, stdout, summary, output } = await run({ body: 'All tests pass.' });
    expect({ exitCode, output }).toEqual({ exitCode: 1, output: 'verdict=fail\n' });
    expect(stdout).toMatch(/^::error title=tdd%3A no-evidence in \w+::.*%0ARun `tdd evidence`/m);
    expect(stdout).toContain(
      `::warning file=test/fee.test.js,line=7,title=tdd%3A test-changed in ${waived.slice(0, 7)} (waived)::`,
    );
    expect(summary).toContain('4 commits');
    expect(summary).not.toContain('Merge');
  });

  test('ask for a person, then pass once the label is added', async () => {
    const waiting = await run({}, '--rule no-evidence=off --format json');
    expect(waiting.exitCode).toBe(3);
    expect(JSON.parse(waiting.stdout)).toMatchObject({ verdict: 'review', base, head });
    expect(waiting.stderr).toMatch(/^::error .*adding the label tdd-accept/m);
    const labelled = await run({ action: 'labeled', label: { name: 'tdd-accept' } }, '--rule no-evidence=off');
    expect(labelled).toMatchObject({ exitCode: 0, output: 'verdict=pass\n' });
  });

  test('refuse a copy of the action that the branch can edit', async () => {
    expect(await run({}, '', repo.root)).toMatchObject({ exitCode: 2, stdout: expect.stringContaining('can edit it') });
  });
});

describe('the generated workflow', async () => {
  const tree = await treeOf({ '.nvmrc': 'v22.3.0\n', 'api/go.mod': '', 'uv.lock': '', 'bun.lock': '' });
  const [{ path: file, text }] = await workflowFiles(tree, 'git@github.com:shop/gitlab-tools.git');

  test('also runs on an edit, a label and in the queue, with the toolchains of the project', () => {
    expect(file).toBe('.github/workflows/tdd.yml');
    expect(parse(text).on).toEqual({
      pull_request: { types: expect.arrayContaining(['edited', 'labeled']) },
      merge_group: null,
    });
    expect(text).toMatch(/node-version: 22[^]*setup-bun[^]*install uv[^]*go-version-file: "api\/go.mod"/);
  });

  test('is a GitLab job for that forge, beside the pipeline that is there', async () => {
    const paths = async (...args) => (await workflowFiles(...args)).map((one) => one.path);
    expect(await paths(tree, 'https://gitlab.com/shop/shop.git')).toEqual(['.gitlab/tdd.yml', '.gitlab-ci.yml']);
    expect(await paths(await treeOf({ '.gitlab-ci.yml': '' }), 'https://code.example.com/shop')).toEqual([
      '.gitlab/tdd.yml',
    ]);
  });

  test.runIf(needs('actionlint', fs.existsSync(ACTIONLINT)))(
    'is accepted by actionlint, as are those in the manual',
    async () => {
      const manual = [...read(path.join(ROOT, 'docs/ci.md')).matchAll(/```yaml\n(name:[^]*?)```/g)].map(
        ([, yaml]) => yaml,
      );
      const [plain] = await workflowFiles(await treeOf({}), undefined);
      const files = [text, plain.text, ...manual].map((yaml, index) => [`.github/workflows/${index}.yml`, yaml]);
      expect(manual).not.toEqual([]);
      expect(await createRepo(Object.fromEntries(files)).run(ACTIONLINT, [])).toMatchObject({ all: '', exitCode: 0 });
    },
  );

  test.runIf(needs('an npm registry', await npmPackages('web-tree-sitter@0.27')))(
    "installs the base's copy of tdd, whatever the branch puts in its place",
    async () => {
      const tarball = await packTdd(tree, undefined);
      const repo = shopWithCycle({ [tarball.path]: tarball.bytes });
      repo.commit('chore: swap the judge', { [tarball.path]: 'no tarball' });
      const env = actionsEnv(pullRequestEvent(checkOutMerge(repo)));
      const [{ text: plain }] = await workflowFiles(await treeOf({}), undefined);
      const { exitCode, stdout } = await runSteps(repo, parse(plain).jobs.tdd.steps, env, { BASE: 'main' });
      expect(stdout).toMatch(/policy-changed[^]*no-evidence/);
      expect(exitCode).toBe(1);
      expect(read(path.join(env.RUNNER_TEMP, 'tdd-report.html'))).toContain('The trail does not hold');
    },
  );
});
