import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { githubWorkflow } from '../../src/forges/workflows/github.ts';
import { gitlabWorkflow } from '../../src/forges/workflows/gitlab.ts';
import { workflowFor } from '../../src/forges/workflows/index.ts';
import { sourceAt } from '../../src/forges/workflows/source.ts';
import { version } from '../../src/system/package.ts';
import { createRepo, ENV, openRepo, ROOT, TDD, tempFolder } from '../support/repo.js';
import { shopWithCycle } from '../support/shop.js';
import { needs, npmPackages, TOOLS } from '../support/toolchains.js';
import { createWorkspace } from '../support/workspace.js';
import { pullRequestEvent } from './events.js';
import { actionsEnv, checkOutMerge, read, runSteps } from './support.js';

const ACTIONLINT = path.join(TOOLS, 'actionlint/bin/actionlint');
const COMMITTED = { kind: 'committed' };
const REGISTRY = sourceAt(`https://registry.npmjs.org/tdd-audit/-/tdd-audit-${version}.tgz`);
const EVERYTHING = {
  'api/go.mod': '',
  'pyproject.toml': '[project]\nrequires-python = ">=3.10,<3.13"\n',
  'uv.lock': '',
  'bun.lock': '',
  'pnpm-lock.yaml': '',
  'pom.xml': '<maven.compiler.release>21</maven.compiler.release>',
  'Cargo.toml': '',
  'rust-toolchain.toml': '',
  Gemfile: '',
  'composer.json': '',
  'mix.exs': '',
  '.gitmodules': '',
  '.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text\n',
};

const treeOf = async (files) => (await createWorkspace(files)).tree;
const textOf = async (write, files, source = REGISTRY) => (await write(await treeOf(files), source)).files[0].content;

describe('the source of tdd', () => {
  test.each([
    [`https://registry.npmjs.org/tdd-audit/-/tdd-audit-${version}.tgz`, `--ignore-scripts tdd-audit@${version})`],
    [
      `https://me:secret@npm.example.com/x/tdd-audit/-/tdd-audit-${version}.tgz`,
      '--registry https://npm.example.com/x ',
    ],
    ['git+ssh://git@example.com/tdd.git#3f9c2d1', "--no-fund 'git+ssh://git@example.com/tdd.git#3f9c2d1')"],
  ])('%s is pinned, and no tarball is committed', async (resolved, pin) => {
    const { files } = await workflowFor(await treeOf({}), 'git@github.com:shop/gitlab-tools.git', sourceAt(resolved));
    expect(files).toEqual([{ path: '.github/workflows/tdd.yml', content: expect.stringContaining(pin) }]);
  });
});

describe('the workflow for GitHub', () => {
  test('also runs on an edit, a label and in the queue, with all that the project needs', async () => {
    const { on, jobs } = parse(await textOf(githubWorkflow, EVERYTHING));
    expect(on).toEqual({ pull_request: { types: expect.arrayContaining(['edited', 'labeled']) }, merge_group: null });
    expect(Object.assign({}, ...jobs.tdd.steps.map((step) => step.with))).toMatchObject({
      submodules: 'recursive',
      lfs: true,
      'python-version': '3.10',
      'go-version-file': 'api/go.mod',
      cache: false,
      'java-version': '21',
    });
    expect(jobs.tdd.steps.map(({ run }) => run).join()).toMatch(/pnpm.*install uv.*rustup.*bubblewrap/s);
  });

  test.each([
    [{ '.nvmrc': '\ufeffv22.3.0\r\n' }, 'node-version: 22'],
    [{ '.nvmrc': '# Ours\nlts/Iron\n' }, 'node-version: 20'],
    [{ '.nvmrc': 'lts/*' }, 'node-version: 24'],
    [{ '.tool-versions': 'python 3.11.4\nnodejs 22.1.0\n' }, 'node-version: 22'],
    [{ '.tool-versions': 'python 3.11.4\n', 'setup.py': '' }, 'python-version: 3.11.4'],
    [{ '.sdkmanrc': 'java=11.0.2-tem\n', 'build.gradle': '' }, 'java-version: "11"'],
    [{ 'mise.toml': '[tools]\nnode = "22"\n' }, 'node-version: 22'],
  ])('reads %j', async (files, line) => {
    expect(await textOf(githubWorkflow, files)).toContain(line);
  });

  test('sets up nothing for a sample project among the fixtures', async () => {
    expect(await textOf(githubWorkflow, { 'fixtures/shop/go.mod': '' })).not.toContain('setup-go');
  });

  test.runIf(needs('actionlint', fs.existsSync(ACTIONLINT)))(
    'passes actionlint, as do those in the manual',
    async () => {
      const manual = [...read(path.join(ROOT, 'docs/ci.md')).matchAll(/```yaml\n(name:[^]*?)```/g)].map(
        ([, yaml]) => yaml,
      );
      const generated = [await textOf(githubWorkflow, EVERYTHING), await textOf(githubWorkflow, {}, COMMITTED)];
      const files = [...generated, ...manual].map((yaml, index) => [`.github/workflows/${index}.yml`, yaml]);
      expect(manual).not.toEqual([]);
      expect(await createRepo(Object.fromEntries(files)).run(ACTIONLINT, [])).toMatchObject({ all: '', exitCode: 0 });
    },
  );

  test("installs the base's copy of tdd, whatever the branch puts in its place", async ({ skip }) => {
    if (!needs('an npm registry', (await npmPackages('web-tree-sitter@0.27')) ?? false)) skip();
    const [workflow, tarball] = (await workflowFor(await treeOf({}), undefined, COMMITTED)).files;
    const repo = shopWithCycle({ [tarball.path]: tarball.content });
    repo.commit('chore: swap the judge', { [tarball.path]: 'no tarball' });
    const env = actionsEnv(pullRequestEvent(checkOutMerge(repo)));
    const steps = parse(workflow.content).jobs.tdd.steps.filter(({ run }) => !run?.includes('sudo'));
    const { exitCode, stdout } = await runSteps(repo, steps, env, { BASE: 'main' });
    expect([exitCode, stdout]).toEqual([1, expect.stringMatching(/policy-changed[^]*no-evidence/)]);
    expect(read(path.join(env.RUNNER_TEMP, 'tdd-report.html'))).toContain('no-evidence');
  });
});

