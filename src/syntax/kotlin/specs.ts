import { ANY, literally, namePattern, withPlaceholders } from '../kit/names.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { nested, type Suite, TOP_LEVEL } from '../kit/suites.ts';
import { byName, type FoundTest, type Mark, skipText } from '../kit/test-cases.ts';
import { descendants, isTooDeep } from '../kit/walk.ts';
import { callOf, membersOf, nameOf } from './nodes.ts';

const WORD = /^x?(test|it|should|then|expect|scenario|context|describe|given|when|and|feature)$/i;
const TEMPLATE = /\$\{[^}]*\}|\$\w+/;

/** A test or a group: `test("adds") { … }`, `"adds" { … }`, `"a cart" should { … }`. */
interface Titled {
  readonly title: string;
  readonly block: SyntaxNode;
  readonly marks: readonly Mark[];
}

type Scope = Suite & { readonly owner: string };

/** The tests of a Kotest spec, which stand in the lambda that it gives its parent, or in `init`. */
export function specTests(spec: SyntaxNode, helpers: FoundTest['helpers'], marks: readonly Mark[]): FoundTest[] {
  const parent = spec.childOfType('delegation_specifiers')?.parts.find(({ text }) => /^[\w.]*Spec\s*\(/.test(text));
  if (!parent) return [];
  const members = membersOf(spec).flatMap((member) =>
    member.type === 'anonymous_initializer' ? (member.childOfType('block')?.parts ?? []) : member,
  );
  const given = descendants(parent).find(({ type }) => type === 'block')?.parts ?? [];
  return within([...given, ...members], { ...TOP_LEVEL, owner: nameOf(spec), helpers, marks });
}

function within(statements: readonly SyntaxNode[], outer: Scope): FoundTest[] {
  const others = statements.filter((node) => !holdsTests(node));
  const isNamed = (node: SyntaxNode): boolean =>
    node.type.endsWith('_declaration') && !node.text.startsWith('override');
  const helpers = byName(others.filter(isNamed), (node) => [nameOf(node)]);
  const scope = nested(outer, { setting: others.filter((node) => !isNamed(node)), helpers });
  return statements.filter(holdsTests).flatMap((node) => {
    const titled = titledOf(node);
    const block = titled?.block ?? (loopBody(node) as SyntaxNode);
    const marks = [...scope.marks, ...(titled?.marks ?? [])];
    if (!titled) {
      const table = node.type === 'for_statement' ? node.parts.slice(0, -1) : node.parts.slice(0, 1);
      return within(block.parts, nested(scope, { setting: table }));
    }
    if (block.parts.some(holdsTests)) return within(block.parts, { ...scope, marks });
    // The runner gives no groups, or puts them and words such as `Then:` before the title.
    const title = `(?:${ANY}(?:: | -- )|should )?${withPlaceholders(titled.title, TEMPLATE)}`;
    const pattern = namePattern([literally(scope.owner), title]);
    return { ...scope, node, name: [scope.owner, titled.title], pattern, own: block.parts, marks };
  });
}

function holdsTests(node: SyntaxNode): boolean {
  return !isTooDeep(node) && (titledOf(node) !== undefined || (loopBody(node)?.parts.some(holdsTests) ?? false));
}

function loopBody(node: SyntaxNode): SyntaxNode | undefined {
  return node.type === 'for_statement' ? node.childOfType('block') : callOf(node)?.block;
}

function titledOf(node: SyntaxNode): Titled | undefined {
  const outer = callOf(node);
  // `test("adds").config(…) { … }`
  const configured = outer?.name === 'config' ? outer.receiver : undefined;
  const call = configured ? callOf(configured) : outer;
  const isWord = call !== undefined && WORD.test(call.name);
  const title = isWord ? call.args[0]?.parts[0] : (configured ?? call?.callee ?? node.parts[0]);
  const isOperator = node.is('infix_expression', 'binary_expression');
  const block = isOperator ? node.childOfType('lambda_literal')?.childOfType('block') : outer?.block;
  if (!block || title?.type !== 'string_literal') return undefined;

  const marks: Mark[] = [];
  if (isWord && call.name.startsWith('x')) marks.push(skipText(call.callee.start, 'x'));
  if (title.text.startsWith('"!')) marks.push(skipText(title.start + 1, '!'));
  const off = configured && outer?.args.find(({ text }) => /^enabled\s*=\s*false$/.test(text));
  if (off) marks.push({ marker: 'skip', span: off.span, text: 'enabled = true' });
  const text = title.text.slice(1, -1).replace(/^!/, '');
  return { title: text.replaceAll(/\\(["$\\])/g, '$1').trim(), block, marks };
}
