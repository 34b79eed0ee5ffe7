import fs from 'node:fs';
import path from 'node:path';
import { runner } from '../../../src/runners/vitest/runner.ts';
import { ROOT } from '../../support/repo.js';
import { createWorkspace, request } from '../../support/workspace.js';

/** A test file with Vitest's functions in scope. */
export const spec = (body) => `import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';\n${body}\n`;

export const config = (test, rest = '') => `export default { test: ${JSON.stringify(test)}, ${rest} };\n`;

/**
 * A session over `files`, with the Vitest in `modules` and the Node at `node`.
 * `run` gives each unit's result by its name, with `tests` and `failure` of its one file at hand.
 */
export async function openProject(
  files,
  { modules = path.join(ROOT, 'node_modules'), node = process.execPath, dir = '.', variables, ...settings } = {},
) {
  const workspace = await createWorkspace({ 'package.json': '{ "type": "module" }', ...files });
  Object.assign(workspace.env, variables);
  workspace.env.TMPDIR = fs.mkdtempSync(path.join(workspace.env.HOME, 'tmp-'));
  fs.mkdirSync(path.join(workspace.root, 'node_modules'));
  for (const name of ['vitest', 'jsdom'].filter((each) => fs.existsSync(path.join(modules, each)))) {
    fs.symlinkSync(path.join(modules, name), path.join(workspace.root, 'node_modules', name));
  }
  workspace.env.PATH = [path.dirname(node), workspace.env.PATH].join(path.delimiter);
  const session = await workspace.start(runner, settings, dir);

  return {
    workspace,
    session,
    units: async () => (await session.list()).units.map(({ id }) => id),
    /** As the engine does it, which also empties the temp folder. */
    update(edits) {
      fs.rmSync(workspace.env.TMPDIR, { recursive: true });
      fs.mkdirSync(workspace.env.TMPDIR);
      return session.update(workspace.lay(edits));
    },
    async run(units, options) {
      const results = await session.run(request(units, options));
      return Object.fromEntries(results.map((result) => [result.unit, { ...result, ...result.files[0] }]));
    },
  };
}

/** "suite > test: status" for each test of a result. */
export function outline({ tests }) {
  return tests.map(({ name, status, failure }) => `${name.join(' > ')}: ${failure?.kind ?? status}`);
}

/** Whether the first `snippet` in `text` ran: true, false, or undefined where that is unknown. */
export function ran(coverage, text, snippet) {
  const start = text.replace(/^\uFEFF/, '').indexOf(snippet);
  const touches = (spans) => spans.some(([from, to]) => from < start + snippet.length && start < to);
  return touches(coverage.ran) || (touches(coverage.unrun) ? false : undefined);
}
