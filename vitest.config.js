import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { unitTests } from './test/support/unit-tests.js';

const common = {
  // Otherwise the styles that a page imports as text are empty.
  css: true,
  testTimeout: 300_000,
  hookTimeout: 900_000,
  maxConcurrency: 2,
};

/** Loading the source is most of the work of these files, so they share it. */
const units = { ...common, name: 'units', include: unitTests(), isolate: false };
const programs = { ...common, name: 'programs', include: ['test/**/*.test.js'], exclude: units.include };

const fast = { ...units, globalSetup: 'scripts/grammars.js', maxWorkers: availableParallelism() };
const everything = {
  projects: [{ test: programs }, { test: units }],
  globalSetup: ['test/support/build.js', 'test/support/stand-in-sandbox.js'],
  // Many tests wait for a timeout or a download, which would leave a core idle.
  maxWorkers: availableParallelism() + 1,
};

export default defineConfig(({ mode }) => ({ test: mode === 'fast' ? fast : everything }));
