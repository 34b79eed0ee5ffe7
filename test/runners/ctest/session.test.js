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
    expect(await suite.run()).toEqual({ 'tests/a.c': ['a: assertion'], 'tests/b.c': ['b: passed'] });
    expect(await suite.run({ 'tests/a.c': program(''), 'tests/b.c': program('nowhere') })).toEqual({
      'tests/a.c': ['a: passed'],
      'tests/b.c': ['file: missing'],
    });
    await expect(suite.run({ 'CMakeLists.txt': `${lists}nonsense()` })).rejects.toThrow(
      'ctest stopped without a report',
    );
  });
});
