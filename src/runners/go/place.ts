import { type Command, wordsOf } from '../../system/process.ts';
import type { Placed, Workspace } from '../types.ts';
import { seedBuildCache } from './build-cache.ts';
import { toolchainFor } from './toolchain.ts';
import type { GoProject } from './types.ts';

/** `go test` with the modules and the build cache of a session. It must run the tests, and not print that it once did. */
export async function place(project: GoProject, command: Command, workspace: Workspace): Promise<Placed> {
  const toolchain = await toolchainFor(project, workspace);
  await seedBuildCache(project, toolchain, workspace);
  return { command: [toolchain.go, 'test', '-count=1', ...wordsOf(command).slice(2)], env: toolchain.env };
}
