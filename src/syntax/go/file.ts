import type { Node } from 'web-tree-sitter';
import { copyTree } from '../kit/copy.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { plainNumber, speller, type Spelling } from '../kit/spelling.ts';
import { separated } from '../kit/tokens.ts';

/** Comments that the toolchain obeys. */
const DIRECTIVE = /^\/\/go:(?:build|embed|linkname|debug)\b/;
/** The older form of `//go:build`, which Go obeys only in a file without the newer. */
const OLD_CONSTRAINT = '// +build ';
const OPERATIONS = /^(?:binary|unary)_expression$/;
const WITH_OPERANDS = /^(?:binary|unary|selector|index|slice|call|type_assertion)_expression$/;

/** The file, less comments, parentheses and wrappers that only the grammar needs. */
export function readFile(parsed: Node, text: string): SyntaxNode {
  const hasConstraint = /^\/\/go:build /m.test(text);
  const isObeyed = (comment: string): boolean =>
    DIRECTIVE.test(comment) || (!hasConstraint && comment.startsWith(OLD_CONSTRAINT));
  return copyTree(parsed, text, (node) => {
    const { type, parts } = node;
    if (type === 'comment') return isObeyed(node.text) ? node : undefined;
    if (/^[;\n\0]$/.test(type)) return node.parent?.type === 'for_clause' ? node : undefined;
    if (['parenthesized_expression', 'literal_element'].includes(type) && parts.length === 1) return parts[0];
    node.adopt(node.children.flatMap((child) => (child.type === 'statement_list' ? child.children : child)));
    // `if x := f(); x {…}` is a block of two statements.
    const initializer = type === 'if_statement' ? node.child('initializer') : undefined;
    if (!initializer) return node;
    return node.twin('block').adopt([initializer, node.adopt(node.children.filter((child) => child !== initializer))]);
  });
}

export const spelling: Spelling = (node) => {
  const { type, children } = node;
  const text = stringValue(node);
  if (text !== undefined) return [`"${text}"`];
  if (type === 'comment' && node.text.startsWith(OLD_CONSTRAINT)) return [asGofmtWrites(node.text)];
  if (type === 'nil') return ['null'];
  if (type === 'interface_type' && node.parts.length === 0) return ['any'];
  if (['int_literal', 'float_literal'].includes(type)) return [plainNumber(node.text)];
  if (type === 'block') return ['{', ...separated(node.parts, ';'), '}'];
  if (!WITH_OPERANDS.test(type)) return undefined;
  // `gofmt -s` writes `s[1:len(s)]` as `s[1:]`.
  const endsAtLength = node.textOf('end') === `len(${node.textOf('operand')})` && !node.child('capacity');
  if (endsAtLength) return children.filter(({ field }) => field !== 'end');
  // Parentheses were dropped, so each operand that is itself an operation gets a pair.
  return children.flatMap((child) => (OPERATIONS.test(child.type) ? ['(', child, ')'] : child));
};

/** `// +build linux,386 darwin` means `//go:build (linux && 386) || darwin`. */
function asGofmtWrites(constraint: string): string {
  const choices = constraint.slice(OLD_CONSTRAINT.length).trim().split(/\s+/);
  const grouped = choices.map((choice) => (choices.length > 1 && choice.includes(',') ? `(${choice})` : choice));
  return `//go:build ${grouped.join(' || ').replaceAll(',', ' && ')}`;
}

export const tokensOf = speller(spelling);

/** What a string literal holds, with escapes as an interpreted literal writes them. */
export function stringValue(node: SyntaxNode | undefined): string | undefined {
  if (node?.type === 'raw_string_literal') {
    return node.text.slice(1, -1).replaceAll('\\', '\\\\').replaceAll(/\r?\n/g, '\\n');
  }
  if (node?.type !== 'interpreted_string_literal') return undefined;
  return node.text.slice(1, -1).replaceAll(/\\(")|(\\.)/g, '$1$2');
}

export interface Call {
  /** The text before the last dot. Empty for a plain function. */
  readonly receiver: string;
  readonly name: string;
  readonly args: readonly SyntaxNode[];
}

/** The call that an expression, or a statement, is. */
export function callIn(node: SyntaxNode | undefined): Call | undefined {
  const call = node?.type === 'expression_statement' ? node.parts[0] : node;
  const callee = call?.type === 'call_expression' ? call.child('function') : undefined;
  if (!callee) return undefined;
  const [receiver, name] = [callee.textOf('operand'), (callee.child('field') ?? callee).text];
  return { receiver, name, args: call?.child('arguments')?.parts ?? [] };
}

export function isFunction({ type }: SyntaxNode): boolean {
  return type === 'function_declaration' || type === 'method_declaration' || type === 'func_literal';
}

/** The name of the type that a method belongs to. */
export function receiverOf(fn: SyntaxNode): string | undefined {
  const [receiver] = fn.partsOf('receiver');
  return receiver?.textOf('type').match(/[\p{L}_][\p{L}\d_]*/u)?.[0];
}

/** `Total`, `Cart.Add`, or nothing for a literal. */
export function functionName(fn: SyntaxNode): string {
  return [receiverOf(fn), fn.child('name')?.text].filter(Boolean).join('.');
}

export function namesIn(node: SyntaxNode): SyntaxNode[] {
  return node.parts.filter(({ field }) => field === 'name');
}

/** The specs of a `const`, `var`, `type` or `import` declaration, whether they are in a group or not. */
export function specsOf(declaration: SyntaxNode): SyntaxNode[] {
  if (!declaration.is('const_declaration', 'var_declaration', 'type_declaration', 'import_declaration')) return [];
  return declaration.parts.flatMap((part) => (part.type.endsWith('_list') ? part.parts : part));
}

/** What a statement or a spec assigns: its targets and their values. */
export function assignmentIn(node: SyntaxNode): { targets: SyntaxNode[]; values: SyntaxNode[] } {
  const [spec = node] = specsOf(node);
  if (spec.is('var_spec', 'const_spec')) return { targets: namesIn(spec), values: spec.partsOf('value') };
  if (!node.is('short_var_declaration', 'assignment_statement')) return { targets: [], values: [] };
  return { targets: node.partsOf('left'), values: node.partsOf('right') };
}
