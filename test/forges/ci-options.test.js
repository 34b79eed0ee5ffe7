import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { withCiEvent } from '../../src/forges/ci-options.ts';
import { createRepo, tempFolder } from '../support/repo.js';
import { fee, shopWithCycle } from '../support/shop.js';
import { mergeGroupEvent, pullRequestEvent, pushEvent } from './events.js';
import { actionsEnv, checkOutMerge } from './support.js';

const repo = createRepo({ 'README.md': 'Shop\n' });
const start = repo.git('rev-parse', 'HEAD');
const first = repo.branch().commit('docs: one');
repo.commit('docs: two');
repo.git('switch', '-q', 'main');
repo.commit('docs: meanwhile');
const { base, head, merge } = checkOutMerge(repo);

const LABELLED = { action: 'labeled', label: { name: 'tdd-accept' } };

const optionsIn = (env, options) => withCiEvent({ cwd: repo.root, ...options }, env);
const onGithub = (event, options) => optionsIn(actionsEnv(event), options);

describe('on GitHub', () => {
  test("a pull request gives its own head, the base's tip and its text, even a null one", async () => {
    expect(await onGithub(pullRequestEvent({ base: start, head }))).toMatchObject({
      base,
      head,
      pullRequest: { text: '' },
    });
  });

  test('a run again after the merge uses the base of the event', async () => {
    expect(await onGithub(pullRequestEvent({ base: start, head: base }))).toMatchObject({ base: start });
  });

  test('flags win, and the event adds nothing to a range that is not its own', async () => {
    const event = pullRequestEvent({ base, head, body: 'Hi' });
    expect(await onGithub(event, { base: start })).toMatchObject({ base: start, head, pullRequest: { text: 'Hi' } });
    expect(await onGithub(event, { pullRequest: { text: 'File' } })).toMatchObject({ pullRequest: { text: 'File' } });
    expect(await onGithub(event, { base: start, head: first })).toEqual({ cwd: repo.root, base: start, head: first });
  });

  test.each([
    ['adding the label accepts', { action: 'labeled', label: { name: 'tdd-accept' } }, true],
    ['a later push withdraws that', { action: 'synchronize' }, false],
    ['an edit does not bring it back', { action: 'edited' }, false],
    ['nor does another label', { action: 'labeled', label: { name: 'bug' } }, false],
    ['removing the label does not accept', { action: 'unlabeled', label: { name: 'tdd-accept' } }, false],
    ['a bot cannot accept', { action: 'labeled', label: { name: 'tdd-accept' }, sender: { type: 'Bot' } }, false],
    ['nor can the author', { ...LABELLED, sender: { login: 'Author', type: 'User' } }, false],
  ])('%s', async (_, change, acceptWaivers) => {
    expect(await onGithub(pullRequestEvent({ base, head, labels: ['tdd-accept'], ...change }))).toMatchObject({
      acceptWaivers,
    });
  });

  test.each([
    ['main', true],
    ['work', false],
  ])('a policy on %s that lets the author accept: %s', async (branch, acceptWaivers) => {
    const own = createRepo({ 'README.md': 'Shop\n' });
    if (branch === 'work') own.branch();
    own.commit('chore: work alone', { '.tdd.config.json': '{ "authorMayAccept": true }' });
    if (branch === 'main') own.branch().commit('docs: one');
    const event = pullRequestEvent({ ...checkOutMerge(own), ...LABELLED, sender: { login: 'author', type: 'User' } });
    expect(await onGithub(event, { cwd: own.root })).toMatchObject({ acceptWaivers });
  });

  test('a closed pull request whose commits are gone is passed over, and an open one is not', async () => {
    const audit = (state) =>
      repo.tdd(['audit'], { env: actionsEnv(pullRequestEvent({ base, head: 'f'.repeat(40), state })) });
    expect(await audit('closed')).toMatchObject({ exitCode: 0, all: expect.stringContaining('closed') });
    expect(await audit('open')).toMatchObject({ exitCode: 2 });
  });

  test("a queue's squash passes without its trailers, unless it breaks a test", async () => {
    const shop = shopWithCycle();
    const queued = async () => {
      const [from, to] = ['main', 'HEAD'].map((name) => shop.git('rev-parse', name));
      return (await shop.tdd(['audit'], { env: actionsEnv(mergeGroupEvent({ base: from, head: to })) })).exitCode;
    };
    shop.git('reset', '-q', '--soft', 'main');
    shop.commit('Cap the fee (#7)');
    shop.commit('feat: a change that was waived (#8)', fee('hours > 99 ? 0 : Math.min(hours * 2, 12)'));
    expect(await queued()).toBe(0);
    shop.commit('Raise the fee (#9)', fee('Math.min(hours * 3, 12)'));
    expect(await queued()).toBe(1);
  });

  test('a merge group has a range and no text', async () => {
    expect(await onGithub(mergeGroupEvent({ base, head: merge }))).toMatchObject({
      base,
      head: merge,
      pullRequest: undefined,
    });
  });

  test.each([
    ['to the default branch', { branch: 'main', before: start, after: base }, { base: start, head: base }],
    ['of a first commit', { branch: 'main', after: base }, { base: null }],
    ['to another branch', { branch: 'work', before: first, after: head }, { base, from: [base, first], head }],
    ['of a new branch', { branch: 'work', after: head }, { base, from: [base] }],
    ['that was forced', { branch: 'work', before: 'f'.repeat(40), after: head }, { base, from: [base] }],
  ])('a push %s gives the commits that it adds', async (_, push, expected) => {
    expect(await onGithub(pushEvent(push))).toMatchObject({ ...expected, pullRequest: undefined });
  });

  test('a deletion, a lost base and a damaged event are errors with a remedy', async () => {
    await expect(onGithub(pushEvent({ branch: 'work', before: head }))).rejects.toThrow('deletes a branch');
    await expect(onGithub(pushEvent({ branch: 'main', before: 'f'.repeat(40), after: base }))).rejects.toThrow('lacks');
    await expect(onGithub({ pull_request: {} })).rejects.toThrow('GITHUB_EVENT_PATH');
  });

  test('an event with no range changes nothing', async () => {
    expect(await onGithub({ schedule: '0 3 * * *' })).toEqual({ cwd: repo.root });
  });
});

