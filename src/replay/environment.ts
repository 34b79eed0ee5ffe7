import { existsSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import picomatch from 'picomatch';
import type { Policy } from '../config/schema.ts';

/** What locates programs and says how they speak. Anything else may be a secret, so only the policy can pass it. */
const INHERITED =
  /^(PATH|SHELL|USER|LOGNAME|LANG|LANGUAGE|LC_\w+|TZ|(DY)?LD_LIBRARY_PATH|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|JAVA_HOME|SDKROOT|DEVELOPER_DIR)$/;

/** Version managers and browser caches find their files through `HOME`, which tests do not get. */
const UNDER_HOME = {
  VOLTA_HOME: '.volta',
  ASDF_DATA_DIR: '.asdf',
  MISE_DATA_DIR: '.local/share/mise',
  NODENV_ROOT: '.nodenv',
  PYENV_ROOT: '.pyenv',
  RBENV_ROOT: '.rbenv',
  COREPACK_HOME: '.cache/node/corepack',
  PUPPETEER_CACHE_DIR: '.cache/puppeteer',
  PLAYWRIGHT_BROWSERS_PATH: process.platform === 'darwin' ? 'Library/Caches/ms-playwright' : '.cache/ms-playwright',
};

/** The variables that the policy gives to tests. They are part of every result's key. */
export function policyEnv({ env }: Policy): Record<string, string> {
  const passes = picomatch(env.pass);
  return { ...pick((name) => passes(name) && !name.startsWith('GIT_')), ...env.set };
}

/** The environment of tests, less their `HOME` and temp folder, which each checkout adds. */
export function testEnv(policy: Policy): Record<string, string> {
  const toolchains = Object.entries(UNDER_HOME)
    .map(([name, folder]) => [name, process.env[name] ?? path.join(os.homedir(), folder)] as const)
    .filter(([, folder]) => existsSync(folder));
  return {
    ...pick((name) => INHERITED.test(name)),
    ...Object.fromEntries(toolchains),
    CI: 'true',
    ...policyEnv(policy),
  };
}

function pick(wanted: (name: string) => boolean): Record<string, string> {
  const names = Object.keys(process.env).filter(wanted).sort();
  return Object.fromEntries(names.map((name) => [name, process.env[name] ?? '']));
}
