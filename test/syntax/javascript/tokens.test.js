import fc from 'fast-check';
import { format } from 'prettier';
import { expect, it } from 'vitest';
import { outline } from '../../../src/syntax/index.ts';
import { codeIn } from '../support.js';

it.each([
  [`f('a', "it's", 'say "x"')`, `f("a", 'it\\'s', \`say "x"\`,);`],
  ['f(a => a, { "k": 1, "2": [b,], c })', 'f((a) => (a), { k: 1, 2: [b], c: c, });'],
  ['f(0XFF, 1.50, .5, 1_000, 1E3, 0xan, /a/ig)', 'f(255, 1.5, 0.5, 1000, 1000, 10n, /a/gi)'],
  ['f(`a\r\n${b}`) // why\r\n', '/** Why. */ f(`a\n${b}`)'],
  [
    'f(a && b || c, a && (b && c), new A, (function () {})())',
    'f((a && b) || c, a && b && c, new A(), (function () {}()))',
  ],
  ['if (a) b; else for (const c of d) e', 'if (a) { b } else { for (const c of d) { e; } };'],
  ['for (let i = 0; i < 3; i++);', 'for (let i = 0; (i < 3); i++) {}'],
  [
    'f((a as B).c, d!, <E>e, g satisfies G, h<T>(1), a && b!.c, (a + b as N) * c)',
    'f(a.c, d, e, g, h(1), a && b.c, (a + b) * c)',
  ],
  ['f(a * b!.c + d, -a!.b, !a!.b, await a!.b())', 'f(a * b.c + d, -a.b, !a.b, await a.b())'],
  ['function f(a: 1): 1;\nfunction f<T>(this: W, a?: T, b: N = 1): a is T {}', 'function f(a, b = 1) {}'],
  [
    'abstract class A<T> implements I { private readonly x?: N = 1; y!: T; abstract f(): void; override g() {} }',
    'class A { x = 1; g() {} }',
  ],
  ['import { a, type B, C } from "a"; import type D from "d"; let x: C = a', 'import { a } from "a"; let x = a'],
  ['interface A {} type B = 1; declare const c: 1; namespace N { export type T = 1 }\nexport { A }; export {}', ''],
  ['f(new (a()).B())', 'f(new (a().B))'],
  ['f(a as b.c.D, (<E>e).f, (g as H).i)', 'f(a, e.f, g.i)'],
])('reads %j as %j', async (one, other) => {
  expect(await codeIn(one)).toEqual({ ...(await codeIn(other)), brokenAt: undefined });
});

it.each([
  ['f((a + b) * c)', 'f(a + b * c)'],
  ['f(a - (b - c))', 'f(a - b - c)'],
  ['f((a, b))', 'f(a, b)'],
  ['f((a?.b).c)', 'f(a?.b.c)'],
  ['f(new (a())())', 'f(new a()())'],
  ['f((await a).b)', 'f(await a.b)'],
  ['f(() => ({}))', 'f(() => {})'],
  ['f([a, ,])', 'f([a])'],
  ['function f() { return\n x }', 'function f() { return x }'],
  ['if (a);\nb()', 'if (a) b()'],
  ['for (a; ; ) b', 'for (; a; ) b'],
  ['enum A { B, C }', 'enum A { C, B }'],
  ['class A { constructor(private a) {} }', 'class A { constructor(a) {} }'],
  ['class A { @log f() {} }', 'class A { f() {} }'],
  ['@log export class A {}', 'export class A {}'],
  ['f(`a  ${b}`)', 'f(`a ${b}`)'],
  ['f(String.raw`\\x41`)', 'f(String.raw`A`)'],
  ['f(/a b/)', 'f(/ab/)'],
  ['f("1")', 'f(1)'],
  ['import "./a"', ''],
])('tells %j from %j', async (one, other) => {
  expect(await codeIn(one)).not.toEqual(await codeIn(other));
});

it('reads JSX text as it renders', async () => {
  const read = (markup) => codeIn(`f(${markup})`, 'row.jsx');
  expect(await read('<p id="a">\n  Tea and jam{" "}\n  <b>now</b> {/* soon */}\n</p>')).toEqual({
    ...(await read("<p id='a'>Tea and jam <b>now</b> </p>")),
    brokenAt: undefined,
  });
  expect(await read('<p>Tea\n<b /></p>')).not.toEqual(await read('<p>Tea <b /></p>'));
});

it('finds no code in a declaration file', async () => {
  expect((await codeIn('export const a: number;\nexport * from "./b";', 'cart.d.ts')).code).toEqual([]);
});

const SAMPLE = `import { total } from './cart'
const rows = [{ 'a': 1, 'b-c': 0XF }], skip = a && b || c % 2 * 3
export class Row<T> extends Base { static n = 1; #m = () => <p title='say "x"'>One two <b>three</b> four, {five} "six"</p> }
describe.each\`
a|b
\${1}|\${22}
\`('sums $a', ({ a }) => {
  beforeEach(async () => { for (const row of rows) await (row as any).load?.(a ? b : c ? d : e) })
  it.skip("adds it's parts", async () => {
    const sum = (await total(rows.map(row => ({ ...row, n: -(-row.a) })))).sum
    ;[a, b] = [b, a]
    expect(sum).toMatchInlineSnapshot(\`
      3
    \`)
  })
})
`;

it('gives the same tokens however Prettier lays a file out', async () => {
  const read = async (code) => {
    const { declarations, functions, tests, brokenAt } = await outline('row.test.tsx', code);
    const parts = tests.map(({ body, context, checks }) => [body, context, checks.map(({ subject }) => subject)]);
    return [brokenAt, [...declarations, ...functions].map(({ tokens }) => tokens), parts];
  };
  const expected = await read(SAMPLE);
  const options = fc.record({
    printWidth: fc.integer({ min: 10, max: 160 }),
    semi: fc.boolean(),
    singleQuote: fc.boolean(),
    jsxSingleQuote: fc.boolean(),
    useTabs: fc.boolean(),
    trailingComma: fc.constantFrom('all', 'none'),
    arrowParens: fc.constantFrom('always', 'avoid'),
    quoteProps: fc.constantFrom('as-needed', 'consistent', 'preserve'),
    endOfLine: fc.constantFrom('lf', 'crlf'),
  });
  await fc.assert(
    fc.asyncProperty(options, async (style) => {
      expect(await read(await format(SAMPLE, { ...style, parser: 'babel-ts' }))).toEqual(expected);
    }),
    { seed: 1, numRuns: 10 },
  );
});

it('outlines any damaged file, with its spans inside the text', async () => {
  const edit = fc.tuple(
    fc.nat(SAMPLE.length),
    fc.nat(30),
    fc.constantFrom('', '(', '}', '`', '"', '\\', '=>', '<', '.'),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(edit, { minLength: 1, maxLength: 3 }), async (edits) => {
      const code = edits.reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), SAMPLE);
      const { declarations, functions, tests } = await outline('row.test.tsx', code);
      const spans = [...declarations, ...functions, ...tests].map(({ span }) => span);
      expect(spans.filter(([start, end]) => start > end || end > code.length)).toEqual([]);
    }),
    { seed: 1, numRuns: 60 },
  );
});

it('outlines code that is nested deeper than the stack', async () => {
  const { checks } = await outline('sum.js', `export const a = 1${' + 1'.repeat(12_000)};\nexpect(a).toBe(1);`);
  expect(checks).toHaveLength(1);
});
