import type { Profiler, Session } from 'node:inspector';
import { fileURLToPath } from 'node:url';
import { remember } from '../../../system/collections.ts';
import type { Evaluation } from '../../javascript/coverage.ts';

interface Script {
  readonly code: string;
  readonly offset: number;
  readonly map?: string;
}

/** V8's block coverage of some modules. It starts with the first of them, so that other tests pay nothing. */
export class Profile {
  private session: Session | undefined;
  /** Null for a file that was compiled in two ways, whose scripts cannot be told apart. */
  private readonly modules = new Map<string, Script | null>();

  /** Call it before the module is compiled. */
  follow(file: string, script: Script): void {
    const known = this.modules.get(file);
    this.modules.set(file, known === undefined || known?.code === script.code ? script : null);
    if (this.session) return;
    this.session = new (require('node:inspector') as typeof import('node:inspector')).Session();
    this.session.connect();
    this.session.post('Profiler.enable');
    this.session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  }

  /** What ran since the last call. */
  take(): Record<string, Evaluation[]> {
    let scripts: Profiler.ScriptCoverage[] = [];
    // A session in the same thread answers before `post` returns.
    this.session?.post('Profiler.takePreciseCoverage', (error, answer) => (scripts = error ? [] : answer.result));
    const evaluations = new Map<string, Evaluation[]>();
    for (const { url, functions } of scripts) {
      const file = url.startsWith('file:///') ? fileURLToPath(url) : url;
      const module = this.modules.get(file);
      if (module) remember(evaluations, file, () => []).push(evaluationOf(module, functions));
    }
    return Object.fromEntries(evaluations);
  }
}

function evaluationOf(module: Script, functions: Profiler.FunctionCoverage[]): Evaluation {
  // The host maps equal evaluations once, and exact counts would set them apart.
  for (const range of functions.flatMap(({ ranges }) => ranges)) range.count = Math.min(range.count, 1);
  // A script that is shorter than the code is the same file as Node itself loaded it.
  const [whole] = functions[0]?.functionName === '' ? functions[0].ranges : [];
  const foreign = whole?.startOffset === 0 && whole.endOffset < module.offset + module.code.length;
  return { ...module, functions: foreign ? [] : functions };
}
