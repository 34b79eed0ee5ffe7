import fs from 'node:fs';
import { Session } from 'node:inspector';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { Tracer } from '../javascript/tracer.ts';
import type { Script } from './records.ts';

const { readFileSync } = fs;

/**
 * Starts V8's coverage if any is wanted. The function that it returns tells the tracer of every module that was loaded,
 * as not every version of Node reads them through `fs`, and gives the coverage.
 */
export function watchScripts(cover: ReadonlySet<string>, tracer: Tracer): () => Script[] {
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
    type Taken = { result: { scriptId: string; url: string; functions: Script['functions'] }[] };
    const taken = cover.size > 0 ? (ask<Taken>('Profiler.takePreciseCoverage')?.result ?? []) : [];
    const noteScript = ({ params }: { params: { url: string } }): void => {
      if (isFile(params.url)) tracer.load(params.url);
    };
    session.on('Debugger.scriptParsed', noteScript).on('Debugger.scriptFailedToParse', noteScript);
    ask('Debugger.enable');
    // JSON modules are no scripts. Those that are imported join this cache too.
    for (const file of Object.keys(createRequire(process.execPath).cache)) {
      if (file.endsWith('.json')) tracer.read(file);
    }

    return taken.flatMap(({ scriptId, url, functions }) => {
      const file = url.startsWith('file:') ? fileURLToPath(url) : url;
      if (!cover.has(file)) return [];
      const code = ask<{ scriptSource: string }>('Debugger.getScriptSource', { scriptId })?.scriptSource;
      const compiled = code !== tracer.untraced(() => fs.existsSync(file) && readFileSync(file, 'utf8'));
      return [{ file, functions, ...(compiled && { code }) }];
    });
  };
}

function isFile(url: string): boolean {
  return /^(file:\/\/)?\//.test(url) && !url.includes('/node_modules/');
}
