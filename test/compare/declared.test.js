import { expect, it } from 'vitest';
import { DeclaredTypes } from '../../src/compare/declared.ts';
import { spelling } from '../../src/compare/javascript/spelling.ts';
import { sourceOf } from '../../src/compare/wording.ts';

const types = new DeclaredTypes([
  { name: 'Id', meaning: 'string|number', fields: new Map() },
  { name: 'Loop', meaning: 'Loop|null', fields: new Map() },
  { name: 'Options', fields: new Map([['id', 'Id']]) },
]);

it.each([
  ['Id|null', ['"Ann Lee"', '12', 'null']],
  ['typing.Optional[Union[int,list[int]]]', ['12', '[12, 3]', 'None']],
  ["'asc'|'desc'", ['"asc"', '"desc"']],
  ['Record<string,string|null>', []],
  ['()=>string|null', []],
  ['Customer|undefined', ['undefined']],
])('reads the alternatives of %s', (type, samples) => {
  expect(types.samplesOf(type).map((sample) => sourceOf(sample, spelling))).toEqual(samples);
});

it('finds the type of a field, and stops at an alias that names itself', () => {
  expect(types.typeOfField('Options|undefined', 'id')).toBe('Id');
  expect(types.samplesOf('Loop')).toContainEqual({ kind: 'fixed', text: 'null' });
});
