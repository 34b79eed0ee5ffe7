import type { SyntaxNode } from '../kit/node.ts';
import { speller } from '../kit/spelling.ts';
import { isTooDeep } from '../kit/walk.ts';

/** A type, or a field, method, constructor or initializer of one. */
export interface Member {
  readonly node: SyntaxNode;
  readonly name: string;
  readonly owner: Member | undefined;
}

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
  const isLone =
    type === 'block' &&
    node.parts.length === 1 &&
    BRACED.test(field) &&
    ['if_statement', 'while_statement', 'for_statement', 'enhanced_for_statement'].includes(parent?.type ?? '');
  return isLone && node.parts[0]?.type !== 'if_statement' ? node.parts : undefined;
});

/** At every depth, in the order of the source. */
export function membersOf(list: SyntaxNode | undefined, owner?: Member): Member[] {
  return (list?.parts ?? []).flatMap((node): Member[] => {
    if (node.type === 'enum_body_declarations') return membersOf(node, owner);
    if (['package_declaration', 'import_declaration'].includes(node.type)) return [];
    const member = { node, name: memberName(node), owner };
    return [member, ...(isType(member) && !isTooDeep(node) ? membersOf(node.child('body'), member) : [])];
  });
}

/** Empty for an initializer block. */
export function memberName(node: SyntaxNode): string {
  if (node.type.endsWith('constructor_declaration')) return 'constructor';
  return (node.child('declarator') ?? node).child('name')?.text ?? '';
}

export function isType({ node }: Member): boolean {
  return TYPE.test(node.type);
}

/** The types around a member, the outermost first, and then the member. */
export function nestOf(member: Member | undefined): Member[] {
  return member ? [...nestOf(member.owner), member] : [];
}

export function hasModifier({ node }: Member, word: string): boolean {
  return node.childOfType('modifiers')?.childOfType(word) !== undefined;
}

export function annotationsOf({ node }: Member, name = /./): SyntaxNode[] {
  return node.childOfType('modifiers')?.parts.filter((part) => name.test(annotationName(part))) ?? [];
}

/** Without its package. Empty for any other node. */
export function annotationName(node: SyntaxNode): string {
  return node.type.endsWith('annotation') ? (node.child('name')?.text.split('.').at(-1) ?? '') : '';
}
