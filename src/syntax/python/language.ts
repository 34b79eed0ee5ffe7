import { buildOutline } from '../kit/outline.ts';
import { descendants } from '../kit/walk.ts';
import type { Language } from '../types.ts';
import { CHECK_RULES } from './checks.ts';
import { itemsIn } from './declarations.ts';
import { FUNCTION_RULES } from './functions.ts';
import { importsOf } from './imports.ts';
import { readModule, tokensOf } from './module.ts';
import { modules } from './modules.ts';
import { readTests } from './test-cases.ts';

export const language: Language = {
  name: 'python',
  erasesTypes: true,
  grammars: { '.py': 'python' },
  modules,
  outline(parsed, text, path) {
    const module = readModule(parsed, text);
    return buildOutline(module.root, {
      tokensOf,
      imports: descendants(module.root).flatMap(importsOf),
      items: itemsIn(module, path),
      functions: FUNCTION_RULES,
      checks: CHECK_RULES,
      tests: (checksIn) => readTests(module.root, checksIn),
    });
  },
};