describe('the job for GitLab', () => {
  const TEST = 'unit: { script: [make] }\n';
  const REQUEST = `{ if: '$CI_PIPELINE_SOURCE == "merge_request_event"' }`;

  test.each([
    ['no pipeline', undefined, 'move'],
    ['jobs with no rules', TEST, 'move'],
    ['a deployment from main', `${TEST}ship: { rules: [if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH] }`, 'move'],
    ['a release from tags', `${TEST}ship: { only: [tags] }`, 'move'],
    ['a plain local include', 'include: /ci/plain.yml', 'move'],
    ['a workflow for merge requests', `${TEST}workflow: { rules: [${REQUEST}] }`, 'join'],
    ['a job for merge requests beside one for branches', `a: { rules: [${REQUEST}] }\nb: { only: [branches] }`, 'join'],
    ['a workflow for branches', `${TEST}workflow: { rules: [if: $CI_COMMIT_BRANCH] }`, 'branch'],
    ['a workflow against merge requests', 'workflow: { rules: [{ if: $CI_MERGE_REQUEST_ID, when: never }] }', 'branch'],
    ['a job for branches', 'unit: { only: [branches] }', 'branch'],
    ['a job with exceptions', 'unit: { except: [main] }', 'branch'],
    ['rules from a template', '.base: { rules: [if: $CI_COMMIT_BRANCH] }\nunit: { extends: .base }', 'branch'],
    ['a reference', 'unit:\n  rules:\n    - !reference [.base, rules]', 'branch'],
    ['an include from elsewhere', `${TEST}include: [template: Jobs/SAST.gitlab-ci.yml]`, 'branch'],
    ['a pipeline that cannot be read', 'a: [', 'branch'],
  ])("with %s, leaves the project's jobs in the merge check", async (_, pipeline, placement) => {
    const files = { 'ci/plain.yml': TEST, ...(pipeline && { '.gitlab-ci.yml': pipeline }) };
    const { workflow, tdd } = parse(await textOf(gitlabWorkflow, files));
    expect({ moves: workflow !== undefined, inRequest: tdd.rules[0].if.includes('merge_request_event') }).toEqual({
      moves: placement === 'move',
      inRequest: placement !== 'branch',
    });
  });

  test("takes one of the project's stages, and an image for its language", async () => {
    const { tdd } = parse(await textOf(gitlabWorkflow, { ...EVERYTHING, '.gitlab-ci.yml': 'stages: [check, ship]' }));
    expect(tdd).toMatchObject({
      stage: 'check',
      image: 'python:3.10',
      variables: { GIT_SUBMODULE_STRATEGY: 'recursive' },
    });
    expect(tdd.before_script.join('\n')).toMatch(/bubblewrap.*git-lfs.*golang-go[^]*nodejs.org[^]*install uv/);
  });

  test('audits the whole branch from a branch pipeline, once the token is out of reach', async () => {
    const origin = shopWithCycle();
    const repo = openRepo(tempFolder());
    repo.git('clone', '-q', origin.root, '.');
    repo.git('config', 'remote.origin.pushurl', 'https://gitlab-ci-token:made-up-token@gitlab.example.com/shop.git');
    const { script } = parse(await textOf(gitlabWorkflow, { '.gitlab-ci.yml': 'unit: { only: [branches] }' })).tdd;
    const [before, head] = ['HEAD~', 'HEAD'].map((name) => repo.git('rev-parse', name));
    const env = {
      CI_JOB_TOKEN: 'made-up-token',
      CI_DEFAULT_BRANCH: 'main',
      CI_COMMIT_BRANCH: 'work',
      CI_COMMIT_SHA: head,
      CI_COMMIT_BEFORE_SHA: before,
      TMPDIR: tempFolder(),
      PATH: ENV.PATH,
    };
    const local = `npm() { :; }; curl() { :; }; tdd() { env; cat .git/config; node ${TDD} "$@"; }`;
    const { exitCode, all } = await repo.run('bash', ['-eo', 'pipefail', '-c', [local, ...script].join('\n')], { env });
    expect([exitCode, all]).toEqual([0, expect.stringContaining('2 commits')]);
    expect(all).not.toContain('made-up-token');
  });
});
