import path from 'node:path';
import { cleanMessage } from '../messages.ts';
import type { ReportedError } from '../reports/types.ts';
import type { Failure } from '../result-types.ts';
import type { Workspace } from '../types.ts';

/** javac's and kotlinc's errors, as Maven and Gradle print them, with the lines that continue them. */
const COMPILE_ERROR =
  /^(?:\[ERROR\] |e: )?(?:file:\/\/)?(\/.+?\.(?:java|kt))(?::\[(\d+)(?:,\d+)?\] (?:error: )?|:(\d+): error: |(?<=\.kt):(\d+):\d+ |: \((\d+), \d+\):? )(.*)((?:\n[ \t].*)*)/gm;
const MISSING =
  /^(cannot find symbol|package \S+ does not exist|static import only|method does not override|no suitable (method|constructor)|invalid method reference|Unresolved reference|Too many arguments|No parameter with name|Cannot access)|cannot be applied to given types|has (private|protected) access|is not public in|overrides nothing/;
const SYNTAX =
  /^(illegal (start|character)|unclosed|reached end of file|not a statement|Syntax error|Expecting |Unexpected tokens)|[^:] expected$|^'\w+' without/;
const THROWN: [Failure['kind'], RegExp][] = [
  ['timeout', /Time(d?Out|out)\w*$/],
  ['assertion', /Assert|Comparison|MultipleFailures|^org\.mockito\.exceptions\.verification/],
  ['missing', /NoSuch(Method|Field)|ClassNotFound|NoClassDefFound/],
];

/** javac's and kotlinc's words for a fault of their own. */
export const COMPILER_CRASH =
  /^(\[\w+\] )?(An exception has occurred in the compiler|The system is out of resources|An unknown compilation problem|An annotation processor threw an uncaught exception)|^(\[ERROR\]|e:) (org\.jetbrains\.kotlin\.\S+Exception|java\.lang\.(StackOverflow|OutOfMemory)Error)/m;

/** The compilers' errors in the files of the tree, those of syntax first. */
export function compileFailures(output: string, { root, tree }: Workspace): (Failure & { file: string })[] {
  const failures = [...output.replaceAll('\r\n', '\n').matchAll(COMPILE_ERROR)].flatMap(
    ([whole, place = '', ...groups]) => {
      const [words = '', more = ''] = groups.slice(-2);
      const file = path.relative(root, whole.includes('file://') ? decodeURIComponent(place) : place);
      const kind: Failure['kind'] = MISSING.test(words) ? 'missing' : SYNTAX.test(words) ? 'syntax' : 'exception';
      const symbol = /^\s*symbol:\s+(.*)/m.exec(more)?.[1];
      const message = symbol ? `${words}: ${symbol}` : words;
      return tree.has(file)
        ? { kind, message, detail: cleanMessage(whole, root), file, line: Number(groups.find(Boolean)) }
        : [];
    },
  );
  const rank = ({ kind }: Failure): number => ['syntax', 'missing', 'exception'].indexOf(kind);
  return failures.sort((a, b) => rank(a) - rank(b));
}

/** What a test in `file` threw. Gradle calls every exception a failure, so its class decides. */
export function thrownFailure({ type, message, text }: ReportedError, file: string, root: string): Failure {
  const kind = THROWN.find(([, pattern]) => pattern.test(type))?.[0] ?? 'exception';
  const frame = text.split('\n').find((line) => line.includes(`(${path.basename(file)}:`));
  const line = Number(/:(\d+)\)/.exec(frame ?? '')?.[1]);
  const words = [type.split('.').at(-1), message.trim()].filter(Boolean).join(': ');
  return { kind, message: cleanMessage(words, root) || 'The report gives no reason.', ...(line > 0 && { file, line }) };
}
