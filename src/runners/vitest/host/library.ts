import { readFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { startTracing, type Tracer } from '../../javascript/tracer.ts';
import type { NodeApi } from './api.ts';

/** They resolve and compile modules, and start processes of their own to do it. */
const LOADERS =
  /[\\/]node_modules[\\/](vite|vitest|vite-node|@vitest|tinypool|esbuild|rollup|rolldown|@rolldown|sass-embedded|detect-libc|tsconfck|vite-tsconfig-paths)[\\/]/;

/** The project's own copy of Vitest, watched from its first line. */
export interface Library {
  readonly root: string;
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
  return { root, tracer, major: Number.parseInt(version, 10), api };
}

/** What Vitest's own command sets. */
export function vitestEnv({ NODE_ENV = 'test' }: NodeJS.ProcessEnv): Record<string, string> {
  return { TEST: 'true', VITEST: 'true', NODE_ENV };
}
