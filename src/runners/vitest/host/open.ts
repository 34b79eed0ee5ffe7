import { TddError } from '../../../system/errors.ts';
import { describeProject } from '../../failures.ts';
import { cleanMessage, describeError } from '../../javascript/failure.ts';
import { startTracing, type Tracer } from '../../javascript/tracer.ts';
import { joinTraces } from '../../javascript/traces.ts';
import type { Trace } from '../../types.ts';
import type { HostSetup } from '../protocol.ts';
import { Checkout } from './checkout.ts';
import { Footing } from './footing.ts';
import { createInstance, type Instance } from './instance.ts';
import { Modules } from './modules.ts';
import { Records } from './records.ts';
import { placeSyntaxErrors } from './syntax-errors.ts';

/** They resolve and compile modules, and start processes of their own to do it. */
const LOADERS =
  /[\\/]node_modules[\\/](vite|vitest|vite-node|@vitest|tinypool|esbuild|rollup|rolldown|@rolldown|sass-embedded|detect-libc|tsconfck|vite-tsconfig-paths)[\\/]/;

export interface Host {
  readonly dir: string;
  readonly tracer: Tracer;
  readonly checkout: Checkout;
  readonly instance: Instance;
  readonly modules: Modules;
  readonly footing: Footing;
  readonly records: Records;
}

export async function openHost(setup: HostSetup): Promise<Host> {
  const tracer = startTracing(setup.root, LOADERS);
  const checkout = new Checkout(setup.root, tracer);
  const records = new Records(setup.temp, checkout);
  const ofConfig: Trace[] = [];
  const instance = await withTemp(setup.temp, () =>
    createInstance(setup, () => void ofConfig.push(tracer.take())),
  ).catch((error: unknown) => {
    throw new TddError(
      `${describeProject({ runner: 'vitest', dir: setup.dir, settings: {} })} could not start.`,
      'Check out that commit, run its tests, and mend the config or the arguments that Vitest names.',
      cleanMessage(describeError(error).message, setup.root),
    );
  });
  for (const server of instance.servers) placeSyntaxErrors(server, tracer);
  const modules = new Modules(instance.servers, checkout);
  const footing = new Footing(instance, checkout, modules);
  for (const trace of ofConfig.slice(0, 1)) footing.addAll(trace);
  const rest = joinTraces([...ofConfig.slice(1), tracer.take()]);
  // Whatever has been compiled so far, such as a workspace file and its imports, is part of the config.
  footing.addAll({ ...rest, lists: [] });
  footing.addRest(rest);
  return { dir: setup.dir, tracer, checkout, instance, modules, footing, records };
}

/** Vitest picks its folder for compiled modules as it starts. The tests' own temp folder is emptied between runs. */
async function withTemp<T>(folder: string, work: () => Promise<T>): Promise<T> {
  const { TMPDIR } = process.env;
  process.env.TMPDIR = folder;
  const result = await work();
  if (TMPDIR === undefined) delete process.env.TMPDIR;
  else process.env.TMPDIR = TMPDIR;
  return result;
}
