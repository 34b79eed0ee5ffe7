import { buildOutline } from '../kit/outline.ts';
import type { Language } from '../types.ts';
import { checkRules, handlesIn } from './checks.ts';
import { FUNCTION_RULES, itemsIn } from './declarations.ts';
import { readFile, tokensOf } from './file.ts';
import { readImports } from './imports.ts';
import { modules } from './modules.ts';
import { readTests } from './test-cases.ts';

export const language: Language = {
  name: 'go',
  grammars: { '.go': 'go' },
  // Since Go 1.26 `new` takes any expression, and the grammar allows only a type.
  mask: (text) => text.replaceAll(/\bnew\((?![\s*[\]\w.]*\)|(?:struct|map|chan|func|interface)\b)/g, 'New('),
  modules,
  outline(parsed, text) {
    const root = readFile(parsed, text);
    const imports = readImports(root);
    const handles = handlesIn(root);
    return buildOutline(root, {
      tokensOf,
      imports,
      items: itemsIn(root, imports),
      functions: FUNCTION_RULES,
      checks: checkRules(handles, imports),
      tests: (checksIn) => readTests({ root, handles, checksIn }),
    });
  },
};
