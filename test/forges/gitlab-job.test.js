import { once } from 'node:events';
import http from 'node:http';
import { afterAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { gitlabWorkflow } from '../../src/forges/workflows/gitlab.ts';
import { withRepository } from '../../src/git/with-repository.ts';
import { openRepo, TDD, tempFolder } from '../support/repo.js';
import { fee, shopWithCycle } from '../support/shop.js';
import { needs } from '../support/toolchains.js';

const TOKEN = 'made-up-token';
const [AUTHOR, MAINTAINER] = [3, 4];
const [PROJECT, PROJECT_ON_OLD_GITLAB] = [7, 8];
const [PASS, REVIEW] = [0, 3];

const origin = shopWithCycle();
const waiver = 'Tdd-Waive: no-red the rule is a legal one';
const head = origin.commit(
  `feat: charge nothing for a lost car\n\n${waiver}`,
  fee('hours > 99 ? 0 : Math.min(hours * 2, 12)'),
);
const repo = openRepo(tempFolder());
repo.git('clone', '-q', origin.root, '.');

/** GitLab's list of a project's merge requests. Without the job's token, a private project is not found. */
const gitlab = http.createServer((request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
  const isFound = pathname === `/api/v4/projects/${PROJECT}/merge_requests` && request.headers['job-token'] === TOKEN;
  if (!isFound) return response.writeHead(404).end('{"message":"404 Project Not Found"}');
  const requests = [{ iid: 1, source_branch: 'work', sha: head, author: { id: AUTHOR, username: 'author' } }];
  return response.end(
    JSON.stringify(requests.filter((one) => one.source_branch === searchParams.get('source_branch'))),
  );
});
await once(gitlab.listen(0, '127.0.0.1'), 'listening');
afterAll(() => gitlab.close());

const MERGE_REQUEST = {
  CI_MERGE_REQUEST_PROJECT_ID: PROJECT,
  CI_MERGE_REQUEST_DIFF_BASE_SHA: origin.git('rev-parse', 'main'),
  CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: 'work',
  CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main',
  CI_MERGE_REQUEST_LABELS: `tdd-accept:${head.slice(0, 12)}`,
  // This makes missing evidence only a warning.
  CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED: 'true',
};
const BRANCH = {
  CI_PROJECT_ID: PROJECT,
  CI_COMMIT_BRANCH: 'work',
  CI_COMMIT_BEFORE_SHA: '0'.repeat(40),
  TDD_ACCEPT: head.slice(0, 12),
};

/** Runs the script of the job that `tdd init` writes. Whoever starts it goes by a name that no commit has. */
async function runJob(starter, pipeline) {
  const source = { kind: 'url', url: 'never-installed' };
  const { files } = await withRepository(repo.root, async (one) => gitlabWorkflow(await one.treeOf(head), source));
  const env = {
    CI_API_V4_URL: `http://127.0.0.1:${gitlab.address().port}/api/v4`,
    CI_JOB_TOKEN: TOKEN,
    CI_DEFAULT_BRANCH: 'main',
    CI_COMMIT_SHA: head,
    GITLAB_USER_ID: starter,
    GITLAB_USER_NAME: 'Another Name',
    GITLAB_USER_EMAIL: 'another@example.com',
    TMPDIR: tempFolder(),
    no_proxy: '127.0.0.1',
    ...pipeline,
  };
  const script = [`npm() { :; }; tdd() { node ${TDD} "$@"; }`, ...parse(files[0].content).tdd.script].join('\n');
  return repo.run('bash', ['-eo', 'pipefail', '-c', script], { env });
}

describe.runIf(needs('curl'))("accepting a review in GitLab's job", () => {
  test.each([
    ['merge request', MERGE_REQUEST],
    ['branch', BRANCH],
  ])('in a %s pipeline a maintainer can, and the author cannot under another name', async (_, pipeline) => {
    expect(await runJob(MAINTAINER, pipeline)).toMatchObject({ exitCode: PASS });
    expect(await runJob(AUTHOR, pipeline)).toMatchObject({
      exitCode: REVIEW,
      all: expect.stringContaining('The author cannot'),
    });
  });

  test('nobody can where GitLab does not name the author, and the report says what to do', async () => {
    const pipeline = { ...MERGE_REQUEST, CI_MERGE_REQUEST_PROJECT_ID: PROJECT_ON_OLD_GITLAB };
    expect(await runJob(MAINTAINER, pipeline)).toMatchObject({
      exitCode: REVIEW,
      all: expect.stringMatching(/did not say who opened.*authorMayAccept/),
    });
  });
});
