import { describe } from 'vitest';
import { append, conformance } from '../../support/conformance.js';
import { needs } from '../../support/toolchains.js';

// The fixture is plain C, which builds many times faster than GoogleTest.
describe.runIf(needs('cmake'))('CTest', () =>
  conformance({
    name: 'ctest',
    source: 'src/shop.c',
    tests: 'tests/shop_test.c',
    red: {
      'CMakeLists.txt': append(
        'add_executable(twice_test tests/twice_test.c)\nadd_test(NAME twice COMMAND twice_test)\n',
      ),
      'tests/twice_test.c': '#include <assert.h>\n#include "twice.h"\n\nint main(void) { assert(twice(21) == 42); }\n',
    },
    green: { 'src/twice.h': 'static int twice(int amount) { return amount * 2; }\n' },
    skip: { 'CMakeLists.txt': append('set_tests_properties(shop PROPERTIES DISABLED TRUE)\n') },
    hides: false,
  }),
);
