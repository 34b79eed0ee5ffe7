import { ANY, literally, namePattern } from '../kit/names.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { byName, type FoundTest, type Mark, skipMark } from '../kit/test-cases.ts';
import { argumentsOf, attributeIn, calleeOf, headOf, keyOf, statementsOf } from './calls.ts';

const TEST = /^(test|property)$/;
const HOOK = /^setup(_all)?$/;
const TAG = /^(|describe|module)tag$/;
/** `:skip`, and the tags that projects exclude to the same end. */
const MARKER = /^:(skip|pending|wip|todo)$/;

interface Title {
  readonly text: string;
  readonly pattern: string;
}

interface Scope {
  readonly titles: readonly Title[];
  /** Hooks, statements, and the tables of loops. */
  readonly setting: readonly SyntaxNode[];
  readonly tags: readonly SyntaxNode[];
  readonly helpers: FoundTest['helpers'];
}

export function testsIn(root: SyntaxNode): FoundTest[] {
  return within(root.parts, { titles: [], setting: [], tags: [], helpers: new Map() });
}

function within(statements: readonly SyntaxNode[], outer: Scope): FoundTest[] {
  const others = statements.filter((node) => !holdsTests(node));
  const scope = {
    titles: outer.titles,
    setting: [
      ...outer.setting,
      ...others.filter((node) => HOOK.test(calleeOf(node) ?? '') || node.type === 'binary_operator'),
    ],
    tags: [...outer.tags, ...others.filter((node) => ['describetag', 'moduletag'].includes(attributeName(node)))],
    helpers: new Map([...outer.helpers, ...byName(others, namesOf)]),
  };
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
      return within(statementsOf(node), {
        ...scope,
        titles: [{ text, pattern: literally(text) }],
        setting: [],
        tags: [],
      });
    }
    if (callee === 'describe')
      return within(statementsOf(node), { ...scope, titles: [...scope.titles, titleOf(args[0])] });
    return within(statementsOf(node), { ...scope, tags, setting: [...scope.setting, ...args] });
  });
}

function testOf(node: SyntaxNode, scope: Scope): FoundTest {
  const [title, ...parameters] = argumentsOf(node);
  const titles = [...scope.titles, titleOf(title)];
  const pairs = scope.tags.flatMap(pairsOf);
  const isComputed = titles.some(({ pattern }) => pattern.includes(ANY));
  return {
    node,
    name: titles.map(({ text }) => text),
    pattern: isComputed ? namePattern(titles.map(({ pattern }) => pattern)) : undefined,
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
  return (
    TEST.test(callee) ||
    (['defmodule', 'describe', 'for', 'if', 'unless'].includes(callee) && statementsOf(node).some(holdsTests))
  );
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
  const value = pairsOf(tag)
    .find((pair) => keyOf(pair) === 'skip')
    ?.child('value');
  return value && (value.type === 'string' || value.text === 'true')
    ? [{ marker: 'skip', span: value.span, text: 'false' }]
    : [];
}
