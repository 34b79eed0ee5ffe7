import fs from 'node:fs';
import Module from 'node:module';
import { threadId } from 'node:worker_threads';
import vm from 'node:vm';
import { mute, printInStep } from '../../javascript/output.ts';
import { startTracing, type Tracer } from '../../javascript/tracer.ts';
import { joinTraces } from '../../javascript/traces.ts';
import type { Trace } from '../../result-types.ts';
import type { Orders, WorkerRecord, WorkerSetup } from '../protocol.ts';
import { rememberGlobals } from './globals.ts';
import { Profile } from './profile.ts';
import { tapState, type WorkerState } from './state.ts';

const LOADERS = /[\\/]node_modules[\\/](vite|vitest|vite-node|@vitest|chai|tinypool|tinyspy)[\\/]/;
const WRAPPER = /^'use strict';async \([^)]*\)=>\{\{/;

// Tests may replace any of these with a mock.
const { readFileSync, writeFileSync } = fs;
const { parse, stringify } = JSON;
const name = `${process.pid}-${threadId}`;

/**
 * Records what each test file loads, reads and runs. Every version of Vitest evaluates modules through `vm`, so
 * watching that needs no setup file, and sees custom environments and snapshot serializers too.
 */
export function watchWorker(setup: WorkerSetup): void {
  const tracer = startTracing(setup.root, LOADERS);
  const profile = new Profile();
  const started = new Set<string>();
  const evaluated = new Set<string>();
  let cover = new Set<string>();
  let isShared = false;
  let areGlobalsIntact: (() => boolean) | undefined;
  let tidy = true;
  /** A package keeps what it has read for one file, and so need not read it for the next. */
  let earlier: Partial<Trace> = {};
  let written = 0;

  const write = (record: WorkerRecord): void =>
    tracer.untraced(() => writeFileSync(`${setup.records}/${name}-${written++}`, stringify(record)));

  const finish = (file: string, project: string): void => {
    // Some modes of Vitest go round `vm`. With no record, the file depends on the whole tree.
    if (!evaluated.has(file)) return;
    const evaluations = profile.take();
    const ofNode = tracer.take();
    // Vitest evaluates its modules anew for each file. Those that Node loaded would stay as this file left them.
    tidy &&= ofNode.loads.length === 0 && ofNode.beyond === 'nothing' && Boolean(areGlobalsIntact?.());
    for (const id of evaluated) noteModule(tracer, id);
    evaluated.clear();
    const trace = joinTraces([earlier, ofNode, tracer.take()]);
    if (isShared) earlier = joinTraces([earlier, ofNode]);
    write({ file, project, seen: { evaluations, trace, tidy } });
  };

  const beforeModule = (realm: object, code: string, id: string): void => {
    const state = Reflect.get(realm, '__vitest_worker__') as WorkerState | undefined;
    const offset = WRAPPER.exec(code)?.[0].length;
    if (offset === undefined) return;
    if (state) tapState(state, tracer, finish);
    if (state?.filepath && !started.has(state.filepath)) {
      started.add(state.filepath);
      printInStep();
      const orders = parse(tracer.untraced(() => readFileSync(setup.ordersFile, 'utf8'))) as Orders;
      [cover, isShared] = [new Set(orders.cover), orders.shared];
      areGlobalsIntact ??= rememberGlobals();
      write({ file: state.filepath, project: state.ctx.projectName ?? '' });
    }
    if (id === state?.filepath) mute(Reflect.get(realm, 'console') as object);
    evaluated.add(id);
    if (!cover.has(id)) return;
    profile.follow(id, {
      code: code.slice(offset),
      offset,
      map: state?.evaluatedModules?.getModuleById(id)?.meta?.sourceMap,
    });
  };

  const realms = new WeakSet<object>();
  const { runInThisContext, runInContext } = vm;
  vm.runInThisContext = (code, options) => {
    beforeModule(globalThis, code, filenameIn(options));
    return runInThisContext(code, options);
  };
  vm.runInContext = (code, context, options) => {
    if (!realms.has(context) && WRAPPER.test(code)) {
      realms.add(context);
      tracer.watchRealm(runInContext('({ Function })', context) as typeof globalThis);
    }
    beforeModule(context, code, filenameIn(options));
    return runInContext(code, context, options);
  };
  watchRequire((file, code) => {
    if (!cover.has(file)) return code;
    profile.follow(file, { code, offset: 0 });
    // Code from Node's compile cache has no counters, and new text misses the cache.
    return `${code}\n// ${name}`;
  });
}

/** An id with a query, such as `?raw`, is made from the file's text in some other way. */
function noteModule(tracer: Tracer, id: string): void {
  const [file = '', query] = id.split('?');
  if (!file.startsWith('/')) return;
  if (query === undefined) tracer.load(file);
  else tracer.read(file);
}

function filenameIn(options: string | { filename?: string } | undefined): string {
  return (typeof options === 'string' ? options : options?.filename) ?? '';
}

/** `require` goes round Vite. */
function watchRequire(prepare: (file: string, code: string) => string): void {
  const prototype = Module.prototype as unknown as {
    _compile(code: string, file: string, ...rest: unknown[]): unknown;
  };
  const compile = prototype._compile;
  prototype._compile = function (code, file, ...rest) {
    return compile.call(this, prepare(file, code), file, ...rest);
  };
}
