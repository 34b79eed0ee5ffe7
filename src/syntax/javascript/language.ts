import type { Node } from 'web-tree-sitter';
import { firstError } from '../kit/copy.ts';
import type { Language, Outline } from '../types.ts';
import { checkReader } from './checks.ts';
import { readDeclarations } from './declarations.ts';
import { readFunctions } from './functions.ts';
import { readImports } from './imports.ts';
import { mask } from './mask.ts';
import { modules } from './modules.ts';
import { recoverTests } from './recovery.ts';
import { readScript } from './script.ts';
import { readTests } from './test-cases.ts';

const TYPES_ONLY: Outline = {
  brokenAt: undefined,
  tests: [],
  inlineTests: [],
  declarations: [],
  functions: [],
  imports: [],
  checks: [],
};

export const language: Language = {
  name: 'javascript',
  grammars: {
    '.js': 'javascript',
    '.jsx': 'javascript',
    '.mjs': 'javascript',
    '.cjs': 'javascript',
    '.ts': 'typescript',
    '.mts': 'typescript',
    '.cts': 'typescript',
    '.tsx': 'tsx',
  },
  mask,
  outline,
  modules,
};

function outline(root: Node, text: string, path: string): Outline {
  if (/\.d\.(?:[cm]?|\w+\.)ts$/.test(path)) return TYPES_ONLY;
  const script = readScript(root, text, path);
  const brokenAt = firstError(script.nodes);
  const { declarations, owners } = readDeclarations(script);
  const checks = checkReader(script);
  const tests = readTests(script, checks);
  return {
    brokenAt,
    tests: brokenAt === undefined ? tests : recoverTests(script, tests),
    inlineTests: script.inlineTests.map((block) => block.span),
    declarations,
    functions: readFunctions(script, owners),
    imports: readImports(script),
    checks: checks.all(),
  };
}
