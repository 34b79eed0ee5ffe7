import { expect, it } from 'vitest';
import { DeclaredTypes } from '../../src/compare/declared.ts';
import { Expectations } from '../../src/compare/expectations.ts';
import { Follower } from '../../src/compare/follow.ts';
import { spelling } from '../../src/compare/javascript/spelling.ts';
import { readStructure as readJavaScript } from '../../src/compare/javascript/structure.ts';
import { readStructure as readPython } from '../../src/compare/python/structure.ts';
import { parse } from '../../src/compare/source.ts';
import { sourceOf } from '../../src/compare/wording.ts';

/** For each option of the file's first function: the values that it is given where tests leave it out. */
async function optionsOf(file, text) {
  const read = file.endsWith('.py') ? readPython : readJavaScript;
  const { signatures, namedTypes = [] } = read(await parse(file, text));
  const functions = signatures.map((one) => ({ ...one, file, owner: one.name }));
  const follower = new Follower(functions);
  const expectations = new Expectations({ before: follower, after: follower }, new DeclaredTypes(namedTypes));
  return expectations
    .of({ before: functions[0], after: functions[0] }, true)
    .filter(({ keys }) => keys.length > 0)
    .flatMap(({ keys, fillers }) => fillers.map((value) => `${keys.join('.')}: ${sourceOf(value, spelling)}`));
}

it.each([
  ['a.js', 'function f(o) { return o.strict ? 1 : 2; }', ['strict: true']],
  ['a.js', 'function f(o) { return o.filter && o.filter(1); }', []],
  ['a.js', 'function f(o) { return o.owner && o.owner.rank; }', []],
  ['a.ts', 'interface O { done?(): void }\nfunction f(o: O) { return o.done ? 1 : 2; }', []],
  ['a.ts', 'interface O { most?: number }\nfunction f(o: O) { return o.most ? 1 : 2; }', ['most: 12']],
  ['a.py', 'def f(o):\n    return o.get("most", 3)\n', ['most: 3']],
  ['a.py', 'def f(o):\n    return o.get("hook") and o["hook"]()\n', []],
])('in %s, takes the options of `%s` to be %j', async (file, text, options) => {
  expect(await optionsOf(file, text)).toEqual(options);
});
