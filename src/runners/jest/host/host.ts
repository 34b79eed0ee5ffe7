import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { unique } from '../../../system/collections.ts';
import { TddError } from '../../../system/errors.ts';
import { toFailure } from '../../reports/thrown.ts';
import { startTracing } from '../../javascript/tracer.ts';
import { joinTraces } from '../../javascript/traces.ts';
import type { Trace } from '../../result-types.ts';
import type { HostSettings, JestHost, Opened } from '../protocol.ts';
import { readConfigs } from './config.ts';
import { findJest, type Test } from './jest-api.ts';
import { Projects } from './projects.ts';
import { traceResolutions } from './resolutions.ts';
import { Sandboxes } from './sandboxes.ts';

/** Not `jest-snapshot`, which reads for a test, nor `jest-mock`, which passes its calls on, nor anyone's plugins. */
const JEST =
  /\/node_modules\/(jest-(runtime|resolve|runner|circus|config|haste-map|util|message-util)|@jest\/[\w-]+|source-map-support|pirates)\/(?!.*node_modules)/;

/** Loads the project's Jest and its config into this process. */
export async function openHost(settings: HostSettings): Promise<{ opened: Opened; api: Omit<JestHost, 'open'> }> {
  const { root, dir } = settings;
  // Jest's modules copy the functions of `fs` as they load.
  const tracer = startTracing(root, JEST);
  const jest = findJest(dir);
  process.argv.splice(1, Infinity, jest.program, ...settings.args);
  const configs = await readConfigs(jest, settings);

  const absolute = (file: string): string => path.join(root, file);
  const filesOf = (tests: Test[]): string[] => unique(tests.map((test) => path.relative(root, test.path))).sort();
  const ownFiles = (files: (string | undefined)[]): string[] =>
    files.flatMap((file) =>
      file?.startsWith(`${root}/`) && !file.includes('/node_modules/') ? path.relative(root, file) : [],
    );
  /** Code outside a sandbox is not measured, so all of it counts. */
  const whole = ({ loads, ...rest }: Trace): Trace =>
    joinTraces([rest, { reads: [...loads, ...ownFiles(Object.keys(createRequire(process.execPath).cache))] }]);

  const seen = tracer.take();
  const hooks = [configs.global, ...configs.projects].flatMap((each) => [each.globalSetup, each.globalTeardown]);
  const named = configs.projects.flatMap(({ setupFiles, setupFilesAfterEnv, testEnvironment, transform }) =>
    [setupFiles, setupFilesAfterEnv, testEnvironment, transform.map(([, file]) => file)].flat(),
  );
  const hasGlobalHooks = hooks.some(Boolean);
  const opened: Opened = {
    // Jest's resolver and the compilers of configs are native addons, which read nothing unseen.
    trace: whole({ ...seen, beyond: seen.beyond === 'data' ? 'nothing' : seen.beyond }),
    harness: unique([...seen.loads, ...ownFiles([...hooks, ...named])]),
    serial: configs.oneWorker || hasGlobalHooks,
    hasGlobalHooks,
    maxWorkers: configs.maxWorkers,
  };

  fs.mkdirSync(settings.cacheDirectory, { recursive: true });
  const projects = new Projects(jest, configs, ({ resolver }) => traceResolutions(resolver, root, tracer));
  const sandboxes = new Sandboxes(jest, configs.global, settings, tracer);
  const api: Omit<JestHost, 'open'> = {
    update({ paths, moved }) {
      if (moved) projects.forget();
      sandboxes.update(paths.map(absolute));
    },
    list: async () => filesOf(await projects.all()),
    related: async (paths) => filesOf(await projects.relatedTo(paths.map(absolute))),

    async globalHook({ name, units }) {
      const owners = unique((await projects.at(units.map(absolute))).map(({ context }) => context.config));
      const files = unique([...owners, configs.global].flatMap((config) => config[name] ?? []));
      tracer.take();
      for (const file of files) {
        const config = owners.find((owner) => owner[name] === file) ?? owners[0];
        if (!config) break;
        const transformer = await jest.load('@jest/transform').createScriptTransformer(config);
        await transformer
          .requireAndTranspileModule(file, (hook) => hook(configs.global, config))
          .catch((error: unknown) => {
            throw new TddError(
              `Jest's ${name}, ${path.relative(root, file)}, failed.`,
              'Give it what it needs, such as a service, or a variable through `env` in .tdd.config.json.',
              toFailure(error, root, dir).message,
            );
          });
      }
      return whole(tracer.take());
    },

    async run({ unit, cover }) {
      const ran = await sandboxes.run(unit, await projects.at([absolute(unit)]), cover);
      return { ...ran, lasting: whole(ran.lasting) };
    },
  };
  return { opened, api };
}
