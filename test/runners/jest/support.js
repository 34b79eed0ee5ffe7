import fs from 'node:fs';
import path from 'node:path';
import { runner } from '../../../src/runners/jest/runner.ts';
import { needs, npmPackages } from '../../support/toolchains.js';
import { createWorkspace, request } from '../../support/workspace.js';

const installs = {
  26: await npmPackages('jest@26'),
  29: await npmPackages('jest@29', 'jest-environment-jsdom@29', 'ts-jest@29', 'typescript@5', '@types/jest@29'),
  30: await npmPackages('jest@30', '@swc/jest@0.2', '@swc/core@1'),
};

export const hasJest = (major) => needs(`Jest ${major}`, installs[major]);

/** A session over `files`. `run` gives one file's result, and `lay` tells the session of edits. */
export async function startJest(major, files, settings) {
  const workspace = await createWorkspace({ 'package.json': '{}', ...files });
  fs.symlinkSync(installs[major], path.join(workspace.root, 'node_modules'));
  const session = await workspace.start(runner, settings);
  return {
    workspace,
    session,
    lay: (edits) => session.update(workspace.lay(edits)),
    units: async () => (await session.list()).units.map(({ id }) => id),
    async run(unit, options) {
      const [result] = await session.run(request([unit], options));
      const [{ tests, failure }] = result.files;
      const outcomes = tests.map((test) => `${test.name.join(' > ')}: ${test.failure?.kind ?? test.status}`);
      return { ...result, tests, failure, outcomes };
    },
  };
}