describe('on GitLab', () => {
  const request = {
    CI_COMMIT_SHA: head,
    CI_COMMIT_BEFORE_SHA: '0'.repeat(40),
    CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: '',
    CI_MERGE_REQUEST_DIFF_BASE_SHA: start,
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: 'main',
    CI_MERGE_REQUEST_DESCRIPTION: 'Hi',
  };

  test('a merge request gives its own head, also in a merged-results pipeline', async () => {
    const expected = { base, head, pullRequest: { text: 'Hi', truncated: false } };
    expect(await optionsIn(request)).toMatchObject(expected);
    expect(
      await optionsIn({ ...request, CI_COMMIT_SHA: merge, CI_MERGE_REQUEST_SOURCE_BRANCH_SHA: head }),
    ).toMatchObject(expected);
  });

  test.each([
    { CI_MERGE_REQUEST_DESCRIPTION_IS_TRUNCATED: 'true' },
    { CI_MERGE_REQUEST_DESCRIPTION: 'é'.repeat(2700) },
  ])('a description that was cut is known as such (%#)', async (cut) => {
    expect((await optionsIn({ ...request, ...cut })).pullRequest.truncated).toBe(true);
  });

  const OPENED_BY_3 = JSON.stringify([{ sha: head, author: { id: 3 } }]);

  /** Whether a label for `sha` accepts, in a pipeline that `user` starts, where GitLab's API gave `answer`. */
  async function accepts({ sha = head, user = '4', answer = OPENED_BY_3, ...options }) {
    const file = path.join(tempFolder(), 'merge-requests.json');
    if (answer !== null) fs.writeFileSync(file, answer);
    const labels = `bug,tdd-accept:${sha.slice(0, 12)}`;
    const env = { ...request, CI_MERGE_REQUEST_LABELS: labels, GITLAB_USER_ID: user, TDD_MERGE_REQUESTS: file };
    return (await optionsIn(env, options)).acceptWaivers;
  }

  test.each([
    ['a label accepts the head that it names', {}, true],
    ['and no other head', { sha: first }, false],
    ['not in a pipeline that the author starts', { user: '3' }, false],
    ['nor one whose starter is not known', { user: '' }, false],
    ['nor where the API gave no answer', { answer: null }, false],
    ['or a page to sign in', { answer: '<html>' }, false],
    ["or only a fork's branch of the same name", { answer: OPENED_BY_3.replace(head, first) }, false],
  ])('%s', async (_, change, expected) => {
    expect(await accepts(change)).toBe(expected);
  });

  test('a policy that lets the author accept needs no answer from the API', async () => {
    const config = path.join(tempFolder(), 'policy.json');
    fs.writeFileSync(config, '{ "authorMayAccept": true }');
    expect(await accepts({ answer: null, config })).toBe(true);
  });

  test('a push gives the commits that it adds', async () => {
    const push = {
      CI_COMMIT_SHA: head,
      CI_COMMIT_BEFORE_SHA: first,
      CI_COMMIT_BRANCH: 'work',
      CI_DEFAULT_BRANCH: 'main',
    };
    expect(await optionsIn(push)).toMatchObject({ base, from: [base, first], head });
  });
});
