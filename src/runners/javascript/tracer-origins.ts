import type { Runtime } from 'node:inspector';
import { createRequire } from 'node:module';

const { toString } = Function.prototype;

/** Frames that only pass a call on. */
const GO_BETWEEN = /^node:(?!internal\/modules\/)|[\\/]graceful-fs[\\/]/;

/** The file of the code that called `trap`, or `''` where only Node's own frames are on the stack. */
export function callerOf(trap: object): string {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: NodeJS.CallSite[] } = {};
  Object.assign(Error, { prepareStackTrace: (_: Error, sites: NodeJS.CallSite[]) => sites, stackTraceLimit: 12 });
  Error.captureStackTrace(holder, trap as () => void);
  const sites = Array.isArray(holder.stack) ? holder.stack : [];
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  const files = sites.map((site) => site.getFileName() ?? '').filter((file) => file !== '');
  // One watched function may call another, as `readFileSync` does `openSync`.
  const own = ownFile();
  return files.find((file) => file !== own && !GO_BETWEEN.test(file)) ?? '';
}

let own: string | undefined;

/** The bundle that holds the tracer, as stack frames name it. */
function ownFile(): string {
  if (own !== undefined) return own;
  const { prepareStackTrace, stackTraceLimit } = Error;
  const first = (_: Error, sites: NodeJS.CallSite[]): string => sites[0]?.getFileName() ?? '';
  Object.assign(Error, { prepareStackTrace: first, stackTraceLimit: 1 });
  own = new Error().stack ?? '';
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return own;
}

/** The paths or URLs of the scripts that define these functions. Only the inspector knows them. */
export function definingFiles(values: readonly unknown[]): string[] {
  const written = values.filter((value) => typeof value === 'function' && !isNative(value));
  if (written.length === 0) return [];
  const { Session } = createRequire(process.execPath)('node:inspector') as typeof import('node:inspector');
  const session = new Session();
  const urls = new Map<string, string>();
  const scripts = new Set<string>();
  session.connect();
  session.on('Debugger.scriptParsed', ({ params }) => urls.set(params.scriptId, params.url));
  // A session in the same thread answers before `post` returns.
  session.post('Debugger.enable');
  const properties = (objectId = ''): Runtime.GetPropertiesReturnType => {
    let found: Runtime.GetPropertiesReturnType = { result: [] };
    session.post('Runtime.getProperties', { objectId, ownProperties: true }, (_, answer) => (found = answer ?? found));
    return found;
  };
  Reflect.set(process, '__tddPrinted', written);
  session.post('Runtime.evaluate', { expression: 'process.__tddPrinted' }, (_, answer) => {
    for (const { value } of properties(answer?.result.objectId).result) {
      if (value?.type !== 'function') continue;
      const location = properties(value.objectId).internalProperties?.find(({ name }) => name.includes('Location'));
      scripts.add((location?.value?.value as { scriptId?: string } | undefined)?.scriptId ?? '');
    }
  });
  Reflect.deleteProperty(process, '__tddPrinted');
  session.disconnect();
  return [...scripts].flatMap((id) => urls.get(id) ?? []).filter((url) => /^(file:|\/|[a-z]:\\)/i.test(url));
}

function isNative(value: unknown): boolean {
  return toString.call(value).endsWith('{ [native code] }');
}
