import type { Failure } from '../result-types.ts';
import type { ThrownError } from './thrown.ts';

const ASSERTION = /^(?:Error: )?(?:expect[(.]|assert[(.]|AssertionError\b|Snapshot .* mismatched|expected .*\bto\b)/;
const TIMEOUT = /^(?:Error: )?(?:thrown: ")?(?:Exceeded timeout of \d|(?:test|hook) timed out (?:in|after) \d)/i;

const MISSING_CODES = /^(?:(?:ERR_)?MODULE_NOT_FOUND|ERR_PACKAGE_(?:PATH_NOT_EXPORTED|IMPORT_NOT_DEFINED))$/;
const MISSING = [
  /Cannot find (?:module|package) ['"]/,
  /Failed to (?:load url|resolve import|resolve entry)|Could not locate module /,
  /does not provide an export named|Named export '.*' not found|No ".*" export is defined on/,
  / is not (?:a function|a constructor|defined)\b/,
  /Class extends value undefined/,
  // The words of Jest and Vitest for a spy on a method that is not there.
  /Property .* does not exist|Cannot spy (?:on )?the .* property|^(?:Error: )?\w+ does not exist$/,
];

/** TypeScript's codes for a name, member, export or module that does not exist. */
const MISSING_DIAGNOSTICS = new Set([
  2304, 2305, 2306, 2307, 2339, 2353, 2459, 2460, 2503, 2551, 2552, 2561, 2613, 2614, 2694, 2724, 2792, 1192,
]);
/** Codes below 2000 are the parser's, except these, which depend on other files or on options. */
const CHECKER_DIAGNOSTICS = new Set([
  1192, 1202, 1203, 1205, 1208, 1259, 1286, 1287, 1295, 1343, 1361, 1378, 1479, 1484,
]);

const PARSER =
  /^(?:Error: )?(?:Transform failed with|Parse failure|Parse failed|Failed to parse source)|\[PARSE_ERROR\]|Caused by:\s+(?:\d+: .*\s+)*(?:\d+: )?Syntax Error/;
const PARSED_AT_RUN_TIME =
  /^\s+at (?:JSON\.parse|(?:new )?(?:RegExp|Function|BigInt|URL)|eval) \(<anonymous>\)|^\s+at parseJSONFromBytes /;
const JSON_WORDS = /\bJSON\b|^Cannot convert .* to a BigInt/;

export function kindOf(error: ThrownError): Failure['kind'] {
  const { name, message, code } = error;
  if (code === 'ERR_ASSERTION' || /Assertion/.test(name) || ASSERTION.test(message)) return 'assertion';
  if (TIMEOUT.test(message)) return 'timeout';
  const diagnostics = [...message.matchAll(/\berror\s+TS(\d+):/g)].map(([, number]) => Number(number));
  if (diagnostics.length > 0) return kindOfDiagnostics(diagnostics);
  // Later lines may quote the source.
  const headline = message.trimStart().split('\n', 1)[0] ?? '';
  if (MISSING_CODES.test(code) || MISSING.some((pattern) => pattern.test(headline))) return 'missing';
  return doesNotParse(error) ? 'syntax' : 'exception';
}

function kindOfDiagnostics(codes: number[]): Failure['kind'] {
  const isParsers = (code: number): boolean => (code < 2000 && !CHECKER_DIAGNOSTICS.has(code)) || code === 17008;
  if (codes.some(isParsers)) return 'syntax';
  return codes.some((code) => MISSING_DIAGNOSTICS.has(code)) ? 'missing' : 'exception';
}

function doesNotParse({ name, message, stack, code, place }: ThrownError): boolean {
  if (PARSER.test(message) || ['BABEL_PARSE_ERROR', 'PARSE_ERROR', 'ERR_INVALID_TYPESCRIPT_SYNTAX'].includes(code))
    return true;
  if (name !== 'SyntaxError' && !message.startsWith('SyntaxError')) return false;
  if (place !== '' || /^(?:file:|\/).+:\d+\n/.test(stack)) return true;
  const top = /^\s+at .*/m.exec(stack)?.[0] ?? '';
  if (PARSED_AT_RUN_TIME.test(top) || JSON_WORDS.test(message)) return false;
  // Code that throws a SyntaxError of its own is the top frame. For a file that does not parse, a loader is.
  return (
    top === '' || /node:(?:internal\/)?(?:modules|vm)|node_modules\/(?:@babel|@?vite|@?jest|@?rollup|acorn)/.test(top)
  );
}
