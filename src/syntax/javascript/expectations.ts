import type { SyntaxNode } from '../kit/node.ts';
import { meaningOf } from './matchers.ts';
import { type Assertion, propertyKeys } from './restate.ts';
import type { Link } from './shapes.ts';

/** Words that only make a chain read well, or tune the matcher that follows. */
const FILLER =
  /^(?:to|be|been|is|that|which|and|has|have|with|at|of|same|but|does|still|also|deep|nested|own|ordered|any|all|itself|should|)$/;
const AWAITS = /^(?:resolves|rejects|eventually)$/;
/** Chai's matchers that are read, not called. A Jest matcher that is not called checks nothing. */
const PROPERTY_MATCHER =
  /^(?:ok|true|false|null|undefined|NaN|exists?|empty|finite|frozen|sealed|extensible|arguments|fulfilled|rejected|called(?:Once|Twice|Thrice)?)$/;

/** The assertions in what follows `expect(subject)` or `subject.should`. */
export function chainAssertions(subject: SyntaxNode | undefined, links: readonly Link[]): Assertion[] {
  const assertions: Assertion[] = [];
  let negated = false;
  let awaits: string | undefined;
  let keys: readonly string[] = [];
  for (const { name, args } of links) {
    if (name === 'not') negated = !negated;
    else if (AWAITS.test(name)) awaits = name;
    else if (!args && ['length', 'lengthOf'].includes(name)) keys = [...keys, 'length'];
    else if (args ? !FILLER.test(name) || args.length > 0 : PROPERTY_MATCHER.test(name)) {
      assertions.push({ subject, keys, word: name, negated, awaits, args: args ?? [] });
      // In Chai, the rest of the chain is about the property.
      if (meaningOf(name).kind === 'property') keys = [...keys, ...(propertyKeys(args?.[0]) ?? [])];
    }
  }
  return assertions.length > 0 ? assertions : [{ subject, word: 'expect', negated: false, args: [], strength: 'none' }];
}

/** The assertion of `assert.equal(a, b)`, `t.is(a, b)` and their like. */
export function fromAssertCall(method: string, [subject, ...rest]: readonly SyntaxNode[]): Assertion {
  const negation = /^(?:not|doesNot|isNot)(?=[A-Z]|$)/.exec(method)?.[0];
  const stem = method.slice(negation?.length).replace(/^[A-Z]/, (letter) => letter.toLowerCase());
  const word = stem || 'is';
  if (word === 'pass') return { subject: undefined, word, negated: false, args: [], strength: 'none' };
  if (word === 'fail') return { subject: undefined, word, negated: false, args: [] };
  // Whatever follows the arguments that the matcher needs is a message.
  const args = rest.slice(0, arityOf(word));
  return { subject, word, negated: negation !== undefined, args };
}

/** The assertions of supertest's `.expect(200, body)` and `.expect('Content-Type', /json/)`. */
export function fromResponse({ node, args = [] }: Link, request: SyntaxNode | undefined): Assertion[] {
  const [first, second] = args;
  const about = (key: string, value: SyntaxNode): Assertion => ({
    subject: request ?? node,
    keys: [key],
    word: value.type === 'regex' ? 'match' : 'equal',
    negated: false,
    args: [value],
  });
  if (!first || first.child('body')) return [];
  const isValue = second !== undefined && !second.child('body') && second.text !== 'done';
  if (first.type === 'number') return [about('status', first), ...(isValue ? [about('body', second)] : [])];
  return [isValue ? about(propertyKeys(first)?.join('.').toLowerCase() ?? 'header', second) : about('body', first)];
}

function arityOf(word: string): number {
  const meaning = meaningOf(word);
  if (meaning.kind === 'close' || /propertyVal$/i.test(word)) return 2;
  if (['truthy', 'falsy', 'defined'].includes(meaning.kind) || (meaning.kind === 'equal' && meaning.value)) return 0;
  return /^(?:ifError|error|is[A-Z]\w+)$/.test(word) && meaning.kind !== 'bound' && meaning.kind !== 'equal' ? 0 : 1;
}
