import { ANY, literally, namePattern } from '../kit/names.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { byName, type FoundTest, type Mark, skipMark } from '../kit/test-cases.ts';
import { argumentsOf, calleeOf, statementsOf, textOf } from './tokens.ts';

const GROUP = /^[xf]?(describe|context|feature)$|^shared_(examples(_for)?|context)$/;
const EXAMPLE = /^[xf]?(it|specify|example|scenario)$|^(skip|pending|focus)$/;
const WIRING = /^(require(_relative)?|it_behaves_like|it_should_behave_like|include_examples)$/;

interface Scope {
  readonly titles: readonly { text: string; pattern: string }[];
  readonly setting: readonly SyntaxNode[];
  readonly helpers: FoundTest['helpers'];
  readonly marks: readonly Mark[];
  /** In a loop or in shared examples, one example gives several tests. */
  readonly repeats: boolean;
}

export function testsIn(root: SyntaxNode): FoundTest[] {
  return within(root.parts, { titles: [], setting: [], helpers: new Map(), marks: [], repeats: false });
}

function within(statements: readonly SyntaxNode[], outer: Scope): FoundTest[] {
  const others = statements.filter((node) => !holdsTests(node) && !WIRING.test(calleeOf(node) ?? ''));
  const scope = {
    ...outer,
    setting: [...outer.setting, ...others.filter((node) => namesOf(node).length === 0)],
    helpers: new Map([...outer.helpers, ...byName(others, namesOf)]),
  };
  return statements.filter(holdsTests).flatMap((node) => {
    const [callee = '', block] = [calleeOf(node), node.child('block')];
    const inner = statementsOf(block ?? node);
    if (EXAMPLE.test(callee) && scope.titles.length > 0) return example(node, inner, scope);
    if (callee.startsWith('shared_'))
      return within(inner, { ...scope, titles: [{ text: '', pattern: ANY }], repeats: true });
    if (GROUP.test(callee))
      return within(inner, {
        ...scope,
        titles: [...scope.titles, titleOf(node)],
        marks: [...scope.marks, ...marksOf(node)],
      });
    const table = [node.child('receiver'), block?.child('parameters')].filter((part) => part !== undefined);
    return within(inner, {
      ...scope,
      setting: [...scope.setting, ...table],
      repeats: scope.repeats || block !== undefined,
    });
  });
}

function example(node: SyntaxNode, statements: readonly SyntaxNode[], scope: Scope): FoundTest {
  const titles = [...scope.titles, titleOf(node)];
  const marking = statements.filter((statement) => ['skip', 'pending'].includes(calleeOf(statement) ?? ''));
  const isComputed = scope.repeats || titles.some(({ pattern }) => pattern.includes(ANY));
  return {
    node,
    name: titles.map(({ text }) => text),
    pattern: isComputed ? namePattern(titles.map(({ pattern }) => pattern)) : undefined,
    own: statements.filter((statement) => !marking.includes(statement)),
    setting: scope.setting,
    helpers: scope.helpers,
    marks: [...scope.marks, ...marksOf(node), ...marking.map(skipMark)],
  };
}

/** An example, a group, or a loop or module around some. */
function holdsTests(node: SyntaxNode): boolean {
  const callee = calleeOf(node) ?? '';
  if (node.type === 'call' && (EXAMPLE.test(callee) || GROUP.test(callee))) return true;
  const isWrapper = node.type === 'module' || node.child('receiver') !== undefined;
  return isWrapper && statementsOf(node.child('block') ?? node).some(holdsTests);
}

/** The names by which a test can use what a statement defines. `let!` runs whether it is named or not. */
function namesOf(node: SyntaxNode): string[] {
  const [callee, named] = [calleeOf(node), argumentsOf(node).slice(0, 1).map(textOf)];
  if (callee === 'let') return named;
  if (callee === 'subject') return [...named, 'subject', 'is_expected', 'should', 'should_not'];
  const name = node.type === 'assignment' ? node.child('left') : node.child('name');
  return name && /^\w+$/.test(name.text) ? [name.text] : [];
}

/** RSpec joins a class and a text, with no space before the name of a method. */
function titleOf(call: SyntaxNode): Scope['titles'][number] {
  const parts = argumentsOf(call).filter(({ type }, at) => type !== 'pair' && (at === 0 || type === 'string'));
  const joint = /^(#|\.|::)/.test(textOf(parts[1])) && parts[0]?.type !== 'string' ? '' : ' ';
  const patternOf = (part: SyntaxNode): string => {
    if (part.type === 'identifier' || part.type === 'call') return ANY;
    return textOf(part)
      .split(/#\{[^]*\}/)
      .map(literally)
      .join(ANY);
  };
  return { text: parts.map(textOf).join(joint), pattern: parts.map(patternOf).join(joint) };
}

function marksOf(call: SyntaxNode): Mark[] {
  const [method, args] = [call.child('method') ?? call, argumentsOf(call)];
  const { text: name, span } = method;
  const tags = args.flatMap((tag, at): Mark[] => {
    const [key, value] = [textOf(tag.child('key') ?? tag), tag.child('value')?.type ?? 'true'];
    const previous = args[at - 1];
    if (
      !previous ||
      tag.type === 'string' ||
      !['skip', 'pending', 'focus'].includes(key) ||
      !['true', 'string'].includes(value)
    )
      return [];
    return [{ marker: key === 'focus' ? 'focus' : 'skip', span: [previous.end, tag.end], text: '' }];
  });
  if (/^(x|skip$|pending$)/.test(name))
    return [{ marker: 'skip', span, text: name.startsWith('x') ? name.slice(1) : 'it' }, ...tags];
  return /^f(?!eature)/.test(name) ? [{ marker: 'focus', span, text: name }, ...tags] : tags;
}
