import type { Policy } from '../../config/schema.ts';
import type { Tree } from '../../git/tree.ts';
import { habitsOf } from '../../syntax/habits.ts';
import { outlineOf } from '../../syntax/index.ts';
import { contains } from '../../syntax/spans.ts';
import type { TestCase } from '../../syntax/types.ts';
import { count } from '../../system/text.ts';
import { assertionFlaw } from './assertions.ts';
import { couplingFlaws } from './coupling.ts';
import type { Flaw } from './problem.ts';
import { testOnlyFlaws } from './test-only.ts';

/** A comment that is an assertion, to the type checker. */
const COMPILER_CHECK = /@ts-expect-error|\$Expect(?:Type|Error)/;

/** All that is weak in the tests of one file, in the order of the source. */
export async function flawsIn(tree: Tree, file: string, limits: Policy['antiCheat']): Promise<Flaw[]> {
  const outline = await outlineOf(tree, file);
  if (!outline || outline.tests.length === 0) return [];
  const { tests } = outline;
  const holdsOthers = (test: TestCase): boolean =>
    tests.some((other) => other !== test && contains(test.span, other.span));
  const text = (await tree.text(file)) ?? '';
  const isJudged = (test: TestCase): boolean =>
    test.body.length > 0 && !holdsOthers(test) && !COMPILER_CHECK.test(text.slice(...test.span));
  // In a file that does not parse, a test's checks may have been lost with the rest.
  const readable = outline.brokenAt === undefined ? tests.filter(isJudged) : [];
  return [
    ...readable.flatMap((test) => assertionFlaw(test, limits, habitsOf(file)) ?? []),
    ...markerFlaws(tests),
    ...(await couplingFlaws(tree, file, outline, limits)),
    ...(await testOnlyFlaws(tree, outline)),
  ].sort((a, b) => a.line - b.line);
}

function markerFlaws(tests: readonly TestCase[]): Flaw[] {
  const focused = tests.filter(({ marker }) => marker === 'focus');
  const others = count(tests.length - focused.length, 'other test');
  return [
    ...focused
      .slice(0, 1)
      .map((test): Flaw => ({ kind: 'focused', test, line: test.line, says: `is focused, which shuts out ${others}` })),
    ...tests
      .filter(({ marker }) => marker === 'skip' || marker === 'expected-failure')
      .map((test): Flaw => ({
        kind: 'skipped',
        test,
        line: test.line,
        says: test.marker === 'skip' ? 'is skipped' : 'is expected to fail',
      })),
  ];
}
