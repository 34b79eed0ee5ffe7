import fs from 'node:fs';
import { describe } from 'vitest';
import { append, conformance, replace } from '../../support/conformance.js';
import { needs } from '../../support/toolchains.js';

const [source, tests] = ['src/shop.cpp', 'tests/shop_test.cpp'];

describe.runIf(needs('cmake') && needs('GoogleTest', fs.existsSync('/usr/include/gtest')))('CTest', () =>
  conformance({
    name: 'ctest',
    source,
    tests,
    red: { [tests]: append('\nTEST(Shop, Doubles) { EXPECT_EQ(twice(21), 42); }\n') },
    green: {
      'src/shop.h': append('int twice(int amount);\n'),
      [source]: append('\nint twice(int amount) { return amount * 2; }\n'),
    },
    skip: { [tests]: replace('AddsTheFee', 'DISABLED_AddsTheFee') },
  }),
);
