import { outline } from '../../src/syntax/index.ts';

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
