import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { execa } from 'execa';
import { afterAll } from 'vitest';

export const ROOT = path.resolve(import.meta.dirname, '../..');
export const TDD = path.join(ROOT, 'bin/tdd.js');

const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(GIT_(?!SSL)|GITHUB_|GITLAB_|CI$|CI_|VITEST|NODE_ENV$|TEST$|npm_|FORCE_COLOR)/.test(name),
);

/** A developer's terminal: no CI, no git config of this machine, and commit ids that never vary. */
export const ENV = {
  ...Object.fromEntries(inherited),
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Dev',
  GIT_AUTHOR_EMAIL: 'dev@example.com',
  GIT_COMMITTER_NAME: 'Dev',
  GIT_COMMITTER_EMAIL: 'dev@example.com',
};

const folders = [];
afterAll(() => folders.splice(0).forEach((folder) => fs.rmSync(folder, { recursive: true, force: true })));

/** A folder that is removed after this file's tests. */
export function tempFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tddtest-')));
  folders.push(folder);
  return folder;
}

/** A real repository on `main`. With `files`, they are its first commit. */
export function createRepo(files, initArgs = []) {
  const repo = openRepo(tempFolder());
  repo.git('init', '-q', '-b', 'main', ...initArgs);
  if (files) repo.commit('chore: set up the project', { '.gitignore': 'node_modules\n', ...files });
  return repo;
}

export function openRepo(root) {
  let seconds = 1_700_000_000;
  const repo = {
    root,
    path: (file) => path.join(root, file),
    read: (file) => fs.readFileSync(repo.path(file), 'utf8'),

    git(...args) {
      const date = `${(seconds += 60)} +0000`;
      const env = { ...ENV, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
      return execFileSync('git', args, { cwd: root, env, encoding: 'utf8', stdio: 'pipe' }).trim();
    },

    /** Each value is the new text, a function from the old text to the new, or null to delete. */
    write(files) {
      for (const [file, content] of Object.entries(files)) {
        fs.mkdirSync(path.dirname(repo.path(file)), { recursive: true });
        if (content === null) fs.rmSync(repo.path(file));
        else fs.writeFileSync(repo.path(file), typeof content === 'function' ? content(repo.read(file)) : content);
      }
    },

    commit(message, files = {}) {
      repo.write(files);
      repo.git('add', '-A');
      repo.git('commit', '-q', '--allow-empty', '-m', message);
      return repo.git('rev-parse', 'HEAD');
    },

    branch(name = 'work') {
      repo.git('switch', '-q', '-c', name);
      return repo;
    },

    /** Runs a program here. It resolves with `exitCode`, `stdout`, `stderr` and `all`, and never rejects. */
    run: (program, args, { env, ...options } = {}) =>
      execa(program, args, {
        cwd: root,
        env: { ...ENV, ...env },
        extendEnv: false,
        reject: false,
        all: true,
        ...options,
      }),

    tdd: (args, options) => repo.run(process.execPath, [TDD, ...args], options),

    /** The JSON report for `main..HEAD`. */
    async audit(...args) {
      return JSON.parse((await repo.tdd(['audit', '--base', 'main', '--format', 'json', ...args])).stdout);
    },
  };
  return repo;
}

/** The manifest of a project that needs nothing installed. */
export const NODE_PROJECT = { 'package.json': '{ "type": "module", "scripts": { "test": "node --test" } }\n' };
