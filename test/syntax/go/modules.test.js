import { expect, it } from 'vitest';
import { modules } from '../../../src/syntax/go/modules.ts';
import { differences } from '../differences.js';

const CODE = 'package cart\n\nfunc Total() int { return 1 }\n';

it.each([
  ['// Tax is new.\nfunc Tax() {}', 'Tax'],
  ['func (c Cart) tax() {}', 'tax'],
  ['func (c Cart) String() string { return "" }', 'everything'],
  ['func init() {}', 'everything'],
  ['//export Tax\nfunc Tax() {}', 'everything'],
  ['//go:linkname now time.now\nfunc now() {}', 'everything'],
])('to add %j matters to other packages as %s', async (added, expected) => {
  expect(await differences('cart.go', CODE, `${CODE}\n${added}\n`)).toBe(expected);
});

it('takes the body of what may wrap Printf to matter to its callers, which `go vet` checks', async () => {
  const code = CODE.replace('()', '(format string, args ...any)');
  expect(await differences('cart.go', code, code.replace('1', '2'))).toBe('everything');
});

it('takes a new name to matter where two dot imports could clash over it', () => {
  const mayClash = (text) => modules.mayList('cart.go', new Map([['a_test.go', modules.uses(text)]]));
  expect(['import . "cart"', 'import (\n\t. "cart"\n\t. "math"\n)'].map(mayClash)).toEqual([false, true]);
});
