import path from 'node:path';
import { clip } from '../../system/text.ts';
import type { Failure } from '../result-types.ts';

const MESSAGE_LIMIT = 4000;
const DIAGNOSTIC = /^(?:vet: )?(\S[^:\n]*\.go):(\d+)(?::\d+)?: (.*(?:\n\t.*)*)/gm;
/** With coverage on, the tool that adds it is the first to parse a file. It logs the time before each error. */
const COVER_PREFIX = /^(?:[\d/]+ [\d:]+ )?cover: \S+: /gm;
const SYNTAX =
  /^(?:syntax error|expected |missing (?:','|condition)|imports must appear|illegal |newline in |invalid (?:character|import path)|.* not terminated)/;
const MISSING =
  /\bundefined\b|has no field or method|unknown field|missing method|no required module provides|is not in (?:std|GOROOT)|cannot find (?:module|package)|module lookup disabled|no non-test Go files|no (?:buildable )?Go (?:source )?files|not exported/;
/** These are slips in how the file is written, whatever the rest of the package holds. */
const UNUSED = /(?:declared|imported(?: as \w+)?) and not used|declared but not used/;
/** In the output of a build: a tool of Go's, or the C compiler, failed for a reason that is not in the code. */
export const CRASH =
  /internal compiler error|^(?:panic: |fatal error: |runtime: )|: signal: \w|C compiler ".*" not found|executable file not found|no such tool "/m;
export const PANIC = /^(?:panic: |fatal error: )/m;

/** Absolute paths: of the checkout, of the module, and of the package under test. */
export interface Places {
  readonly root: string;
  readonly module: string;
  readonly package: string;
}

/** Why a package's tests did not start: it does not compile, or `go vet` objects. */
export function buildFailure(printed: string, places: Places): Failure {
  const output = printed.replaceAll(COVER_PREFIX, '');
  const errors = Array.from(output.matchAll(DIAGNOSTIC), ([, file = '', line, text = '']) => ({
    file: path.relative(places.root, path.resolve(places.module, file)),
    line: Number(line),
    text,
  }));
  const syntax =
    errors.find(({ text }) => SYNTAX.test(text)) ??
    (errors.every(({ text }) => UNUSED.test(text)) ? errors[0] : undefined);
  const chief = syntax ?? errors.find(({ text }) => MISSING.test(text)) ?? errors[0];
  const message = plain(output.replaceAll(/^# .*\n/gm, '').replaceAll(/^\.\//gm, ''), places);
  const kind = syntax ? 'syntax' : MISSING.test(chief?.text ?? output) ? 'missing' : 'exception';
  return { kind, message, ...(chief && { file: chief.file, line: chief.line }) };
}

/** Why a test failed, from what it printed. */
export function testFailure(output: string, places: Places): Failure {
  const at = output.search(PANIC);
  if (at >= 0) {
    const [said = '', ...stack] = output.slice(at).split(/\n+goroutine \d+ /);
    const frames = Array.from(stack.join('').matchAll(/^\t(\/.*\.go):(\d+)/gm));
    const [, file, line] = frames.find(([, one]) => one?.startsWith(`${places.root}/`)) ?? [];
    const message = plain(said.replaceAll(/ \[recovered.*\](?:\n\tpanic: .*)?|\n\[signal .*/g, ''), places);
    const kind = said.startsWith('panic: test timed out') ? 'timeout' : 'exception';
    return { kind, message, ...(file && { file: path.relative(places.root, file), line: Number(line) }) };
  }
  // The last line that a test logs is likelier its complaint than the first.
  const [, name, line] = Array.from(output.matchAll(/^\s+([^\s:/]+_test\.go):(\d+): /gm)).at(-1) ?? [];
  const place = name && { file: path.relative(places.root, path.join(places.package, name)), line: Number(line) };
  const kind = /WARNING: DATA RACE/.test(output) ? 'exception' : 'assertion';
  return {
    kind,
    message: plain(output.replaceAll(/^ {4}/gm, ''), places) || 'The test failed, and gave no reason.',
    ...place,
  };
}

function plain(text: string, { root }: Places): string {
  return clip(text.replaceAll(`${root}/`, '').replaceAll(path.dirname(root), '…').trim(), MESSAGE_LIMIT);
}
