import { chainAssertions, fluentAssertion } from '../java/assertions.ts';
import { type Assertion, assertion, condition, type Read } from '../kit/assertions.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { isWord } from '../kit/tokens.ts';
import type { Tokens } from '../types.ts';
import { annotationName, type Call, callOf, nameOf } from './nodes.ts';

const THROWS = /^(assertFails(With)?|assertThrows(Exactly)?|shouldThrow(Exactly|Any|Unit)?)$/;
const JUNIT_4 = /^import (org\.junit\.(Assert\b|\*)|junit\.framework)/m;

/** The words of kotlin.test, Kotest and MockK, and those of Java's libraries. */
export function assertionsOf(node: SyntaxNode, read: Read): Assertion[] {
  if (node.type === 'infix_expression') {
    const [subject, word, expected] = node.parts;
    return should(read(subject), word?.text ?? '', read(expected));
  }
  const expected = annotationName(node) === 'Test' && /\(\s*expected\w*\s*=\s*([\w.]+)/.exec(node.text)?.[1];
  if (expected) return [assertion([], 'throws', 'partial', [expected])];
  const call = callOf(node);
  if (!call || !/^(assert|check|verify|coVerify|expect|ensure|should)/.test(call.name)) return [];
  const { name, receiver, types, block } = call;
  const args = argumentsOf(call, read);
  const [first = [], second = []] = args;
  if (THROWS.test(name)) return [assertion(block ? read(block) : second, 'throws', 'partial', thrownType(call, read))];
  if (name.startsWith('should')) return receiver ? should(read(receiver), name, types ? read(types) : first) : [];
  // A method of the object under test may have such a name too.
  if (receiver && !isStaticCheck(receiver.text, name)) return [];
  if (/^(coV|v)erify/.test(name) && block)
    return block.parts.map((one) =>
      assertion(read(one), name, one.text.includes('any') ? 'partial' : 'exact', args.flat()),
    );
  if (name === 'assert' || name === 'check') return condition(first, true);
  if (['assertTrue', 'assertFalse'].includes(name) && block && !first.some(isWord))
    return condition(read(block.parts.at(-1)), name === 'assertTrue');
  if (name === 'assertIs') return [assertion(first, 'instanceOf', 'existence', read(types))];
  if (name === 'assertContains') return [assertion(first, 'contains', 'partial', second)];
  if (name === 'assertSoftly') return [];

  const headArgs = block && args.length === 0 ? [read(block)] : args;
  const chain = [{ name: name.replace('ContentEquals', 'Equals'), args: headArgs }];
  for (let link = linkAfter(node); link; link = linkAfter(link)) {
    const next = callOf(link) as Call;
    chain.push({ name: next.name, args: [...argumentsOf(next, read), ...(next.block ? [read(next.block)] : [])] });
  }
  return chainAssertions(chain, JUNIT_4.test(node.source.text));
}

/** As in `Assertions.assertEquals` or `Mockito.verify`. */
function isStaticCheck(receiver: string, name: string): boolean {
  const isClass = /^(\w+\.)*[A-Z]\w*$/.test(receiver);
  return receiver === 'Mockito' || (isClass && name.startsWith('assert'));
}

/** From `assertThrows<Refused>` or `assertThrows(Refused::class.java)`. Empty where any exception will do. */
function thrownType(call: Call, read: Read): Tokens {
  const [first = []] = argumentsOf(call, read);
  const argument = first.includes('class') ? first.slice(0, first.indexOf('::')) : [];
  const thrown = call.types ? read(call.types) : argument;
  return ['Exception', 'Throwable'].includes(thrown.join('')) ? [] : thrown;
}

/** Kotest's `total shouldBe 3` and `items.shouldBeEmpty()`, in AssertJ's words. */
function should(subject: Tokens, word: string, expected: Tokens): Assertion[] {
  const [, not, rest] = /^should(Not)?(?:Be)?((?:[A-Z]\w*)?)$/.exec(word) ?? [];
  if (rest === undefined) return [];
  const asked = rest
    .replace(/^Have/, 'has')
    .replace(/^Contain(?=Exactly|$)/, 'contains')
    .replace(/Equal$/, 'EqualTo');
  if (not && asked === '' && expected.join('') === 'null') return [fluentAssertion(subject, 'notNull', [])];
  if (!not && asked === '' && !word.includes('Be')) return [assertion(subject, 'should', 'partial', expected)];
  return [fluentAssertion(subject, not ? `not${asked || 'EqualTo'}` : asked, expected)];
}

/** By position, less a message. `expected` comes before `actual`, however they are named. */
function argumentsOf({ args }: Call, read: Read): Tokens[] {
  const labelOf = (argument: SyntaxNode): string => (argument.childOfType('=') ? nameOf(argument) : '');
  return args
    .filter((argument) => labelOf(argument) !== 'message')
    .toSorted((a, b) => Number(labelOf(b) === 'expected') - Number(labelOf(a) === 'expected'))
    .map((argument) => read(argument.parts.at(-1)));
}

/** The call that is made on the result of this one. */
function linkAfter(node: SyntaxNode): SyntaxNode | undefined {
  const outer = node.parent?.type === 'navigation_expression' ? node.parent.parent : undefined;
  return [outer, outer?.parent].find((one) => callOf(one)?.receiver === node);
}
