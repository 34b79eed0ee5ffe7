import { TddError } from '../../../system/errors.ts';
import { describeProject } from '../../failures.ts';
import { describeError } from '../../reports/thrown.ts';
import type { Tracer } from '../../javascript/tracer.ts';
import { joinTraces } from '../../javascript/traces.ts';
import { cleanMessage } from '../../messages.ts';
import type { Trace } from '../../result-types.ts';
import type { HostSetup } from '../protocol.ts';
import { Checkout } from './checkout.ts';
import { HostInputs } from './host-inputs.ts';
import { Forks } from './forks.ts';
import { createInstance, type Instance } from './instance.ts';
import { type Library, usualWorker, vitestEnv } from './library.ts';
import { Modules } from './modules.ts';
import { Records } from './records.ts';
import { placeSyntaxErrors } from './syntax-errors.ts';
import { adaptTypeChecker } from './type-checker.ts';

export interface Host {
  readonly dir: string;
  readonly tracer: Tracer;
  readonly checkout: Checkout;
  readonly instance: Instance;
  readonly modules: Modules;
  readonly inputs: HostInputs;
  readonly records: Records;
  readonly forks: Forks;
}

export async function openHost(library: Library, setup: HostSetup): Promise<Host> {
  const { root, tracer } = library;
  Object.assign(process.env, setup.env, vitestEnv(setup.env));
  const checkout = new Checkout(root, tracer);
  const records = new Records(setup.temp, checkout);
  const forks = new Forks(setup.preload, tracer);
  adaptTypeChecker(setup.typeRecord, tracer);
  if (library.major >= 4) forks.reserve(1, usualWorker(library, setup.preload));
  const ofConfig: Trace[] = [];
  const instance = await withTemp(setup.temp, () =>
    createInstance(library, setup, () => void ofConfig.push(tracer.take())),
  ).catch((error: unknown) => {
    throw new TddError(
      `${describeProject({ runner: 'vitest', dir: setup.dir, settings: {} })} could not start.`,
      'Check out that commit, run its tests, and mend the config or the arguments that Vitest names.',
      cleanMessage(describeError(error).message, root),
    );
  });
  for (const server of instance.servers) placeSyntaxErrors(server, tracer);
  const modules = new Modules(instance.servers, checkout);
  const inputs = new HostInputs(instance, checkout, modules);
  for (const trace of ofConfig.slice(0, 1)) inputs.addAll(trace);
  const rest = joinTraces([...ofConfig.slice(1), tracer.take()]);
  // Whatever has been compiled so far, such as a workspace file and its imports, is part of the config.
  inputs.addAll({ ...rest, lists: [] });
  inputs.addRest(rest);
  return { dir: setup.dir, tracer, checkout, instance, modules, inputs, records, forks };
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
