import { posix } from 'node:path';
import type { Node } from 'web-tree-sitter';
import { looksLikeTest } from '../../model/paths.ts';
import { copyTree } from '../kit/copy.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { speller } from '../kit/spelling.ts';
import { separated } from '../kit/tokens.ts';
import { isTooDeep } from '../kit/walk.ts';
import type { Span } from '../types.ts';
import { spellFormat } from './formats.ts';

/** A thing at the top level of a file, a module, an `impl` or a trait, with the attributes before it. */
export interface RustItem {
  readonly node: SyntaxNode;
  readonly attributes: readonly SyntaxNode[];
  readonly span: Span;
  /** For an `impl`, its type's. */
  readonly name: string;
  readonly parent: RustItem | undefined;
  /** It is marked as for tests only, or is inside something that is. */
  readonly forTests: boolean;
}

export interface RustFile {
  readonly root: SyntaxNode;
  /** At every depth, in the order of the source. */
  readonly items: readonly RustItem[];
  readonly comments: readonly SyntaxNode[];
  /** All of it is for tests. */
  readonly isTestFile: boolean;
}

/** Attributes that only speak to the compiler's lints, its optimiser, the formatter or the documentation. */
const INERT =
  /^#!?\[\s*(cfg_attr\s*\(.*,\s*)?(allow|warn|deny|forbid|expect|doc|inline|cold|must_use|deprecated|track_caller|non_exhaustive|rustfmt|clippy)\b/s;
const TEST = /^#\[\s*(\w+\s*::\s*)*(test|rstest|test_case|test_matrix|quickcheck|proptest|wasm_bindgen_test)\b/;
const TEST_BUILD = /^#!?\[\s*cfg\s*\(\s*(all\s*\((?:[^()]|\([^()]*\))*?)?(?<![\w"])(doc)?test\s*[,)]/;
const CONTAINERS = new Set(['mod_item', 'impl_item', 'trait_item']);

export const tokensOf = speller((node) => {
  const { type } = node;
  if (type === 'string_literal') return [node.text.replace(/^[bc]/, '').replaceAll('\r\n', '\n')];
  if (type === 'raw_string_literal') return [JSON.stringify(node.childOfType('string_content')?.text ?? '')];
  if (type === 'integer_literal' || type === 'float_literal') return [node.text.replaceAll('_', '')];
  if (type === 'visibility_modifier' || type === 'empty_statement') return [];
  if (type === 'lifetime') return [];
  if (type === 'type_arguments' || type === 'type_parameters') return withoutLifetimes(node);
  if (type === 'token_tree') return spellFormat(node);
  if (type.endsWith('attribute_item') && INERT.test(node.text)) return [];
  // rustfmt puts braces round a long arm or closure, and takes them off a short one.
  if (type === 'match_arm') return [...node.children.filter((child) => child.type !== ','), ','];
  const isBare = type === 'block' && ['match_arm', 'closure_expression'].includes(node.parent?.type ?? '');
  return isBare && node.parts.length === 1 && !node.parts[0]?.text.endsWith(';') ? node.parts : undefined;
});

/** A list such as `<'a, T>`. The compiler checks lifetimes, and then erases them. */
function withoutLifetimes({ parts }: SyntaxNode): (SyntaxNode | string)[] {
  const kept = parts.filter(({ text }) => !/^'\w+(?!['\w])/.test(text));
  return kept.length > 0 ? ['<', ...separated(kept), '>'] : [];
}

export function readFile(syntax: Node, text: string, path: string): RustFile {
  const comments: SyntaxNode[] = [];
  const root = copyTree(syntax, text, (node) => (node.type.endsWith('_comment') ? void comments.push(node) : node));
  const items = itemsIn(root, undefined);
  const top = items.filter(({ parent }) => !parent);
  // The file of a `#[cfg(test)] mod checks;` does not say so itself.
  const onlyServesTests =
    top.some(isTest) &&
    !items.some((item) => !item.forTests && isPublic(item)) &&
    !['lib.rs', 'main.rs'].includes(posix.basename(path)) &&
    !path.includes('bin/');
  const isTestFile = looksLikeTest(path) || onlyServesTests || isForTests(root);
  return { root, comments, isTestFile, items };
}

export function isTest({ node, attributes }: Pick<RustItem, 'node' | 'attributes'>): boolean {
  return node.type === 'function_item' && attributes.some(({ text }) => TEST.test(text));
}

export function isPublic({ node, parent }: RustItem): boolean {
  if (parent?.node.type === 'trait_item') return isPublic(parent);
  return Boolean(node.childOfType('visibility_modifier') ?? parent?.node.child('trait'));
}

export function isContainer({ node }: Pick<RustItem, 'node'>): boolean {
  return CONTAINERS.has(node.type) && node.child('body') !== undefined;
}

/** The names of the items around it, then its own. */
export function pathOf(item: RustItem | undefined): string[] {
  return item ? [...pathOf(item.parent), item.name] : [];
}

export function attributeNamed({ attributes }: Pick<RustItem, 'attributes'>, name: string): SyntaxNode | undefined {
  return attributes.find((attribute) => attribute.childOfType('attribute')?.parts[0]?.text === name);
}

/** The last name of the path that a macro or a function is called by. */
export function calleeOf(node: SyntaxNode | undefined): string {
  const path = node?.child('macro') ?? node?.child('function');
  return path?.type.endsWith('identifier') ? (path.child('name') ?? path).text : '';
}

/** The children of a list, each with the attributes before it. */
export function attributed(list: SyntaxNode | undefined): Pick<RustItem, 'node' | 'attributes'>[] {
  const waiting: SyntaxNode[] = [];
  return (list?.parts ?? []).flatMap((node) => {
    if (node.type !== 'attribute_item') return [{ node, attributes: waiting.splice(0) }];
    waiting.push(node);
    return [];
  });
}

function itemsIn(list: SyntaxNode | undefined, parent: RustItem | undefined, inTests = false): RustItem[] {
  return attributed(list).flatMap(({ node, attributes }) => {
    const body = isContainer({ node }) && !isTooDeep(node) ? node.child('body') : undefined;
    const isMarked = attributes.some(({ text }) => TEST_BUILD.test(text)) || isForTests(body);
    const forTests = inTests || isMarked || isTest({ node, attributes });
    const span = [(attributes[0] ?? node).start, node.end] as const;
    const item = { node, attributes, span, name: nameOf(node), parent, forTests };
    return [item, ...itemsIn(body, item, forTests)];
  });
}

function isForTests(list: SyntaxNode | undefined): boolean {
  return list?.parts.some(({ type, text }) => type === 'inner_attribute_item' && TEST_BUILD.test(text)) ?? false;
}

function nameOf(node: SyntaxNode): string {
  if (node.type !== 'impl_item') return node.child('name')?.text.replace(/^r#/, '') ?? '';
  let type = node.child('type');
  while (type?.child('type') ?? type?.child('name')) type = type?.child('type') ?? type?.child('name');
  return type?.text ?? '';
}
