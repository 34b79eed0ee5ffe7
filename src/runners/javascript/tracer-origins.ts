import type { Runtime } from 'node:inspector';
import { createRequire } from 'node:module';

const { toString } = Function.prototype;

/** Frames that only pass a call on. */
const GO_BETWEEN = /^node:(?!internal\/modules\/)|[\\/]graceful-fs[\\/]/;

/** The bundle that holds the tracer, as stack frames name it. */
const [OWN_FILE] = filesBelow(filesBelow);

/** The file of the code that called `trap`, or `''` where only Node's own frames are on the stack. */
export function callerOf(trap: object): string {
  // One watched function may call another, as `readFileSync` does `openSync`.
  return filesBelow(trap).find((file) => file !== OWN_FILE && !GO_BETWEEN.test(file)) ?? '';
}

/** The files of the stack's frames, from the caller of `top` down. */
function filesBelow(top: object): string[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const holder: { stack?: NodeJS.CallSite[] | string } = {};
  Object.assign(Error, { prepareStackTrace: (_: Error, sites: NodeJS.CallSite[]) => sites, stackTraceLimit: 12 });
  Error.captureStackTrace(holder, top as () => void);
  const { stack = [] } = holder;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  // While another stack is being formatted, as by a library for source maps, V8 gives only text.
  if (typeof stack === 'string') return stack.match(/(?:file:|node:|\/).*(?=:\d+:\d+)/g) ?? [];
  return stack.flatMap((site) => site.getFileName() || []);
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
