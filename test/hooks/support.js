import fs from 'node:fs';
import path from 'node:path';
import which from 'which';
import { createRepo, NODE_PROJECT, tempFolder } from '../support/repo.js';

const HEADER = "import assert from 'node:assert/strict';\nimport { test } from 'node:test';\n";

/** A test file that checks `name(2)`, from the module of that name. */
export const specOf = (name, expected) => ({
  [`test/${name}.test.js`]: `${HEADER}import { ${name} } from '../src/${name}.js';\ntest('${name} of 2', () => assert.equal(${name}(2), ${expected}));\n`,
});
export const codeOf = (name, body) => ({ [`src/${name}.js`]: `export function ${name}(x) {\n  return ${body};\n}\n` });

export const PROJECT = { ...NODE_PROJECT, ...specOf('double', 4), ...codeOf('double', 'x * 2') };
export const RED = specOf('triple', 6);
export const GREEN = codeOf('triple', 'x * 3');
export const RED_SUBJECT = 'test: add failing spec for triple';

/** Adds `try`, which runs git with the hooks, and makes `commit` skip them. */
export function withHooks(repo) {
  return Object.assign(repo, {
    try: (args, options) => repo.run('git', args, options),
    stage(files) {
      repo.write(files);
      repo.git('add', '--', ...Object.keys(files));
    },
    tryCommit(message, files = {}, options = {}) {
      repo.stage(files);
      return repo.try(['commit', '-q', '--allow-empty', '-m', message], options);
    },
    commit(message, files = {}) {
      repo.stage(files);
      repo.git('-c', 'core.hooksPath=/dev/null', 'commit', '-q', '--allow-empty', '-m', message);
      return repo.git('rev-parse', 'HEAD');
    },
  });
}

/** The project on a branch, with the hooks installed. */
export async function hookedRepo(files = PROJECT) {
  const repo = withHooks(createRepo(files).branch());
  await repo.tdd(['install']);
  return repo;
}

/** Gives the repository an `origin` that holds `main`, or nothing. */
export function addRemote(repo, { empty = false } = {}) {
  const remote = tempFolder();
  repo.git('init', '-q', '--bare', '-b', 'main', remote);
  repo.git('remote', 'add', 'origin', remote);
  if (!empty) repo.git('-c', 'core.hooksPath=/dev/null', 'push', '-q', 'origin', 'main');
  return remote;
}

export function writeScript(file, body) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return file;
}

/** A `PATH` that holds these programs alone. */
export function pathWith(...programs) {
  const folder = tempFolder();
  for (const name of programs) fs.symlinkSync(which.sync(name), path.join(folder, name));
  return folder;
}
