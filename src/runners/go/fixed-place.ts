import { FIXED_PLACE } from '../../sandbox/sandbox.ts';
import { TddError } from '../../system/errors.ts';
import type { Command } from '../../system/process.ts';
import { launchForStreams } from '../launch.ts';
import type { Workspace } from '../types.ts';

// Go caches a compiled package under its absolute path, and every checkout has a new one. At one fixed path, the
// checkouts of a branch, and its later audits and hooks, compile each version of a package once.

/** As `launchForStreams`. What it gives names the checkout by its real path. */
export async function launchAtFixedPlace(
  command: Command,
  options: Parameters<typeof launchForStreams>[1],
): ReturnType<typeof launchForStreams> {
  const { workspace } = options;
  const moved = { ...workspace, sandbox: workspace.sandbox.atFixedPlace(workspace.root) };
  const real = (text: string): string => withRealPaths(text, workspace);
  const exit = await launchForStreams(command, { ...options, workspace: moved }).catch((error: unknown) => {
    if (error instanceof TddError) error.output &&= error.output.replaceAll(`${FIXED_PLACE}/`, '');
    throw error;
  });
  return { ...exit, output: real(exit.output), stdout: real(exit.stdout), stderr: real(exit.stderr) };
}

export function withRealPaths(text: string, { root }: Workspace): string {
  return text.replaceAll(FIXED_PLACE, () => root);
}
