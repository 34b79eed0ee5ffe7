import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { type Json, objectIn } from '../../system/json.ts';
import type { Manifest } from '../types.ts';
import { testScriptNames } from './detect/steps.ts';
import type { JavaScriptRunnerSpec } from './types.ts';

export const MANIFEST_FILE =
  /^(package\.json|package-lock\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?)$/;
export const TRANSFORM_CONFIG = /^(\.babelrc(\.\w+)?|babel\.config\.\w+|\.swcrc)$/;

// A plain `setup.js` may well be source. The runner names it if it is not.
const SETUP_FILE =
  /^((jest|vitest|mocha|tests?)[.-]?(global[.-]?)?(setup|teardown)|setup[.-]?(jest|vitest|tests?))([.-][\w-]+)?\.[cm]?[jt]sx?$/i;

export function isHarness(spec: JavaScriptRunnerSpec, path: string): boolean {
  const name = posix.basename(path);
  if (spec.configFile.test(name) || TRANSFORM_CONFIG.test(name)) return true;
  return SETUP_FILE.test(name) && !/\.(test|spec)\./.test(name);
}

/** `keys` are those of package.json that configure the runner. */
export function manifestOf(keys: readonly string[]): Manifest {
  return {
    name: MANIFEST_FILE,
    restoreHarness(path, earlier, later) {
      if (posix.basename(path) !== 'package.json') return later;
      const [before, after] = [parse(earlier), parse(later)];
      if (!before || !after) return later;

      const restored = withKeys(after, before, keys);
      const scripts = withKeys(objectIn(after.scripts), objectIn(before.scripts), [
        ...testScriptNames(before),
        ...testScriptNames(after),
      ]);
      if (!isDeepStrictEqual(scripts, objectIn(after.scripts))) restored.scripts = scripts;
      return isDeepStrictEqual(restored, after) ? later : `${JSON.stringify(restored, undefined, 2)}\n`;
    },
  };
}

/** A copy of `target` in which `keys` are as in `source`. */
function withKeys(target: Json, source: Json, keys: readonly string[]): Record<string, unknown> {
  const copy = { ...target };
  for (const key of keys) {
    if (key in source) copy[key] = source[key];
    else delete copy[key];
  }
  return copy;
}

function parse(text: string): Json | undefined {
  try {
    // Trimming takes a byte order mark off too.
    return objectIn(JSON.parse(text.trim()));
  } catch {
    return undefined;
  }
}
