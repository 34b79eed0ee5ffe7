import { expect, it } from 'vitest';
import { readSigns } from '../../src/syntax/signs.ts';

async function signs(phrases, code) {
  const found = await readSigns({ phrases }, 'cart.js', code);
  return found.map(({ name, line, span }) => [name, line, code.slice(...span)]);
}

it('matches a phrase in code, whatever its quotes and layout, and never in a comment or a string', async () => {
  const code = "// get('RUN_A')\nsay(\"get('RUN_B')\");\nenv.get( /* which */ 'RUN_C');";
  expect(await signs({ 'runner-state': ['getenv|get ( "RUN_*"'] }, code)).toEqual([
    ["get( /* which */ 'RUN_C'", 3, "get( /* which */ 'RUN_C'"],
  ]);
});

it('skips tokens within one line only', async () => {
  const found = await signs({ rigging: [[/^a\d$/, '...', 'b']] }, 'a1(1, 2).b;\na2;\nb;');
  expect(found).toEqual([['a1(1, 2).b', 1, 'a1(1, 2).b']]);
});

it('runs to the bracket that closes a call, and joins the strings of a path', async () => {
  expect(await signs({ file: ['open ('] }, "open(join(dir, 'tests', 'a.json'), 'rb').read();")).toEqual([
    ['tests/a.json', 1, "open(join(dir, 'tests', 'a.json'), 'rb')"],
  ]);
});
