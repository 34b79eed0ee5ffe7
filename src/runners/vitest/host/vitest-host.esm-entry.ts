import { unique } from '../../../system/collections.ts';
import { serve } from '../../javascript/serve.ts';
import { joinTraces } from '../../javascript/traces.ts';
import type { HostApi } from '../protocol.ts';
import type { Spec } from './instance.ts';
import { loadLibrary } from './library.ts';
import { type Host, openHost } from './open.ts';
import { relatedSpecs } from './related.ts';
import { runUnits } from './run.ts';
import { screenFaults } from './screen.ts';

// A config that reads the command line must not find these.
const library = loadLibrary(...(process.argv.splice(2) as [string, string]));
let host: Host;
/** `searched` are the source files that Vitest read, to see whether they hold tests. */
let found: { specs: Spec[]; searched: string[] } | undefined;

serve<HostApi>({
  async open(setup) {
    host = await openHost(library, setup);
  },

  update(changes) {
    const { tracer, inputs, checkout, modules } = host;
    return tracer.untraced(() => {
      if (!changes.every((change) => inputs.survives(change))) return false;
      for (const { path } of changes) checkout.forget(path);
      modules.invalidate(changes);
      if (changes.some(({ path, moved }) => moved || found?.searched.includes(path))) found = undefined;
      return true;
    });
  },

  async list() {
    const { specs, searched } = await find();
    return {
      units: unitsOf(specs).map((id) => ({ id, files: [id] })),
      harness: host.inputs.harness,
      serial: host.instance.serial,
      sharesProcess: specs.length > 1 && specs.some(({ project }) => host.instance.sharesMemory(project)),
      trace: joinTraces([host.inputs.trace, { reads: searched }]),
    };
  },

  async run(request) {
    const { singleUse, vitest } = host.instance;
    try {
      return { results: await runUnits(host, (await find()).specs, request), spent: singleUse };
    } finally {
      if (singleUse) await vitest.close();
    }
  },

  screen: async (request) => screenFaults(host, (await find()).specs, request),

  async related(paths) {
    const { specs } = await find();
    const { inputs, checkout, modules, tracer } = host;
    if (!paths.every((path) => inputs.survives({ path, moved: false }) && !inputs.harness.includes(path))) {
      return unitsOf(specs);
    }
    const related = await relatedSpecs(specs, paths, checkout, modules);
    tracer.take();
    return unitsOf(related);
  },
});

async function find(): Promise<NonNullable<typeof found>> {
  if (found) return found;
  const specs = await host.instance.glob();
  const { loads, reads } = host.tracer.take();
  const inSource = host.instance.projects.some(({ config }) => config.includeSource?.length);
  return (found = { specs, searched: inSource ? [...loads, ...reads] : [] });
}

function unitsOf(specs: readonly Spec[]): string[] {
  return unique(host.checkout.inside(specs.map(({ file }) => file))).sort();
}
