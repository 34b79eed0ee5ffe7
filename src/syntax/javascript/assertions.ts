import type { SyntaxNode } from '../kit/node.ts';
import { enclosing } from '../kit/walk.ts';
import { functionOf, isParameter } from './bindings.ts';
import { chainAssertions, fromAssertCall, fromResponse } from './expectations.ts';
import { originOf } from './imports.ts';
import { type Assertion, conditionAssertions, restate } from './restate.ts';
import type { Script } from './script.ts';
import { isFunction, type Link, linksOf, receiverOf, userOf } from './shapes.ts';

const ASSERT_MODULE = /^(?:node:)?assert(?:\/strict)?$|^(?:uvu\/assert|power-assert)$/;
/** The assertions on the `t` of AVA, tape and tap. */
const CONTEXT_METHOD =
  /^(?:is|not|ok|notOk|true|false|truthy|falsy|assert|pass|fail|like|has|type|error|ifError|snapshot|(?:not|doesNot|strict|deep|loose)*(?:equals?|same|throws?|throwsAsync|rejects?|resolves|regex|match|matchSnapshot))$/i;
export const QUERY =
  /^(?:get|find)(?:All)?By(?:Role|Text|LabelText|PlaceholderText|AltText|Title|DisplayValue|TestId)$/;
