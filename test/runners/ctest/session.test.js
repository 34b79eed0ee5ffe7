import fs from 'node:fs';
import { describe, expect, it } from 'vitest';
import { runner } from '../../../src/runners/ctest/runner.ts';
import { needs } from '../../support/toolchains.js';
import { openSuite } from '../cold/support.js';

const program = (body) => `#include <assert.h>\nint main(void) { ${body}; return 0; }\n`;
const lists = `cmake_minimum_required(VERSION 3.21)
project(shop C)
enable_testing()
foreach(name a b)
  add_executable(\${name} tests/\${name}.c)
  add_test(NAME \${name} COMMAND \${name})
endforeach()
`;

describe.runIf(needs('cmake'))('CTest', () => {
  it('never runs the old program of a test that no longer builds, and still runs the others', async () => {
    const suite = await openSuite(runner, {
      'CMakeLists.txt': lists,
      'tests/a.c': program('assert(1 == 2)'),
      'tests/b.c': program(''),
    });
    expect(await suite.run()).toEqual({ 'tests/a.c': ['main: assertion'], 'tests/b.c': ['main: passed'] });
    expect(await suite.run({ 'tests/a.c': program(''), 'tests/b.c': program('nowhere') })).toEqual({
      'tests/a.c': ['main: passed'],
      'tests/b.c': ['file: missing'],
    });
    await expect(suite.run({ 'CMakeLists.txt': `${lists}nonsense()` })).rejects.toThrow(
      'ctest stopped without a report',
    );
  });
});

describe.runIf(needs('cmake') && needs('GoogleTest', fs.existsSync('/usr/include/gtest')))('GoogleTest', () => {
  it('reports each test once, however it is registered, and a crash as the failure of its test', async () => {
    const suite = await openSuite(runner, {
      'CMakeLists.txt': `cmake_minimum_required(VERSION 3.21)
        project(shop CXX)
        enable_testing()
        find_package(GTest REQUIRED)
        add_executable(a tests/a.cpp)
        target_link_libraries(a GTest::gtest_main)
        gtest_discover_tests(a)
        add_test(NAME some COMMAND a --gtest_filter=-A.Crashes)`,
      'tests/a.cpp': `#include <gtest/gtest.h>
        TEST(A, Passes) {}
        TEST(A, Fails) { EXPECT_EQ(1, 2); }
        TEST(A, DISABLED_Waits) {}
        TEST(A, Crashes) { abort(); }`,
    });
    expect(await suite.run()).toEqual({
      'tests/a.cpp': ['A > Passes: passed', 'A > Fails: assertion', 'A > Waits: skipped', 'A > Crashes: exception'],
    });
  });
});
