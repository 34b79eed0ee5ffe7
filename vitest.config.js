import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

const everything = {
  include: ['test/**/*.test.js'],
  globalSetup: ['test/support/build.js', 'test/support/stand-in-sandbox.js'],
};

/** For `npm run test:fast`. The files share their modules, since loading those is most of their work. */
async function unitsOnly() {
  const { unitTests } = await import('./test/support/unit-tests.js');
  return { include: unitTests(), globalSetup: 'scripts/grammars.js', isolate: false };
}

export default defineConfig(async ({ mode }) => ({
  test: {
    ...(mode === 'fast' ? await unitsOnly() : everything),
    // Otherwise the styles that a page imports as text are empty.
    css: true,
    testTimeout: 300_000,
    hookTimeout: 900_000,
    // Many tests wait for a timeout or a download, which would leave a core idle.
    maxWorkers: availableParallelism() + 1,
    maxConcurrency: 2,
  },
}));
