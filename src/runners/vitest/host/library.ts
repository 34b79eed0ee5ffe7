import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { startTracing, type Tracer } from '../../javascript/tracer.ts';
import type { NodeApi } from './api.ts';
import type { Recipe } from './forks.ts';

/** They resolve and compile modules, and start processes of their own to do it. */
const LOADERS =
  /[\\/]node_modules[\\/](vite|vitest|vite-node|@vitest|tinypool|esbuild|rollup|rolldown|@rolldown|sass-embedded|detect-libc|tsconfck|vite-tsconfig-paths)[\\/]/;

/** The project's own copy of Vitest, watched from its first line. */
export interface Library {
  readonly root: string;
  readonly folder: string;
  readonly tracer: Tracer;
  readonly major: number;
  readonly api: Promise<NodeApi>;
}

/** Begins to load it. That reads nothing in the checkout, which may still be filling. */
export function loadLibrary(root: string, folder: string): Library {
  const { version } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8')) as { version: string };
  const tracer = startTracing(root, LOADERS);
  Object.assign(process.env, vitestEnv(process.env));
  const api = import(pathToFileURL(path.join(folder, 'dist/node.js')).href) as Promise<NodeApi>;
  // Whoever opens the project reports a failure.
  api.catch(() => {});
  return { root, folder, tracer, major: Number.parseInt(version, 10), api };
}

/** What Vitest's own command sets. */
export function vitestEnv({ NODE_ENV = 'test' }: NodeJS.ProcessEnv): Record<string, string> {
  return { TEST: 'true', VITEST: 'true', NODE_ENV };
}

/** How Vitest 4 and 5 start a worker where the config says nothing about it. */
export function usualWorker({ folder }: Library, preload: string): Recipe {
  const env = { ...process.env, VITEST_MODE: 'RUN', FORCE_TTY: '', BASE_URL: '/', MODE: 'test', DEV: '1', PROD: '' };
  const execArgv = [
    '--experimental-import-meta-resolve',
    '--require',
    path.join(folder, 'suppress-warnings.cjs'),
    ...['node', 'development'].flatMap((name) => ['--conditions', name]),
    `--require=${preload}`,
  ];
  return [path.join(folder, 'dist/workers/forks.js'), [], { env, execArgv, stdio: 'pipe', serialization: 'advanced' }];
}
