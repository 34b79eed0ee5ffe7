import path from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { toFailure } from './thrown.ts';
import { cleanMessage } from '../messages.ts';
import type { Failure } from '../result-types.ts';
import type { ReportedError } from './types.ts';

const CLASS = /(?:Error|Exception|Failure)$/;
/** A line that names what was thrown, as pytest, Node, the JVM, Ruby and PHP print it. */
const THROWN =
  /^(?:E +| *cause: |Caused by: )?((?:\w+(?:\.|\\|::))*\w*(?:Error|Exception))(?: \[(\w+)\])?(?:: ?(.*)|$)/gm;
const RELATIVE_FRAME = /(?<=^\s+at .*\()[\w.][^():]*:\d+:\d+(?=\)$)/gm;
/** How Perl dies: `Undefined subroutine &tip called at t/shop.t line 6.` */
const PERL_DEATH = /^[^#\s].* at (\S+) line (\d+)\.$/m;

const ASSERTION = /^[\w.\\:]*(Assert|Expectation|Comparison)|^(assert\b|Failed(:| asserting))/;
const TIMEOUT = /^[\w.\\:]*Timed?Out|^((Error|Failed): )?(test |execution )?(timed out|timeout (of|>))/i;
const MISSING =
  /\b(NameError|ImportError|ModuleNotFoundError|NoMethodError|LoadError|NoSuch(Method|Field)\w+|ClassNotFoundException|NoClassDefFoundError)\b|has no attribute|Call to undefined|Class ".*" not found|cannot find symbol|Cannot find (module|package) |Undefined subroutine|command not found/;
const SYNTAX = /\b(SyntaxError|IndentationError|TabError|ParseError)\b/;

/** Classifies an error of any language. `ofFile`: it is a file's failure, and not one test's. */
export function failureOf(error: ReportedError, ofFile: boolean, root: string, dir: string): Failure {
  const text = stripVTControlCharacters(error.text);
  const death = ofFile ? PERL_DEATH.exec(text) : null;
  const { name, message } = thrownBy({ ...error, text, message: error.message || (death?.[0] ?? '') });
  const headline = name === '' || message.startsWith(name) ? message : `${name}: ${message}`;
  const stack = text.replaceAll(RELATIVE_FRAME, (place) => path.join(root, dir, place));
  const place = death ? `${death[1]}:${death[2]}` : '';
  const { kind: script, file, line } = toFailure({ name, message, stack, place }, root, dir);
  const kind = kindOf(headline.split('\n', 1)[0] ?? '', script, ofFile) ?? (name === '' ? error.presumed : 'exception');
  const [words, detail] = [cleanMessage(headline, root), cleanMessage(text, root)];
  return {
    kind,
    message: words || 'The report gives no reason.',
    ...(!words.includes(detail) && { detail }),
    ...(file !== undefined && { file, line }),
  };
}

function kindOf(headline: string, script: Failure['kind'], ofFile: boolean): Failure['kind'] | undefined {
  if (TIMEOUT.test(headline)) return 'timeout';
  if (ASSERTION.test(headline)) return 'assertion';
  if (script === 'missing' || MISSING.test(headline)) return 'missing';
  // Inside a test, it comes from code that parses something.
  if (script === 'syntax' || SYNTAX.test(headline)) return ofFile ? 'syntax' : undefined;
  return script === 'exception' ? undefined : script;
}

function thrownBy({ type, message, text }: ReportedError): { name: string; message: string } {
  const own = message.trim() || text.trim();
  // Node's reporter wraps what was thrown, under the type `testCodeFailure`.
  if (CLASS.test(type) && /^[A-Z]|\./.test(type)) return { name: type, message: own };
  const lines = [...`${message}\n${text}`.matchAll(THROWN)].filter(([, , code]) => code !== 'ERR_TEST_FAILURE');
  const [, name = '', , words = ''] = lines[0] ?? [];
  return { name, message: name === '' || (message !== '' && message.includes(words)) ? own : words };
}
