import { describe } from 'vitest';
import { append, conformance, replace } from '../../support/conformance.js';
import { env, hasGo } from './support.js';

const [source, tests] = ['shop.go', 'shop_test.go'];

describe.runIf(hasGo)('Go', () =>
  conformance({
    name: 'go',
    source,
    tests,
    env,
    red: { [tests]: append('\nfunc TestDoubles(t *testing.T) {\n\tif Twice(21) != 42 {\n\t\tt.Fail()\n\t}\n}\n') },
    green: { [source]: append('\nfunc Twice(amount int) int {\n\treturn amount * 2\n}\n') },
    skip: { [tests]: replace('\tif got', '\tt.Skip("later")\n\tif got') },
  }),
);
