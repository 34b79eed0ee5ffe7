import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { globSync } from 'tinyglobby';
import { defineConfig } from 'tsdown';

/** Cached results are keyed by the code that produced them. */
const buildId = globSync('src/**')
  .sort()
  .reduce((hash, file) => hash.update(readFileSync(file)), createHash('sha256'))
  .digest('hex');

/** `import text from './file?raw'`, as Vitest reads it. */
const rawText = {
  name: 'raw-text',
  load: {
    filter: { id: /\?raw$/ },
    handler: (id) => ({
      code: `export default ${JSON.stringify(readFileSync(id.slice(0, -'?raw'.length), 'utf8'))};`,
      moduleType: 'js',
    }),
  },
};

const common = {
  platform: 'node',
  target: 'node20.19',
  dts: false,
  report: false,
  logLevel: 'warn',
  deps: { onlyBundle: false },
  plugins: [rawText],
};

/** Code that runs inside a test runner is bundled alone, one file an entry: see `entryFile`. */
const entries = (format) =>
  globSync(`src/**/*.${format}-entry.ts`).map((file) => ({
    ...common,
    entry: { [path.basename(file, `.${format}-entry.ts`)]: file },
    outDir: 'dist/entries',
    format,
    fixedExtension: true,
  }));

export default defineConfig([
  {
    ...common,
    entry: { cli: 'src/cli/main.ts', index: 'src/index.ts' },
    fixedExtension: false,
    shims: true,
    define: { 'import.meta.env.BUILD_ID': JSON.stringify(buildId) },
    inputOptions: { resolve: { mainFields: ['module', 'main'] } },
  },
  ...entries('esm'),
  ...entries('cjs'),
]);
