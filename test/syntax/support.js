import { outline } from '../../src/syntax/index.ts';
import { compareSource } from '../../src/syntax/source-change.ts';
import { applyEdits } from '../../src/syntax/spans.ts';

export async function testsIn(code, file = 'cart.test.tsx') {
  return (await outline(file, code)).tests;
}

/** The checks of a test whose body is `body`, in a file that starts with `head`. */
export async function checksIn(body, head = '') {
  const [test] = await testsIn(`${head}\nit('works', async (t) => {\n${body}\n});`);
  return test.checks;
}

/** All of a file's code, as the judge compares it. */
export async function codeIn(code, file = 'cart.ts') {
  const { declarations, brokenAt } = await outline(file, code);
  return { brokenAt, code: declarations.map(({ kind, tokens }) => `${kind}: ${tokens.join(' ')}`) };
}

/** The marker of each test, and the text once those that can be are taken off. */
export async function unmarkedIn(code, file) {
  const tests = await testsIn(code, file);
  const edits = new Map(tests.flatMap(({ unmark }) => unmark).map((edit) => [String(edit.span), edit]));
  return { markers: tests.map(({ marker }) => marker), text: applyEdits(code, [...edits.values()]) };
}

/** What a change to a source file comes to. */
export async function changeOf(file, before, after) {
  return compareSource([{ path: file, before: await outline(file, before), after: await outline(file, after) }]);
}
