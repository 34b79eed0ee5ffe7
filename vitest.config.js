import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.js'],
    globalSetup: 'test/support/build.js',
    // Otherwise the styles that a page imports as text are empty.
    css: true,
    testTimeout: 300_000,
    hookTimeout: 900_000,
    maxWorkers: availableParallelism(),
    maxConcurrency: 2,
  },
});
