import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { type Profiler, Session } from 'node:inspector';
import { fileURLToPath } from 'node:url';
import { remember } from '../../../system/collections.ts';
import { coverageOf, type Evaluation } from '../../javascript/coverage.ts';
import type { Coverage } from '../../types.ts';
import type { Transformed } from './jest-api.ts';

/** Jest 29 wraps a CommonJS module's text in a function, and this is the end of that. */
const WRAPPER_END = '\n}});';

/** V8's coverage of some modules, during one test file. It costs nothing until one of them is loaded. */
export class Meter {
  /** V8 would reuse code that it compiled from the same text before, which has no counters. */
  private readonly mark = `\n// ${randomUUID()}`;
  private readonly modules = new Map<string, Transformed[]>();
  private session: Session | undefined;

  /** The code to run in place of `transformed`. */
  measure(file: string, transformed: Transformed): Transformed {
    if (!this.session) {
      this.session = new Session();
      this.session.connect();
      this.session.post('Profiler.enable');
      this.session.post('Profiler.startPreciseCoverage', { callCount: false, detailed: true });
    }
    const marked = { ...transformed, code: transformed.code + this.mark };
    remember(this.modules, file, () => []).push(marked);
    return marked;
  }

  /** The coverage of each absolute path. */
  finish(): Map<string, Coverage> {
    let scripts: Profiler.ScriptCoverage[] = [];
    // A session in the same thread answers before `post` returns.
    this.session?.post('Profiler.takePreciseCoverage', (_, taken) => (scripts = taken.result));
    this.session?.post('Profiler.stopPreciseCoverage');
    this.session?.disconnect();

    const evaluations = new Map<string, Evaluation[]>();
    for (const { url, functions } of scripts) {
      const file = url.startsWith('file:') ? fileURLToPath(url) : url;
      const versions = this.modules.get(file);
      if (versions) remember(evaluations, file, () => []).push(evaluationOf(functions, versions));
    }
    const present = [...evaluations].filter(([file]) => existsSync(file));
    return new Map(present.map(([file, all]) => [file, coverageOf(file, readFileSync(file, 'utf8'), all)]));
  }
}

function evaluationOf(functions: Evaluation['functions'], versions: readonly Transformed[]): Evaluation {
  const [first, ...others] = versions;
  // Two projects may compile one file differently, and nothing says which script is whose.
  if (!first || others.some(({ code }) => code !== first.code)) return { functions: [], code: '' };
  const { code, sourceMapPath } = first;
  const length = functions[0]?.ranges[0]?.endOffset ?? 0;
  const offset = Math.max(length - code.length - WRAPPER_END.length, 0);
  const map = sourceMapPath && existsSync(sourceMapPath) ? readFileSync(sourceMapPath, 'utf8') : undefined;
  return { functions, offset, code, map };
}
