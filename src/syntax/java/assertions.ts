import { type Assertion, assertion, bound, condition, equality, helperAssertion } from '../kit/assertions.ts';
import { splitAt } from '../kit/expressions.ts';
import type { Comparison } from '../kit/ranges.ts';
import { joinTokens, separated } from '../kit/tokens.ts';
import type { Tokens } from '../types.ts';

/** One call of a chain, as `isEqualTo(3)`. */
export interface Call {
  readonly name: string;
  readonly args: readonly Tokens[];
}

const BOUNDS: Record<string, Comparison | undefined> = {
  greaterthan: '>',
  greaterthanorequalto: '>=',
  atleast: '>=',
  lessthan: '<',
  lessthanorequalto: '<=',
  atmost: '<=',
};
const VALUES: Record<string, Tokens | undefined> = {
  true: ['true'],
  false: ['false'],
  null: ['null'],
  nullvalue: ['null'],
  zero: ['0'],
  one: ['1'],
  empty: ['[', ']'],
};
/** Links of a fluent chain that describe, configure or move to a part, and check nothing. */
const PASSES =
  /^(as|describedAs|with\w*(Fail|Error)Message|overriding\w+|using\w+|ignoring\w+|extracting|get|first|last|element|filteredOn|map|cause|rootCause|size)$/;

/** What a chain of calls asserts, in the words of JUnit, AssertJ, Truth, Hamcrest or Mockito. */
export function chainAssertions([head, ...rest]: readonly Call[], messageFirst: boolean): Assertion[] {
  if (!head) return [];
  const { name, args } = head;
  const [first = []] = args;
  if (name === 'assertThat' && args.length > 1) return hamcrest(args.at(-2) ?? [], args.at(-1) ?? []);
  if (name === 'assertThat') return fluent(first, rest);
  if (/^assertThat\w*(Thrown|Exception|Code)/.test(name)) {
    const code = name === 'assertThatThrownBy' || name === 'assertThatCode' ? first : (rest[0]?.args[0] ?? []);
    if (rest.some((call) => call.name === 'doesNotThrowAnyException')) return [];
    const details = rest.filter((call) => call.name !== 'isThrownBy');
    return [assertion(code, 'throws', 'partial', code === first ? [] : first), ...fluent(code, details)];
  }
  const [called] = rest;
  if (name === 'verify' && called) {
    const expected = joinTokens([...args.slice(1), ...called.args]);
    const takesAny = expected.some((token) => token.startsWith('any'));
    return [assertion([...first, '.', called.name], 'called', takesAny ? 'partial' : 'exact', expected)];
  }
  return junit(name, args, messageFirst) ?? helperAssertion(name, args);
}

function junit(name: string, given: readonly Tokens[], messageFirst: boolean): Assertion[] | undefined {
  const arity = ['assertTrue', 'assertFalse', 'assertNull', 'assertNotNull'].includes(name) ? 1 : 2;
  const hasMessage =
    messageFirst && given.length > arity && (arity === 1 || given[0]?.some((token) => token.startsWith('"')));
  const [first = [], second = [], third = []] = hasMessage ? given.slice(1) : given;
  if (name === 'assertTrue' || name === 'assertFalse') return condition(first, name === 'assertTrue');
  if (name === 'assertNull' || name === 'assertNotNull') return [equality(first, ['null'], name === 'assertNull')];
  if (['assertNotEquals', 'assertNotSame'].includes(name)) return [equality(second, first, false)];
  if (['assertEquals', 'assertArrayEquals', 'assertIterableEquals', 'assertSame'].includes(name)) {
    const [centre, margin] = [first, third].map((tokens) => Number.parseFloat(tokens.join('')));
    if (!margin || centre === undefined || Number.isNaN(centre)) return [equality(second, first, true)];
    const close = assertion(second, 'closeTo', 'partial', [...first, ',', ...third]);
    return [{ ...close, range: [centre - margin, centre + margin] }];
  }
  if (['assertThrows', 'assertThrowsExactly'].includes(name))
    return [assertion(second, 'throws', 'partial', /^(Exception|Throwable)\b/.test(first[0] ?? '') ? [] : first)];
  if (name === 'assertInstanceOf') return [assertion(second, 'instanceOf', 'existence', first)];
  // These only run a lambda, whose own assertions are read separately.
  return /^assert(All|DoesNotThrow|Timeout\w*)$/.test(name) ? [] : undefined;
}

function fluent(start: Tokens, calls: readonly Call[]): Assertion[] {
  let subject = start;
  return calls.flatMap(({ name, args }) => {
    const expected = separated(args).flat();
    if (!PASSES.test(name)) return fluentAssertion(subject, name, expected);
    if (!/^(as|describedAs|\w+Message)$/.test(name)) subject = [...subject, '.', name, '(', ...expected, ')'];
    return [];
  });
}

function hamcrest(subject: Tokens, tokens: Tokens): Assertion[] {
  const open = tokens.indexOf('(');
  const [name = '', inner] = [tokens[open - 1], tokens.slice(open + 1, -1)];
  if (name === 'allOf') return splitAt(inner, ',').flatMap((part) => hamcrest(subject, part));
  if (name === 'not' && inner[0] === 'nullValue') return [equality(subject, ['null'], false)];
  const wrapsMatcher = name === 'is' && /^[a-z]/.test(inner[0] ?? '') && inner[1] === '(';
  return wrapsMatcher ? hamcrest(subject, inner) : [fluentAssertion(subject, name, inner)];
}

/** What one link of a fluent chain, or one matcher, asserts. */
export function fluentAssertion(subject: Tokens, name: string, expected: Tokens): Assertion {
  const word = name.replace(/^is/, '').toLowerCase();
  const [comparison, value] = [BOUNDS[word], VALUES[word]];
  if (comparison) return bound(subject, comparison, expected);
  if (value) return equality(subject, value, true);
  if (/^(|equalto|sameas|sameinstance|containsexactly\w*|hasvalue|hasmessage|equalbycomparingto)$/.test(word)) {
    return equality(word === 'hasmessage' ? [...subject, '.', 'message'] : subject, expected, true);
  }
  if (word === 'hassize') return equality([...subject, '.', 'size', '(', ')'], expected, true);
  if (['notnull', 'notnullvalue', 'present', 'notempty'].includes(word))
    return assertion(subject, 'exists', 'existence');
  if (word === 'instanceof') return assertion(subject, 'instanceOf', 'existence', expected);
  return assertion(subject, /^(not|doesnot)/.test(word) ? `not.${name}` : name, 'partial', expected);
}
