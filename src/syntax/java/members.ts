import type { SyntaxNode } from '../kit/node.ts';
import { speller } from '../kit/spelling.ts';
import { enclosing, isTooDeep } from '../kit/walk.ts';

const TYPE = /^(class|interface|enum|record|annotation_type)_declaration$/;
/** Annotations that only speak to the compiler, to a checker or to the reader of a report. */
const INERT =
  /^(Override|SuppressWarnings|Deprecated|FunctionalInterface|SafeVarargs|Nullable|NonNull|Nonnull|DisplayName)$/;
const BRACED = /^(consequence|alternative|body)$/;

export const tokensOf = speller((node) => {
  const { type, parent, field = '' } = node;
  if (type === 'string_literal') return [node.text.replaceAll(/\r?\n\s*/g, '\n')];
  if (type.endsWith('integer_literal')) return [node.text.replaceAll('_', '')];
  if (['public', 'protected', 'private', 'final', 'throws'].includes(type) || INERT.test(annotationName(node)))
    return [];
  // Formatters add braces round a lone statement.
  const isBody =
    BRACED.test(field) && parent?.is('if_statement', 'while_statement', 'for_statement', 'enhanced_for_statement');
  const isLone = isBody && type === 'block' && node.parts.length === 1;
  return isLone && node.parts[0]?.type !== 'if_statement' ? node.parts : undefined;
});

/** The types, fields, methods, constructors and initializers at every depth, in the order of the source. */
export function membersOf(list: SyntaxNode | undefined): SyntaxNode[] {
  return (list?.parts ?? []).flatMap((node) => {
    if (node.is('enum_body_declarations')) return membersOf(node);
    if (node.is('package_declaration', 'import_declaration', 'module_declaration')) return [];
    return isType(node) && !isTooDeep(node) ? [node, ...membersOf(node.child('body'))] : node;
  });
}

/** Empty for an initializer block. */
export function memberName(node: SyntaxNode): string {
  if (node.type.endsWith('constructor_declaration')) return 'constructor';
  return (node.child('declarator') ?? node).child('name')?.text ?? '';
}

export function isType(node: SyntaxNode): boolean {
  return TYPE.test(node.type);
}

/** The types around a member, the outermost first, and then the member. */
export function nestOf(member: SyntaxNode | undefined): SyntaxNode[] {
  return member ? [...nestOf(ownerOf(member)), member] : [];
}

export function ownerOf(member: SyntaxNode): SyntaxNode | undefined {
  return enclosing(member, isType);
}

export function hasModifier(node: SyntaxNode, word: string): boolean {
  return node.childOfType('modifiers')?.childOfType(word) !== undefined;
}

export function annotationsOf(node: SyntaxNode, name = /./): SyntaxNode[] {
  return node.childOfType('modifiers')?.parts.filter((part) => name.test(annotationName(part))) ?? [];
}

/** Without its package. Empty for any other node. */
export function annotationName(node: SyntaxNode): string {
  return node.type.endsWith('annotation') ? (node.child('name')?.text.split('.').at(-1) ?? '') : '';
}
