import { withApp } from '../../app/app.ts';
import { gitVersion } from '../../git/git.ts';
import { storeLimit } from '../../runners/store-limit.ts';
import { makeFolder, storeFolder } from '../../runners/store.ts';
import { findSandbox } from '../../sandbox/availability.ts';
import { NO_SANDBOX } from '../../sandbox/sandbox.ts';
import type { Policy } from '../../config/schema.ts';
import { findBrowser } from '../../app/browser.ts';
import type { Repository } from '../../git/repository.ts';
import type { Tree } from '../../git/tree.ts';
import { missingHooks } from '../../hooks/install/install.ts';
import { openAgent } from '../../agents/index.ts';
import { TddError, toTddError } from '../../system/errors.ts';
import { ok, type Result, warning } from './result.ts';

const CI_FILE = /^(\.github\/workflows\/|\.gitlab-ci\.yml$|\.circleci\/|\.ci\/|Jenkinsfile$|[\w-]+-pipelines\.yml$)/;
const NO_APP: Result = { status: 'skipped', message: 'The policy names no `app`.' };

export async function checkGit(repository: Repository): Promise<Result> {
  const version = await gitVersion(repository.root);
  if (version.localeCompare('2.39', 'en', { numeric: true }) < 0) {
    throw new TddError(`git ${version} is too old.`, 'Install git 2.39 or later.');
  }
  if (!repository.shallow) return ok(`git ${version}.`);
  return warning('This clone is shallow, so a range may lack commits.', 'Run `git fetch --unshallow`.');
}

/** A missing sandbox is only a warning: the hooks and an audit of the checked-out branch still work. */
export async function checkSandbox(): Promise<Result> {
  const found = await findSandbox();
  if (found.kind === 'available') return ok(`${found.backend.name} confines the tests.`);
  return warning(`Tests run unconfined, and an audit of another branch is refused: ${found.reason}.`, found.remedy);
}

export async function checkStore(): Promise<Result> {
  makeFolder(storeFolder());
  return ok(`${storeFolder()}, up to ${storeLimit()} MB.`);
}

export async function checkHooks(repository: Repository): Promise<Result> {
  const missing = await missingHooks(repository);
  if (missing.length > 0) throw new TddError(`Git does not run tdd at ${missing.join(', ')}.`, 'Run `tdd install`.');
  if (process.env['TDD'] !== '0') return ok('Git runs all four.');
  return warning('They are installed, and TDD=0 turns them off.', 'Unset TDD.');
}

/** `tree` is the working tree. */
export async function checkCi(tree: Tree): Promise<Result> {
  for (const file of tree.paths().filter((one) => CI_FILE.test(one))) {
    if (/\btdd[ -]audit\b|\/tdd\.yml\b/.test((await tree.text(file)) ?? '')) {
      return ok(`${file} runs the audit.`);
    }
  }
  return warning('No CI job runs the audit, and hooks can be skipped.', 'Run `tdd init`, which writes a workflow.');
}

/** Only `tdd run` needs the agent, so one that is missing fails only where the policy spells out its command. */
export async function checkAgent({ agent }: Policy, root: string): Promise<Result> {
  try {
    openAgent(agent, root);
    return ok(`The program for "${agent.kind}" is there. Its sign-in was not tried.`);
  } catch (error) {
    if (agent.command !== undefined || agent.kind !== 'claude') throw error;
    const { message, remedy } = toTddError(error);
    return warning(`${message} Only the agent loop needs it.`, remedy);
  }
}

export async function checkBrowser({ app }: Policy): Promise<Result> {
  return app ? ok(`${await findBrowser(app.browser)}.`) : NO_APP;
}

export async function checkApp({ app }: Policy, root: string): Promise<Result> {
  if (!app) return NO_APP;
  await withApp(app, { root, env: process.env, sandbox: NO_SANDBOX }, async () => {});
  return ok('It starts, becomes ready and stops.');
}
