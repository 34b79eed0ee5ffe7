import { copyTree } from '../kit/copy.ts';
import { buildOutline } from '../kit/outline.ts';
import { describeTests } from '../kit/test-cases.ts';
import type { Language } from '../types.ts';
import { checkRules } from './checks.ts';
import { FUNCTION_RULES, itemsIn, readImports } from './declarations.ts';
import { membersOf, tokensOf } from './members.ts';
import { testsIn } from './test-cases.ts';

export const language: Language = {
  name: 'java',
  grammars: { '.java': 'java' },
  outline(parsed, text) {
    const root = copyTree(parsed, text, (node) => (node.type.endsWith('_comment') ? undefined : node));
    const members = membersOf(root);
    const imports = readImports(root);
    return buildOutline(root, {
      tokensOf,
      imports,
      items: itemsIn(members, imports),
      functions: FUNCTION_RULES,
      checks: checkRules(members, imports),
      tests: (checksIn) => describeTests(testsIn(members), tokensOf, checksIn),
    });
  },
};
