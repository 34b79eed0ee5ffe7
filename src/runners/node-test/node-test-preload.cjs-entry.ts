import fs from 'node:fs';
import Module from 'node:module';
import { isMainThread } from 'node:worker_threads';
import { describeError } from '../reports/thrown.ts';
import { printInStep } from '../javascript/output.ts';
import { startTracing } from '../javascript/tracer.ts';
import type { Trace } from '../result-types.ts';
import { watchTests } from './events.ts';
import { type Task, TASK_VARIABLE, type Write } from './records.ts';
import { watchScripts } from './scripts.ts';

// Runs first in the process of a test file, and in the thread of any loader hooks.

const TSX = /[\\/]node_modules[\\/](tsx|esbuild|get-tsconfig)[\\/]/;

// With a global setup, `node --test` itself comes between, and loads this too.
if (process.env.NODE_TEST_CONTEXT) record(JSON.parse(process.env[TASK_VARIABLE] ?? '') as Task);

function record(task: Task): void {
  const { stringify } = JSON;
  const { writeSync } = fs;
  const report = fs.openSync(task.report, 'a');
  const write: Write = (entry) => void writeSync(report, `${stringify(entry)}\n`);
  const cover = task.cover === undefined ? [] : (JSON.parse(fs.readFileSync(task.cover, 'utf8')) as string[]);
  const tracer = startTracing(task.root, /\btsx\b/.test(task.preloads) ? TSX : undefined);
  let knownPackages = 0;
  const writeTrace = (trace: Trace): void => {
    const { loads, reads, lists, packages = [], beyond } = trace;
    const isNews = loads.length + reads.length + lists.length > 0 || packages.length !== knownPackages;
    knownPackages = packages.length;
    if (isNews || beyond !== 'nothing') write({ type: 'trace', trace });
  };
  watchFailedRequires(() => tracer.list(task.root));
  if (!isMainThread) return tracer.onCall(() => writeTrace(tracer.takeSoFar()));

  // A process that the test forks must not report as this one.
  const own = process.execArgv.findIndex((flag) => flag.endsWith(__filename));
  if (own >= 0) process.execArgv.splice(own, process.execArgv[own] === __filename ? 0 : 1);

  const takeScripts = watchScripts(new Set(cover), tracer, task.preloads !== '');
  printInStep();
  watchTests(write);
  process.on('uncaughtExceptionMonitor', (error) => write({ type: 'uncaught', error: describeError(error) }));
  // The tests' own listeners for `exit` may check or read more, so this comes after them.
  const { emit } = process;
  process.emit = function (this: unknown, ...args: unknown[]): unknown {
    const result: unknown = Reflect.apply(emit, this, args);
    if (args[0] !== 'exit') return result;
    const scripts = takeScripts();
    writeTrace(tracer.take());
    write({ type: 'exit', scripts });
    return result;
  } as typeof emit;
}

/** Node looks for modules in native code, so a `require` that fails and is caught leaves no other sign. */
function watchFailedRequires(note: () => void): void {
  const resolve = Reflect.get(Module, '_resolveFilename') as (...args: unknown[]) => string;
  Reflect.set(Module, '_resolveFilename', function (this: unknown, ...args: [string, { filename?: string } | null]) {
    try {
      return resolve.apply(this, args);
    } catch (error) {
      if (!args[1]?.filename?.includes('node_modules') || args[0].startsWith('/')) note();
      throw error;
    }
  });
}
