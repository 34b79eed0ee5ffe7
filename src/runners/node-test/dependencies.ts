import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { groupBy } from '../../system/collections.ts';
import { coverageOf, type Evaluation } from '../javascript/coverage.ts';
import { joinTraces } from '../javascript/traces.ts';
import type { FileResult, Trace, UnitResult } from '../result-types.ts';
import type { Script } from './records.ts';

const DYNAMIC_IMPORT = /^(?!\s*(?:\/?\*|\/\/)).*\bimport\s*\(.*/gm;
const INLINE_MAP =
  /\/\/# sourceMappingURL=data:application\/json;(?:charset=utf-8;)?base64,([\w+/=]+)\s*(?:\/\/.*\s*)?$/;

/** What a process was seen to use. It has no `scripts` where it died before it could report them. */
interface Observed {
  readonly trace: Trace;
  readonly scripts: readonly Script[] | undefined;
}

/** What the results of one process depend on, and what it ran. */
export function dependenciesOf(
  { trace: seen, scripts: all }: Observed,
  results: readonly FileResult[],
  root: string,
): Pick<UnitResult, 'trace' | 'coverage'> {
  const mayBeCutShort = ({ failure, tests }: FileResult): boolean =>
    failure !== undefined || tests.some((test) => test.failure?.kind === 'syntax');
  const trace = joinTraces([
    seen,
    { lists: seen.loads.some((file) => mayMissAnImport(path.join(root, file))) ? ['.'] : [] },
    { beyond: !all || results.some(mayBeCutShort) ? 'tree' : 'nothing' },
  ]);
  if (!all) return { trace };

  const coverage = [...groupBy(all, ({ file }) => file)].map(([file, scripts]) => {
    const source = textOf(file);
    const evaluations = scripts.map((script) => evaluationOf(script, source));
    return [path.relative(root, file), coverageOf(file, source, evaluations)] as const;
  });
  return { trace, coverage: Object.fromEntries(coverage) };
}

/** An `import()` that fails and is caught leaves no sign, and any new file may be the one that it wanted. */
function mayMissAnImport(file: string): boolean {
  const calls = (textOf(file).match(DYNAMIC_IMPORT) ?? []).flatMap((line) => line.split(/\bimport\s*\(/).slice(1));
  return calls.some((call) => {
    const [, , name = ''] = /^\s*(['"])(.+?)\1\s*[,)]/.exec(call) ?? [];
    return !name.startsWith('node:') && !(/^\..*\.\w+$/.test(name) && existsSync(path.resolve(file, '..', name)));
  });
}

function evaluationOf({ functions, code }: Script, source: string): Evaluation {
  if (code === undefined || code === source) return { functions };
  const [, map] = INLINE_MAP.exec(code) ?? [];
  if (map) return { functions, code, map: Buffer.from(map, 'base64').toString() };
  // Node strips types by putting blanks in their place.
  return /^\s*\/\/# sourceURL=.*\s*$/.test(code.slice(source.length)) ? { functions } : { functions, code };
}

function textOf(file: string): string {
  return existsSync(file) ? readFileSync(file, 'utf8') : '';
}
