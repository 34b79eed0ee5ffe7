import fs from 'node:fs';
import { type Profiler, Session } from 'node:inspector';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { Tracer } from '../javascript/tracer.ts';
import type { Script } from './records.ts';

const { existsSync, readFileSync } = fs;

/**
 * Starts V8's coverage if any is wanted. The function that it returns gives the coverage, and tells the tracer of
 * modules that it may have missed. `hooked`: the script loads something that may change how modules are read.
 */
export function watchScripts(cover: ReadonlySet<string>, tracer: Tracer, hooked: boolean): () => Script[] {
  const session = new Session();
  // A session in the same thread answers before `post` returns.
  const ask = <T>(method: string, params: object = {}): T | undefined => {
    let answer: unknown;
    session.post(method, params, (_, result) => (answer = result));
    return answer as T | undefined;
  };
  session.connect();
  if (cover.size > 0) {
    ask('Profiler.enable');
    ask('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  }

  return () => {
    const taken =
      cover.size > 0 ? ask<Profiler.TakePreciseCoverageReturnType>('Profiler.takePreciseCoverage') : undefined;
    const scripts = (taken?.result ?? [])
      .map(({ scriptId, url, functions }) => ({ scriptId, functions, file: pathOf(url) }))
      .filter(({ file }) => cover.has(file));
    const isCompiled = ({ file, functions }: Script): boolean =>
      functions[0]?.ranges[0]?.endOffset !==
      tracer.untraced(() => existsSync(file) && readFileSync(file, 'utf8').length);
    // The debugger takes a fifth as long to start as Node does.
    if (!hooked && tracer.seesImports() && !scripts.some(isCompiled)) return scripts;

    const noteScript = ({ params: { url } }: { params: { url: string } }): void => {
      if (pathOf(url).startsWith('/')) tracer.load(url);
    };
    session.on('Debugger.scriptParsed', noteScript).on('Debugger.scriptFailedToParse', noteScript);
    ask('Debugger.enable');
    // JSON modules are no scripts. Those that are imported join this cache too.
    for (const file of Object.keys(createRequire(process.execPath).cache)) {
      if (file.endsWith('.json')) tracer.read(file);
    }
    return scripts.map(({ scriptId, ...script }) => ({
      ...script,
      code: ask<{ scriptSource: string }>('Debugger.getScriptSource', { scriptId })?.scriptSource,
    }));
  };
}

function pathOf(url: string): string {
  return url.startsWith('file:///') ? fileURLToPath(url) : url;
}
