import fc from 'fast-check';
import { expect, it } from 'vitest';
import { match } from '../../src/ledger/match.ts';

const title = fc.constantFrom('', 'adds', 'adds prices', 'refunds');
const suite = fc.array(fc.record({ file: fc.constantFrom('a.test.js', 'b.test.js'), title }), {
  minLength: 1,
  maxLength: 8,
});
const testResult = ({ file, title, group = [] }, n) => ({
  file,
  name: [...group, title],
  case: { body: ['expect', `subject${n}`, 'toBe', `${n}`], context: [] },
  n,
});

it('knows each test by its body after any move, retitling, regrouping and reordering', () => {
  const edit = fc.record(
    { file: fc.constantFrom('a.test.js', 'c.test.js'), title, group: fc.constant(['cart']), order: fc.nat() },
    { requiredKeys: ['order'] },
  );
  const property = fc.property(suite, fc.array(edit, { minLength: 8, maxLength: 8 }), (tests, edits) => {
    const later = tests
      .map((test, n) => testResult({ ...test, ...edits[n] }, n))
      .sort((a, b) => edits[a.n].order - edits[b.n].order);
    const pairs = match(tests.map(testResult), later);
    expect(later.map((test) => pairs.get(test)?.n)).toEqual(later.map(({ n }) => n));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it('takes a test that shares only a title for a new one, wherever it goes in', () => {
  const property = fc.property(suite, fc.nat(8), (tests, at) => {
    const added = testResult(tests[0], 99);
    const pairs = match(tests.map(testResult), tests.map(testResult).toSpliced(at, 0, added));
    expect([pairs.has(added), pairs.size]).toEqual([false, tests.length]);
  });
  fc.assert(property, { seed: 1 });
});

it('tells edited tests of one title apart by their bodies, when their files move', () => {
  const example = (file, ...body) => ({ file, name: ['example'], case: { body: ['assert', ...body], context: [] } });
  const earlier = [example('camel.rs', 'camel', '"WeAre"'), example('mixed.rs', 'mixed', '"itIs"')];
  const later = [example('lower.rs', 'lower', '"itIs"'), example('upper.rs', 'upper', '"WeAre"')];
  const pairs = match(earlier, later);
  expect(later.map((test) => pairs.get(test).file)).toEqual(['mixed.rs', 'camel.rs']);
});

it('takes the first subtest of a test for its later version', () => {
  const named = (name, ...body) => ({ file: 'a_test.go', name, case: { body, context: [] } });
  const earlier = [named(['TestParse'], 'one')];
  const later = [
    named(['TestOther', 'loose'], 'x'),
    named(['TestParse', 'loose'], 'y'),
    named(['TestParse', 'strict'], 'y'),
  ];
  expect([...match(earlier, later)]).toEqual([[later[1], earlier[0]]]);
});

it("takes a row that goes in among others for the new one, although pytest's numbers shift", () => {
  const rows = (...values) =>
    values.map((value, index) => ({
      file: 'test_list.py',
      name: [`test_joins[items${index}-${value}]`],
      case: { body: ['assert', 'joins'], context: values, pattern: '.*' },
    }));
  const later = rows('one', 'none', 'one and two');
  const pairs = match(rows('one', 'one and two'), later);
  expect(later.filter((row) => !pairs.has(row)).map(({ name }) => name)).toEqual([['test_joins[items1-none]']]);
});