/** What may come before `.expect`, as in `chai.expect(…)`. */
const HOLDS_EXPECT = /^(?:chai|vitest|t|ctx|context|this)$/;
/** A relative path or an alias such as `@/cart`, and not a package. */
const OWN_MODULE = /^(?:[.~#]|@(?:\/|$))/;
const SOURCE_PATH = /(?:^|\/)(?:src|lib)\//;
const SUPPORT_PATH =
  /(?:^|[/._-])(?:tests?|specs?|testing|helpers?|support|assert\w*|matchers?|testutils?)(?:$|[/._-])/i;
/** Support that arranges or acts, and does not check. */
const ARRANGES =
  /^(?:set|tear|reset|clean|clear|create|make|build|seed|mock|stub|render|mount|start|stop|close|open|init|install|restore|sleep|wait|delay|flush|tick|advance|log|sign|use|add|write|remove|register|given|before|after)/;

/** What each `expect`, `assert` or guard of a file asserts. One statement may make several assertions. */
export function findAssertions(script: Script): Map<SyntaxNode, Assertion[]> {
  const chains = new Set(script.chains);
  const found = new Map<SyntaxNode, Assertion[]>();
  const assertionsAt = (node: SyntaxNode): Assertion[] => {
    if (chains.has(node)) return fromChain(script, node);
    return node.type === 'if_statement' ? fromGuard(node) : [];
  };
  for (const node of script.nodes) {
    const assertions = assertionsAt(node);
    if (assertions.length > 0) found.set(node, assertions);
  }
  return found;
}

function fromChain(script: Script, chain: SyntaxNode): Assertion[] {
  const links = importedLinks(script, linksOf(chain));
  const assertions = fromExpect(script, links) ?? fromAssert(script, links) ?? fromShould(links) ?? fromRequest(links);
  return assertions?.flatMap(restate) ?? fromQuery(chain, links) ?? fromHelper(script, chain, links);
}

/** A chain whose first name is the one that its module exports, whatever the file calls it. */
function importedLinks(script: Script, links: Link[]): Link[] {
  const [head, ...rest] = links;
  const origin = head && originOf(script.bindings.get(head.node));
  if (!head || !origin) return links;
  const keys = origin.keys.map((name, index) =>
    index === origin.keys.length - 1 ? { ...head, name } : { name, node: head.node },
  );
  if (!ASSERT_MODULE.test(origin.from)) return keys.length > 0 ? [...keys, ...rest] : links;
  return keys.length > 0
    ? [{ name: 'assert', node: head.node }, ...keys, ...rest]
    : [{ ...head, name: 'assert' }, ...rest];
}

function fromExpect(script: Script, links: readonly Link[]): Assertion[] | undefined {
  const start = links.findIndex(({ name }) => ['expect', 'expectTypeOf', 'expectAsync', 'should'].includes(name));
  const [head, expect, next] = [links[0], links[start], links[start + 1]];
  if (!head || !expect) return undefined;
  const isOnRunner = start === 1 && !head.call && expect.name !== 'should' && HOLDS_EXPECT.test(head.name);
  const isOwnFunction = functionOf(script.bindings.get(head.node)) !== undefined;
  if (isOwnFunction || (start > 0 && !isOnRunner)) return undefined;
  if (expect.name === 'expectTypeOf') return [{ subject: expect.args?.[0], word: 'type', negated: false, args: [] }];
  if (expect.args) return chainAssertions(expect.args[0], links.slice(start + 1));
  if (!next?.args) return [];
  if (['soft', 'poll', 'element'].includes(next.name)) return chainAssertions(next.args[0], links.slice(start + 2));
  if (['assertions', 'hasAssertions'].includes(next.name))
    return [{ subject: undefined, word: next.name, negated: false, args: next.args }];
  return ['fail', 'unreachable'].includes(next.name) ? [fromAssertCall('fail', [])] : [];
}

function fromAssert(script: Script, links: readonly Link[]): Assertion[] | undefined {
  const called = links.findIndex((link) => link.call);
  const [head, last] = [links[0], links[called]];
  if (!head || !last?.args) return undefined;
  const binding = script.bindings.get(head.node);
  if (functionOf(binding)) return undefined;
  // A project's own `assert(a, b)` may ask anything of its arguments.
  if (called === 0 && head.name === 'assert' && originOf(binding)?.from.startsWith('.')) {
    return [{ subject: last.args[0], word: 'assert', negated: false, args: last.args.slice(1), strength: 'helper' }];
  }
  const path = links.slice(0, called + 1).map(({ name }) => name);
  if (path.slice(0, 2).includes('assert') && head.name !== 'console') {
    return [fromAssertCall(last.name === 'strict' ? 'ok' : last.name, last.args)];
  }
  const isTestContext = binding && isParameter(binding) && /^(?:t{1,2}|st|t\d)$/.test(head.name);
  if (called !== 1 || !isTestContext) return undefined;
  if (last.name === 'plan') return [{ subject: undefined, word: 'plan', negated: false, args: last.args }];
  return CONTEXT_METHOD.test(last.name) ? [fromAssertCall(last.name, last.args)] : undefined;
}

function fromShould(links: readonly Link[]): Assertion[] | undefined {
  const start = links.findIndex(({ name }, index) => name === 'should' && index > 0);
  const should = links[start];
  if (!should || (!should.args?.length && start === links.length - 1)) return undefined;
  const subject = should.node.child('object');
  return should.args?.length
    ? [{ subject, word: 'should', negated: false, args: should.args }]
    : chainAssertions(subject, links.slice(start + 1));
}

function fromRequest(links: readonly Link[]): Assertion[] | undefined {
  const expects = links.filter(({ name, args }, index) => name === 'expect' && args && index > 0);
  return expects.length > 0
    ? expects.flatMap((link) => fromResponse(link, expects[0]?.node.child('object')))
    : undefined;
}

/** A Testing Library query throws where it finds nothing. Playwright's have the same names, and do not. */
function fromQuery(chain: SyntaxNode, links: readonly Link[]): Assertion[] | undefined {
  const query = links.find(({ name, args }) => args && QUERY.test(name));
  if (!query || links.some(({ name }) => /page$|^locator$/i.test(name))) return undefined;
  if (receiverOf(chain.parent?.type === 'await_expression' ? chain.parent : chain) === 'expect') return [];
  // A query that only fetches an element to act on may be reworded freely.
  const args = query.call === chain && isStatement(chain) ? (query.args ?? []) : [];
  return [{ subject: undefined, word: args.length > 0 ? query.name : 'getBy', negated: false, args }];
}

function fromHelper(script: Script, chain: SyntaxNode, links: readonly Link[]): Assertion[] {
  const [head, last] = [links[0], links.at(-1)];
  if (!head || !last?.args || !isStatement(chain)) return [];
  const binding = script.bindings.get(head.node);
  const from = originOf(binding)?.from;
  const isDeclaredHere = binding !== undefined && from === undefined;
  if (isDeclaredHere && links.length === 1) return [];
  const isFromSupport = from !== undefined && OWN_MODULE.test(from) && SUPPORT_PATH.test(from);
  const isFromOutsideSource = from !== undefined && (isFromSupport || !SOURCE_PATH.test(from));

  const isNamedAsCheck = links.some(({ name, call }) => call && /^(?:expect|assert)[A-Z_]/.test(name));
  // The product may have a `checkStock` of its own.
  const isImportedCheck = isFromOutsideSource && /^(?:check|verify|should)(?:[A-Z_]|$)/.test(last.name);
  const isOtherSupport = isFromSupport && last.args.length > 0 && !ARRANGES.test(last.name);
  const asserts = isNamedAsCheck || isImportedCheck || isOtherSupport;
  const [subject, ...args] = links.flatMap((link) => link.args ?? []);
  return asserts ? [{ subject, word: last.name, negated: false, args, strength: 'helper' }] : [];
}

/** `if (total !== 5) throw …`, other than in a fake that a test hands to its subject. */
function fromGuard(statement: SyntaxNode): Assertion[] {
  const [condition, consequence] = [statement.child('condition'), statement.child('consequence')];
  const last = consequence?.type === 'statement_block' ? consequence.parts.at(-1) : consequence;
  if (!condition || last?.type !== 'throw_statement') return [];
  const holder = enclosing(statement, isFunction);
  if (holder && isFake(holder)) return [];
  return conditionAssertions(condition, false) ?? [{ subject: condition, word: 'ok', negated: true, args: [] }];
}

/** A method, or a function that is given to a mock. */
function isFake(fn: SyntaxNode): boolean {
  const isMethod = fn.type === 'method_definition' || fn.parent?.type === 'pair';
  return isMethod || /^(?:fn|mock\w*|callsFake)$/.test(receiverOf(fn));
}

/** The call is made for its effect: its value is dropped, or only handed back to the runner. */
function isStatement(chain: SyntaxNode): boolean {
  const user = userOf(chain);
  if (user?.type === 'arrow_function')
    return receiverOf(user) !== 'expect' && !/^(?:throws|rejects|doesNot\w+)$/.test(receiverOf(user));
  return user?.type === 'expression_statement' || user?.type === 'return_statement';
}
