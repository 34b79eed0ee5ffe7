import fs from 'node:fs';
import path from 'node:path';
import { withRepository } from '../../git/with-repository.ts';
import { belongsToTests } from '../../model/paths.ts';
import { foldersOf } from '../../system/folders.ts';
import type { AgentEvent } from './answer.ts';
import { readToolCall } from './tool-call.ts';

/** Objects to a tool call that skips the git hooks, or that changes the file of an open red. */
export async function guardTool(event: AgentEvent): Promise<string | undefined> {
  const { skipsHooks, writes } = readToolCall(event);
  if (skipsHooks) {
    return 'tdd: this command skips the git hooks, and CI would reject what they reject. Run it with the hooks, and do what their message says.';
  }
  // Finding the open reds may run tests, so it is done only for a path that looks like a test.
  const existing = writes.filter((file) => fs.existsSync(file)).map((file) => fs.realpathSync.native(file));
  const suspects = existing.filter(mayHoldTests);
  if (suspects.length === 0) return undefined;

  return withRepository(event.cwd ?? '.', async (repository) => {
    const targets = suspects.map((file) => path.relative(repository.root, file)).filter((one) => !one.startsWith('..'));
    if (targets.length === 0) return undefined;
    const { whatIsNext } = await import('../../cycle/next.ts');
    const { frozen } = await whatIsNext(repository);
    const file = frozen.find((one) => [one, ...foldersOf(one)].some((part) => targets.includes(part)));
    if (file === undefined) return undefined;
    return `tdd: ${file} holds an open red, which must pass unchanged. Change the source instead; \`tdd next\` lists the open tests. If the test itself is wrong, say so to the user, or withdraw the red with \`git revert\` and write it again.`;
  });
}

function mayHoldTests(file: string): boolean {
  return belongsToTests(fs.statSync(file).isDirectory() ? `${file}/` : file) || /\/(specs?|e2e)\//.test(file);
}
