import { ANY, literally, type Title } from '../kit/names.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { namedAfter, nested, type Suite, TOP_LEVEL } from '../kit/suites.ts';
import { byName, type FoundTest, type Mark, skipMark } from '../kit/test-cases.ts';
import { argumentsOf, attributeIn, calleeOf, headOf, keyOf, statementsOf } from './calls.ts';

const TEST = /^(test|property)$/;
const HOOK = /^setup(_all)?$/;
const TAG = /^(|describe|module)tag$/;
/** `:skip`, and the tags that projects exclude to the same end. */
const MARKER = /^:(skip|pending|wip|todo)$/;

interface Scope extends Suite {
  readonly tags: readonly SyntaxNode[];
}

export function testsIn(root: SyntaxNode): FoundTest[] {
  return within(root.parts, { ...TOP_LEVEL, tags: [] });
}

function within(statements: readonly SyntaxNode[], outer: Scope): FoundTest[] {
  const others = statements.filter((node) => !holdsTests(node));
  const setting = others.filter((node) => HOOK.test(calleeOf(node) ?? '') || node.is('binary_operator'));
  const shared = others.filter((node) => ['describetag', 'moduletag'].includes(attributeName(node)));
  const scope = { ...nested(outer, { setting, helpers: byName(others, namesOf) }), tags: [...outer.tags, ...shared] };
  let pending: SyntaxNode[] = [];
  return statements.flatMap((node) => {
    if (attributeName(node) === 'tag') pending.push(node);
    if (!holdsTests(node)) return [];
    const tags = [...scope.tags, ...pending];
    pending = [];
    const [callee = '', args] = [calleeOf(node), argumentsOf(node)];
    if (TEST.test(callee)) return testOf(node, { ...scope, tags });
    if (callee === 'defmodule') {
      const text = [scope.titles[0]?.text, args[0]?.text].filter(Boolean).join('.');
      const titles = [{ text, pattern: literally(text) }];
      return within(statementsOf(node), { ...scope, titles, setting: [], tags: [] });
    }
    if (callee === 'describe') return within(statementsOf(node), nested(scope, { titles: [titleOf(args[0])] }));
    return within(statementsOf(node), { ...nested(scope, { setting: args }), tags });
  });
}

function testOf(node: SyntaxNode, scope: Scope): FoundTest {
  const [title, ...parameters] = argumentsOf(node);
  const pairs = scope.tags.flatMap(pairsOf);
  return {
    node,
    ...namedAfter([...scope.titles, titleOf(title)]),
    own: [...parameters, ...statementsOf(node)],
    // A tag with a value is an input, which a hook or the test reads.
    setting: [...scope.setting, ...pairs.filter((pair) => !['skip', 'timeout'].includes(keyOf(pair)))],
    // `setup :log_in` names a function by an atom.
    mentions: scope.setting.flatMap(argumentsOf).flatMap(({ text }) => text.match(/\w+[?!]?/g) ?? []),
    helpers: scope.helpers,
    marks: scope.tags.flatMap(marksOf),
  };
}

/** A test, or a module, a group, a loop or a condition around some. */
function holdsTests(node: SyntaxNode): boolean {
  const callee = calleeOf(node) ?? '';
  const isWrapper = ['defmodule', 'describe', 'for', 'if', 'unless'].includes(callee);
  return TEST.test(callee) || (isWrapper && statementsOf(node).some(holdsTests));
}

/** The names by which a test can use what a statement defines. */
function namesOf(node: SyntaxNode): string[] {
  const module = calleeOf(node) === 'defmodule' ? argumentsOf(node)[0]?.text.split('.').at(-1) : undefined;
  const name = headOf(node)?.name ?? module ?? attributeName(node);
  return name === '' || TAG.test(attributeName(node)) ? [] : [name];
}

function attributeName(node: SyntaxNode): string {
  return calleeOf(attributeIn(node)) ?? '';
}

function titleOf(node: SyntaxNode | undefined): Title {
  if (node?.type !== 'string') return { text: node?.text ?? '', pattern: ANY };
  const textOf = ({ type, text }: SyntaxNode): string => (type === 'escape_sequence' ? text.slice(1) : text);
  const isKnown = ({ type, text }: SyntaxNode): boolean => type === 'quoted_content' || /^\\["\\#]$/.test(text);
  return {
    text: node.parts.map(textOf).join(''),
    pattern: node.parts.map((part) => (isKnown(part) ? literally(textOf(part)) : ANY)).join(''),
  };
}

function pairsOf(tag: SyntaxNode): SyntaxNode[] {
  const [value] = argumentsOf(attributeIn(tag));
  return (value?.childOfType('keywords') ?? value)?.parts.filter(({ type }) => type === 'pair') ?? [];
}

function marksOf(tag: SyntaxNode): Mark[] {
  if (MARKER.test(argumentsOf(attributeIn(tag))[0]?.text ?? '')) return [skipMark(tag)];
  const skip = pairsOf(tag).find((pair) => keyOf(pair) === 'skip');
  const value = skip?.child('value');
  const isOn = value?.is('string') || value?.text === 'true';
  return value && isOn ? [{ marker: 'skip', span: value.span, text: 'false' }] : [];
}
