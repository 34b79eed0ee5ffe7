import { realpathSync } from 'node:fs';
import path from 'node:path';
import which from 'which';
import { TddError } from '../../system/errors.ts';
import { stringsIn } from '../../system/json.ts';
import { runnerMissing } from '../failures.ts';
import type { Project } from '../types.ts';
import { findInstalled, manifestAt } from './dependencies/installed.ts';

/** The Node that a test script with this environment would start. */
export function nodeProgram(env: Readonly<Record<string, string>>): string {
  return which.sync('node', { path: env.PATH, nothrow: true }) ?? process.execPath;
}

/** An installed package's real folder, its major version, and the script that it offers as a program. */
export function findProgram(
  name: string,
  project: Project,
  root: string,
): { folder: string; major: number; script: string } {
  const found = findInstalled(root, project.dir, name);
  if (found === undefined) throw runnerMissing(project, `Add ${name} to devDependencies, and install it.`);
  const folder = realpathSync(found);
  const { bin, version } = manifestAt(folder);
  const script = typeof bin === 'string' ? bin : stringsIn(bin).get(path.basename(name));
  if (script === undefined) {
    throw new TddError(
      `The package ${name} has no program of that name.`,
      'Give `framework.testCommand` and `framework.report` in .tdd.config.json.',
    );
  }
  return { folder, major: Number.parseInt(String(version), 10), script: path.join(folder, script) };
}
