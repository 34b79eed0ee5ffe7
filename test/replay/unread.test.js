import os from 'node:os';
import { describe, expect, it } from 'vitest';
import { notesReads } from '../../src/replay/access-times.ts';
import { openReplay } from '../support/replay.js';
import { createRepo, NODE_PROJECT } from '../support/repo.js';
import { needs } from '../support/toolchains.js';

const STARTS_A_PROCESS = `import assert from 'node:assert';
import { execSync } from 'node:child_process';
import test from 'node:test';
test('greets', () => assert.equal(execSync('cat docs/greeting.md; test ! -e docs/off.md').toString(), 'hello'));
`;

/** The test's status on each tree after the first, and whether it had to run there. */
async function after(...commits) {
  const repo = createRepo({
    ...NODE_PROJECT,
    'test/greet.test.js': STARTS_A_PROCESS,
    'docs/greeting.md': 'hello',
    'docs/guide.md': 'A guide.',
    '.github/workflows/ci.yml': 'on: push',
  });
  for (const files of commits) repo.commit('chore: edit', files);
  const { replay, treeAt } = await openReplay(repo);
  const seen = [];
  for (let back = commits.length; back >= 0; back--) {
    const ranBefore = replay.stats.ran;
    const { files } = await replay.outcomes(await treeAt(`HEAD~${back}`));
    seen.push([files.get('test/greet.test.js').tests[0].status, replay.stats.ran > ranBefore ? 'ran' : 'reused']);
  }
  return seen.slice(1).map((pair) => pair.join(', '));
}

describe.runIf(needs('a file system that notes reads', notesReads(os.tmpdir())))('a test that starts a process', () => {
  it('does not run again for edits to files that nothing read', async () => {
    const edits = [{ 'docs/guide.md': 'Better.' }, { '.github/workflows/ci.yml': 'on: pull_request' }];
    expect(await after(...edits)).toEqual(['passed, reused', 'passed, reused']);
  });

  it('runs again for an edit to a file that the process read', async () => {
    expect(await after({ 'docs/greeting.md': 'bye' })).toEqual(['failed, ran']);
  });

  it('runs again for a new file, which it may have looked for', async () => {
    expect(await after({ 'docs/off.md': '' })).toEqual(['failed, ran']);
  });
});
