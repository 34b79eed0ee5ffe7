import type { Comparison } from '../kit/ranges.ts';

/** What a matcher asks of its subject. */
export type Meaning =
  /** It equals the argument, or `value`. With `of`, that aspect of it does. */
  | { readonly kind: 'equal'; readonly value?: string; readonly of?: string }
  | { readonly kind: 'bound'; readonly comparison: Comparison }
  | { readonly kind: 'truthy' | 'falsy' | 'defined' | 'type' | 'property' | 'close' | 'within' | 'count' | 'part' };

/** The words of Jest, Vitest, Chai, should, node:assert, AVA, tape, jest-dom and Playwright, in lower case. */
const WORDS: readonly (readonly [string, Meaning])[] = [
  [
    'tobe toequal tostrictequal equal equals eq eql eqls exactly is same strictsame strictequal deepequal deepequals deepstrictequal looseequal deeplooseequal isequal become',
    { kind: 'equal' },
  ],
  [
    'tomatchsnapshot tomatchinlinesnapshot tomatchfilesnapshot matchsnapshot snapshot filesnapshot tohavescreenshot tomatchariasnapshot tothrowerrormatchingsnapshot tothrowerrormatchinginlinesnapshot',
    { kind: 'equal' },
  ],
  ['tobenull null isnull', { kind: 'equal', value: 'null' }],
  ['tobeundefined undefined isundefined', { kind: 'equal', value: 'undefined' }],
  ['tobenan nan isnan', { kind: 'equal', value: 'NaN' }],
  ['tobetrue true istrue', { kind: 'equal', value: 'true' }],
  ['tobefalse false isfalse', { kind: 'equal', value: 'false' }],
  ['tohavelength length lengthof', { kind: 'equal', of: 'length' }],
  ['empty isempty tobeempty', { kind: 'equal', of: 'length', value: '0' }],
  ['tohavebeencalledtimes tobecalledtimes callcount', { kind: 'equal', of: 'callCount' }],
  ['tohavebeencalledonce calledonce', { kind: 'equal', of: 'callCount', value: '1' }],
  [
    'tohavebeencalledwith tobecalledwith tohavebeenlastcalledwith lastcalledwith tohavebeennthcalledwith nthcalledwith tohavebeencalledexactlyoncewith calledwith calledwithexactly calledoncewith',
    { kind: 'equal', of: 'calledWith' },
  ],
  ['tohavetext', { kind: 'equal', of: 'textContent' }],
  ['tohavevalue', { kind: 'equal', of: 'value' }],
  ['tohavecount', { kind: 'equal', of: 'count' }],
  ['tohavetitle', { kind: 'equal', of: 'title' }],
  ['tohaveurl', { kind: 'equal', of: 'url' }],
  ['status', { kind: 'equal', of: 'status' }],
  ['tobegreaterthan above gt greaterthan isabove >', { kind: 'bound', comparison: '>' }],
  ['tobegreaterthanorequal least gte greaterthanorequal isatleast >=', { kind: 'bound', comparison: '>=' }],
  ['tobelessthan below lt lessthan isbelow <', { kind: 'bound', comparison: '<' }],
  ['tobelessthanorequal most lte lessthanorequal isatmost <=', { kind: 'bound', comparison: '<=' }],
  ['tobecloseto closeto approximately', { kind: 'close' }],
  ['within tobewithin', { kind: 'within' }],
  ['tobetruthy truthy ok isok assert', { kind: 'truthy' }],
  ['tobefalsy falsy', { kind: 'falsy' }],
  ['tobedefined isdefined exist exists', { kind: 'defined' }],
  [
    'tobeinstanceof tobetypeof instanceof typeof type a an isarray isfunction isobject isstring isnumber isboolean tobearray tobefunction tobeobject tobestring tobenumber tobeboolean',
    { kind: 'type' },
  ],
  ['tohaveproperty property ownproperty haveownproperty propertyval deeppropertyval', { kind: 'property' }],
  ['assertions hasassertions plan', { kind: 'count' }],
];

const MEANINGS = new Map(WORDS.flatMap(([words, meaning]) => words.split(' ').map((word) => [word, meaning])));

/** An unknown matcher is taken to check some part of its subject. */
export function meaningOf(word: string): Meaning {
  return MEANINGS.get(word.toLowerCase()) ?? { kind: 'part' };
}
