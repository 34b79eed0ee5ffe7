import fc from 'fast-check';
import { expect, it } from 'vitest';
import { withEmptyTests } from '../../src/syntax/empty-tests.ts';
import { outline } from '../../src/syntax/index.ts';
import { createWorkspace } from '../support/workspace.js';

const { tree } = await createWorkspace();

/** Each test calls a function that is named after it. */
const FILES = {
  'a.test.js': `beforeEach(() => prepare());
test('one', () => {
  callOne('é😀');
});
describe('suite', () => {
  it('two', function (done) { callTwo(() => done()); });
  it.each([[() => row()]])('three', async (make) => expect(callThree(make)).toBe(1), 500);
});
`,
  'test_a.py': `def prepare(): pass

def test_one():
    callOne("é😀")
    assert True

class TestSuite:
    def test_two(self): callTwo()

    @pytest.mark.parametrize("make", [lambda: row()])
    async def test_three(self, make):
        # A comment.
        callThree(
            make)
`,
};
const CALLS = ['callOne', 'callTwo', 'callThree'];

it.each(Object.entries(FILES))('empties any tests of %s, and leaves the rest where it is', async (file, source) => {
  const holds = async (chosen, lineEnd) => {
    const text = source.replaceAll('\n', lineEnd);
    const { tests } = await outline(file, text);
    const emptied = await withEmptyTests(
      tree.with([[file, text]]),
      file,
      chosen.map((at) => tests[at]),
    );
    const after = await outline(file, emptied);
    const placesOf = (all) => all.map(({ name, line, span }) => [name, line, span[0]]);
    expect(after.brokenAt).toBeUndefined();
    expect(placesOf(after.tests)).toEqual(placesOf(tests));
    expect(CALLS.map((call) => emptied.includes(call))).toEqual(CALLS.map((_, at) => !chosen.includes(at)));
    expect(emptied).toMatch(/prepare\(\)[^]*row\(\)/);
  };
  await fc.assert(fc.asyncProperty(fc.subarray([0, 1, 2]), fc.constantFrom('\n', '\r\n'), holds), { seed: 1 });
});

it('leaves a compiled language alone', async () => {
  const text = 'package a\n\nfunc TestOne(t *testing.T) { one() }\n';
  const { tests } = await outline('a_test.go', text);
  expect(await withEmptyTests(tree.with([['a_test.go', text]]), 'a_test.go', tests)).toBeUndefined();
});
