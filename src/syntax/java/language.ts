import type { Node } from 'web-tree-sitter';
import { copyTree, firstError } from '../kit/copy.ts';
import { descendants } from '../kit/walk.ts';
import type { Language, Outline } from '../types.ts';
import { readDeclarations, readFunctions, readImports } from './declarations.ts';
import { membersOf } from './members.ts';
import { readTests } from './test-cases.ts';

export const language: Language = { name: 'java', grammars: { '.java': 'java' }, outline };

function outline(syntax: Node, text: string): Outline {
  const root = copyTree(syntax, text, (node) => (node.type.endsWith('_comment') ? undefined : node));
  const members = membersOf(root).filter(({ node }) => node.type !== 'module_declaration');
  const imports = readImports(root);
  return {
    brokenAt: firstError(descendants(root)),
    inlineTests: [],
    imports,
    functions: readFunctions(root, members),
    ...readTests(root, members, imports),
    ...readDeclarations(members, imports),
  };
}
