import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { type Profiler, Session } from 'node:inspector';
import { fileURLToPath } from 'node:url';
import { remember } from '../../../system/collections.ts';
import { coverageOf, type Evaluation } from '../../javascript/coverage.ts';
import type { Coverage } from '../../result-types.ts';
import type { Transformed } from './jest-api.ts';

/** Jest 29 wraps a CommonJS module's text in a function, and this is the end of that. */
const WRAPPER_END = '\n}});';

/** To start counting costs as much as a small test file, but no sandbox is collected until the counting stops. */
const FILES_BETWEEN_STOPS = 12;

/** V8's coverage of some modules, one test file after another. It costs nothing until such a module is loaded. */
export class Meter {
  private readonly modules = new Map<string, Transformed[]>();
  private mark = newMark();
  private session: Session | undefined;
  private files = 0;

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

  /** A test file has ended. Gives the coverage of each absolute path. */
  take(): Map<string, Coverage> {
    const evaluations = new Map<string, Evaluation[]>();
    for (const { url, functions } of this.takeScripts()) {
      const file = url.startsWith('file:///') ? fileURLToPath(url) : url;
      const versions = this.modules.get(file);
      // A script whose top level is not reported ran in an earlier test file.
      const isNew = functions[0]?.functionName === '' && functions[0].ranges[0]?.startOffset === 0;
      if (versions && isNew) remember(evaluations, file, () => []).push(evaluationOf(functions, versions));
    }
    this.modules.clear();
    this.mark = newMark();
    const present = [...evaluations].filter(([file]) => existsSync(file));
    return new Map(present.map(([file, all]) => [file, coverageOf(file, readFileSync(file, 'utf8'), all)]));
  }

  private takeScripts(): Profiler.ScriptCoverage[] {
    const { session } = this;
    let scripts: Profiler.ScriptCoverage[] = [];
    // A session in the same thread answers before `post` returns.
    session?.post('Profiler.takePreciseCoverage', (_, taken) => (scripts = taken.result));
    if (session && ++this.files % FILES_BETWEEN_STOPS === 0) {
      session.post('Profiler.stopPreciseCoverage');
      session.disconnect();
      this.session = undefined;
    }
    return scripts;
  }
}

/** V8 would reuse code that it compiled from the same text before, with no counters or with spent ones. */
function newMark(): string {
  return `\n// ${randomUUID()}`;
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
