import { literally, namePattern } from '../kit/names.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { type FoundTest, skipMark } from '../kit/test-cases.ts';
import type { Tokens } from '../types.ts';

// The annotations of JUnit, kotlin.test and their kin, by what they mean.

export const TEST = /^(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Theory|Property)$/;
export const MARKER = /^(Disabled|Ignored?)$/;
export const HOOK = /^((Before|After)\w*|(Class)?Rule|RegisterExtension|Parameters|DataPoints?)$/;
/** These say nothing of what a test asks. */
const LABEL = /^(Disabled\w*|Enabled\w+|Ignored?|Nested|Tag|Order|Category)$/;

/** How Java or Kotlin spells what JUnit reads. */
export interface JUnitSyntax {
  nameOf(node: SyntaxNode): string;
  annotationsOf(node: SyntaxNode, name?: RegExp): SyntaxNode[];
  annotationName(annotation: SyntaxNode): string;
  /** What a class inherits from. */
  parentsOf(node: SyntaxNode): SyntaxNode[];
  tokensOf(...nodes: SyntaxNode[]): Tokens;
}

/** What annotations say of a test. `nest` holds the classes around it, and then the test. */
export function junitTest(
  nest: readonly SyntaxNode[],
  { hooks, hasParameters }: { hooks: readonly SyntaxNode[]; hasParameters: boolean },
  { nameOf, annotationsOf, annotationName, parentsOf, tokensOf }: JUnitSyntax,
): Omit<FoundTest, 'own' | 'helpers'> {
  const node = nest.at(-1) as SyntaxNode;
  const name = nest.map(nameOf);
  // Any other annotation can change what the test does, as `@ValueSource` or `@ExtendWith` does.
  const isSetting = (one: SyntaxNode): boolean => !LABEL.test(annotationName(one)) && !TEST.test(annotationName(one));
  const settings = nest.flatMap((one) => [...annotationsOf(one).filter(isSetting), ...parentsOf(one)]);
  const words = tokensOf(...settings);
  const [kind = 'Test'] = annotationsOf(node, TEST).map(annotationName);
  const repeats = hasParameters || kind !== 'Test' || words.includes('RunWith') || words.includes('ParameterizedClass');
  return {
    node,
    name,
    pattern: repeats ? namePattern(name.map(literally), { inner: true }) : undefined,
    setting: [...settings, ...hooks],
    // `@MethodSource` names its method in a string, or means the one with the test's own name.
    mentions: words.includes('MethodSource') ? [nameOf(node), ...words.map((word) => word.replaceAll('"', ''))] : [],
    marks: nest.flatMap((one) => annotationsOf(one, MARKER)).map(skipMark),
  };
}
