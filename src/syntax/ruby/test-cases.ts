import { ANY, type Title, withPlaceholders } from '../kit/names.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { namedAfter, nested, type Suite, TOP_LEVEL } from '../kit/suites.ts';
import { byName, type FoundTest, type Mark, skipMark } from '../kit/test-cases.ts';
import { argumentsOf, calleeOf, statementsOf, textOf } from './tokens.ts';

const GROUP = /^[xf]?(describe|context|feature)$|^shared_(examples(_for)?|context)$/;
const EXAMPLE = /^[xf]?(it|specify|example|scenario)$|^(skip|pending|focus)$/;
const WIRING = /^(require(_relative)?|it_behaves_like|it_should_behave_like|include_examples)$/;

interface Scope extends Suite {
  /** In a loop or in shared examples, one example gives several tests. */
  readonly repeats: boolean;
}

export function testsIn(root: SyntaxNode): FoundTest[] {
  return within(root.parts, { ...TOP_LEVEL, repeats: false });
}

function within(statements: readonly SyntaxNode[], outer: Scope): FoundTest[] {
  const others = statements.filter((node) => !holdsTests(node) && !WIRING.test(calleeOf(node) ?? ''));
  const setting = others.filter((node) => namesOf(node).length === 0);
  const scope = nested(outer, { setting, helpers: byName(others, namesOf) });
  return statements.filter(holdsTests).flatMap((node) => {
    const [callee = '', block] = [calleeOf(node), node.child('block')];
    const inner = statementsOf(block ?? node);
    if (EXAMPLE.test(callee) && scope.titles.length > 0) return example(node, inner, scope);
    if (callee.startsWith('shared_'))
      return within(inner, { ...scope, titles: [{ text: '', pattern: ANY }], repeats: true });
    if (GROUP.test(callee)) return within(inner, nested(scope, { titles: [titleOf(node)], marks: marksOf(node) }));
    const table = [node.child('receiver'), block?.child('parameters')].filter((part) => part !== undefined);
    return within(inner, { ...nested(scope, { setting: table }), repeats: scope.repeats || block !== undefined });
  });
}

function example(node: SyntaxNode, statements: readonly SyntaxNode[], scope: Scope): FoundTest {
  const skips = statements.filter((statement) => ['skip', 'pending'].includes(calleeOf(statement) ?? ''));
  return {
    ...nested(scope, { marks: [...marksOf(node), ...skips.map(skipMark)] }),
    ...namedAfter([...scope.titles, titleOf(node)], scope.repeats),
    node,
    own: statements.filter((statement) => !skips.includes(statement)),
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
function titleOf(call: SyntaxNode): Title {
  const parts = argumentsOf(call).filter(({ type }, at) => type !== 'pair' && (at === 0 || type === 'string'));
  const joint = /^(#|\.|::)/.test(textOf(parts[1])) && parts[0]?.type !== 'string' ? '' : ' ';
  const patternOf = (part: SyntaxNode): string =>
    part.is('identifier', 'call') ? ANY : withPlaceholders(textOf(part), /#\{[^]*\}/);
  return { text: parts.map(textOf).join(joint), pattern: parts.map(patternOf).join(joint) };
}

function marksOf(call: SyntaxNode): Mark[] {
  const { text: name, span } = call.child('method') ?? call;
  const args = argumentsOf(call);
  const tags = args.flatMap((tag, at) => tagMark(tag, args[at - 1]));
  if (name.startsWith('x')) return [{ marker: 'skip', span, text: name.slice(1) }, ...tags];
  if (name === 'skip' || name === 'pending') return [{ marker: 'skip', span, text: 'it' }, ...tags];
  return /^f(?!eature)/.test(name) ? [{ marker: 'focus', span, text: name }, ...tags] : tags;
}

/** `:skip`, `skip: true` or `skip: 'reason'` after the title. The edit also takes the comma before it. */
function tagMark(tag: SyntaxNode, previous: SyntaxNode | undefined): Mark | [] {
  const key = textOf(tag.child('key') ?? tag);
  const isMarker = !tag.is('string') && ['skip', 'pending', 'focus'].includes(key);
  const isOn = tag.child('value')?.is('true', 'string') ?? true;
  if (!previous || !isMarker || !isOn) return [];
  return { marker: key === 'focus' ? 'focus' : 'skip', span: [previous.end, tag.end], text: '' };
}
