import type { Tree } from '../../git/tree.ts';
import { outlineOf } from '../../syntax/index.ts';
import { contains } from '../../syntax/spans.ts';
import type { Outline } from '../../syntax/types.ts';
import type { FileResult } from '../result-types.ts';

/**
 * Makes one test of a script that declares none, and passes or fails as a whole. Node runs helpers too, so the script
 * must make a check as it loads, or be one that the command names.
 */
export async function withScriptAsTest(result: FileResult, tree: Tree, isNamed: boolean): Promise<FileResult> {
  const { file, tests, failure } = result;
  const didNotLoad = failure?.kind === 'syntax' || failure?.kind === 'missing';
  if (tests.length > 0 || didNotLoad) return result;
  const outline = await outlineOf(tree, file);
  if (!outline || outline.imports.some(({ from }) => from === 'node:test')) return result;
  const isTest = isNamed || (outline.tests.length === 0 && checksAsItLoads(outline));
  if (!isTest) return result;
  return {
    file,
    tests: [{ name: ['the script'], status: failure ? 'failed' : 'passed', ...(failure && { failure }) }],
  };
}

function checksAsItLoads({ checks, declarations }: Outline): boolean {
  const statements = declarations.filter(({ kind }) => kind === 'statement');
  return checks.some(({ span }) => span && statements.some((statement) => contains(statement.span, span)));
}
