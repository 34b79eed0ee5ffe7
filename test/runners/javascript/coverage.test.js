import { Session } from 'node:inspector/promises';
import vm from 'node:vm';
import { transformWithEsbuild } from 'vite';
import { expect, it } from 'vitest';
import { coverageOf } from '../../../src/runners/javascript/coverage.ts';
import { ran } from '../vitest/support.js';

const WRAPPER = '(wanted) => {';
const LINES = [
  'const early = () => "😀 first";',
  'function pick(side) {',
  '  if (side === 1) { return "left"; }',
  '  return side === 2 ? "right" : "neither";',
  '}',
  'pick(wanted);',
];
const SNIPPETS = ['"😀 first"', 'side === 1', '{ return "left"; }', '"right"', '"neither"'];

let scripts = 0;

async function evaluate(code, wanted) {
  // V8 would reuse a script of the same name and text, without its counters.
  const filename = `script-${scripts++}`;
  const session = new Session();
  session.connect();
  await session.post('Profiler.enable');
  await session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  vm.runInThisContext(`${WRAPPER}${code}\n}`, { filename })(wanted);
  const { result } = await session.post('Profiler.takePreciseCoverage');
  session.disconnect();
  return { functions: result.findLast(({ url }) => url === filename).functions, code, offset: WRAPPER.length };
}

async function compile(source, wanted, options) {
  const { code, map } = await transformWithEsbuild(source, 'pick.ts', { sourcemap: true, tsconfigRaw: {}, ...options });
  return { ...(await evaluate(code, wanted)), map };
}

const states = (source, evaluations, file = 'src/pick.ts') =>
  SNIPPETS.map((snippet) => ran(coverageOf(file, source, evaluations), source, snippet));

it.each([
  ['LF', LINES.join('\n')],
  ['CRLF and a byte order mark', `\uFEFF${LINES.join('\r\n')}`],
])('finds what ran in a file with %s, whether or not it was compiled', async (_, source) => {
  for (const evaluation of [evaluate, compile, (...args) => compile(...args, { minifyWhitespace: true })]) {
    expect(states(source, [await evaluation(source, 2)])).toEqual([false, true, false, true, false]);
  }
});

it('counts what ran in any evaluation', async () => {
  const source = LINES.join('\n');
  expect(states(source, [await compile(source, 1), await evaluate(source, 3)])).toEqual([
    false,
    true,
    true,
    false,
    true,
  ]);
});

it('knows nothing of code that it cannot trace to the text', async () => {
  const source = LINES.join('\n');
  const evaluation = await compile(source, 2);
  const unknown = SNIPPETS.map(() => undefined);
  expect(states(source, [{ ...evaluation, map: null }])).toEqual(unknown);
  expect(states(`// edited\n${source}`, [evaluation])).toEqual(unknown);
  expect(states(source, [evaluation], 'src/other.ts')).toEqual(unknown);
  expect(states(source, [])).toEqual(unknown);
});
