import type { Node } from 'web-tree-sitter';
import { descendants } from '../kit/walk.ts';
import { attributeNamed, pathOf, readFile, tokensOf } from './items.ts';

/** A `mod name;`, whose code is in another file. */
export interface ModuleLink {
  /** The inline modules around it, then its own name. */
  readonly names: readonly string[];
  /** As `#[path]` gives it. */
  readonly path: string | undefined;
  readonly forTests: boolean;
}

export function readLinks(syntax: Node, text: string): ModuleLink[] {
  return readFile(syntax, text, '').items.flatMap((item): ModuleLink[] => {
    const { node, parent, forTests } = item;
    if (node.type === 'mod_item' && !node.child('body')) {
      const path = tokensOf(attributeNamed(item, 'path')).find((token) => token.startsWith('"'));
      return [{ names: pathOf(item), path: path?.slice(1, -1), forTests }];
    }
    // Macros such as `cfg_if!` declare modules too.
    const header = descendants(node, ({ field }) => field === 'body');
    const tokens = header.some((part) => part.is('macro_invocation')) ? tokensOf(node) : [];
    return tokens.flatMap((token, at) =>
      token === 'mod' && tokens[at + 2] === ';'
        ? [{ names: [...pathOf(parent), tokens[at + 1] ?? ''], path: undefined, forTests }]
        : [],
    );
  });
}
