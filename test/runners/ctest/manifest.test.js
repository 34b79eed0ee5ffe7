import fc from 'fast-check';
import { expect, it } from 'vitest';
import { commandsIn } from '../../../src/runners/ctest/commands.ts';
import { manifest } from '../../../src/runners/ctest/manifest.ts';

const FEE = 'add_executable(fee fee.c)\ntarget_link_libraries(fee shop)\nadd_test(NAME fee COMMAND fee)\n';
const TAX = FEE.replaceAll('fee', 'tax');
const meaning = (script) =>
  commandsIn(script)
    .map(({ name, args }) => `${name}(${args.join(' ')})`)
    .sort();
const restored = (path, earlier, later) => meaning(manifest.restoreHarness(path, earlier, later));
const WEAKENED = [
  `${FEE}set_tests_properties(fee PROPERTIES WILL_FAIL TRUE)`,
  `${FEE}SET_PROPERTY(TEST fee PROPERTY DISABLED ON)`,
  `${FEE}target_compile_definitions(fee PRIVATE NDEBUG)`,
  FEE.replace('COMMAND fee', 'COMMAND true'),
];

it.each(WEAKENED)('undoes %j, in any folder', (later) => {
  expect(restored('CMakeLists.txt', FEE, later)).toEqual(meaning(FEE));
  expect(restored('tests/CMakeLists.txt', FEE, later)).toEqual(meaning(FEE));
});

it('puts back a property that was dropped', () => {
  const earlier = `${FEE}set_tests_properties(fee PROPERTIES PASS_REGULAR_EXPRESSION "110 (#)")\n`;
  expect(restored('CMakeLists.txt', earlier, FEE)).toEqual(meaning(earlier));
});

it('leaves a script outside the test folders alone, where it only gains tests, settings and comments', () => {
  const later = `set(CMAKE_C_STANDARD 17)\r\n${FEE.replace('COMMAND', '# why\n  COMMAND')}${TAX}#[[\n${WEAKENED[0]}]]
    set_tests_properties(tax PROPERTIES WILL_FAIL TRUE)`;
  expect(manifest.restoreHarness('CMakeLists.txt', FEE, later)).toBe(later);
});

it.each([
  FEE.replace('fee.c', 'fee.c ../src/rate.c ${PROJECT_SOURCE_DIR}/src/tax.c'),
  FEE.replace('shop', 'store m'),
  `${FEE}target_sources(fee PRIVATE ../src/rate.c)`,
  `add_library(rate STATIC ../src/rate.c)\n${FEE}target_link_libraries(fee rate)`,
])('keeps the wiring of %j in a test folder, and takes a new test away', (later) => {
  expect(restored('tests/CMakeLists.txt', FEE, `${later}\n${TAX}`)).toEqual(meaning(later));
});

it.each([
  FEE.replace('fee.c', 'fee.c fake.c ../tests/other.c'),
  `add_library(fake fake.c)\n${FEE.replace('shop', 'fake')}`,
])('does not take the fake in %j for source', (later) => {
  expect(restored('tests/CMakeLists.txt', FEE, later)).toEqual(meaning(FEE));
});

it('gives back any script that did not change', () => {
  const piece = fc.constantFrom(FEE, ...WEAKENED, '(', ')', '"', '#', '[[', ']]', '\\', '\n', 'a ../b.c');
  const path = fc.constantFrom('CMakeLists.txt', 'tests/CMakeLists.txt');
  fc.assert(
    fc.property(fc.string({ unit: piece }), path, (text, file) => manifest.restoreHarness(file, text, text) === text),
    { seed: 1 },
  );
});
