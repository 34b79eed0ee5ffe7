import type { SyntaxNode } from '../kit/node.ts';
import { descendants } from '../kit/walk.ts';
import { type RustItem, tokensOf } from './items.ts';

/** Items that take effect wherever they stand. */
const GLOBAL = /^(impl_item|macro_definition|static_item|foreign_mod_item|mod_item)$/;

/**
 * Whether the body of a function can matter to a crate that never enters it. It is compiled there if it is generic or
 * inlined, and may run in the compiler if it is `const`. It decides whether an `impl Trait` or a future is `Send`. A
 * macro in an attribute may make anything of it.
 */
export function leaks({ node, attributes, parent }: RustItem): boolean {
  const isOpen = (part: SyntaxNode): boolean =>
    part.is('abstract_type', 'function_modifiers', 'type_parameter', 'const_parameter');
  const header = descendants(node, ({ field }) => field === 'body');
  if (node.type === 'trait_item' || header.some(isOpen) || attributes.some(inlinesOrRewrites)) return true;
  if (node.type === 'function_item' && descendants(node).some(isGlobal)) return true;
  return parent !== undefined && leaks(parent);
}

function inlinesOrRewrites(attribute: SyntaxNode): boolean {
  // An attribute that only speaks to a lint or the formatter has no tokens.
  const spelled = tokensOf(attribute).join('');
  const mayBeMacro = spelled !== '' && !spelled.startsWith('#[cfg(');
  return mayBeMacro || /^#\[\s*inline\b/.test(attribute.text);
}

function isGlobal(node: SyntaxNode): boolean {
  const isLocalAttribute = node.is('attribute_item') && node.parent?.type === 'block';
  return GLOBAL.test(node.type) || (isLocalAttribute && tokensOf(node).length > 0);
}
