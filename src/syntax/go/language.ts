import { firstError } from '../kit/copy.ts';
import { descendants } from '../kit/walk.ts';
import type { Language } from '../types.ts';
import { goChecks, handlesIn } from './checks.ts';
import { readDeclarations, readFunctions, readTypes } from './declarations.ts';
import { readFile } from './file.ts';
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
    const nodes = descendants(root);
    const imports = readImports(root);
    const handles = handlesIn(nodes);
    const checksIn = goChecks(
      handles,
      imports.some(({ from }) => from.endsWith('/testify/suite')),
    );
    return {
      brokenAt: firstError(nodes),
      tests: readTests({ root, handles, checksIn }),
      inlineTests: [],
      declarations: readDeclarations(root, imports),
      types: readTypes(root),
      functions: readFunctions(nodes),
      imports,
      checks: checksIn(root),
    };
  },
};
