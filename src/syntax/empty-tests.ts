import { withFaults } from './faults.ts';
import { outlineOf } from './index.ts';
import { nodeAround } from './kit/walk.ts';
import { applyEdits, blank, contains } from './spans.ts';
import type { FunctionInfo, TestCase, TextEdit } from './types.ts';
import type { Tree } from '../git/tree.ts';

/**
 * A test file in which `tests` do nothing. They stay, with their names, and so does every offset and line.
 * Undefined where the language has no way to write that.
 */
export async function withEmptyTests(
  tree: Tree,
  file: string,
  tests: readonly TestCase[],
): Promise<string | undefined> {
  const [text = '', outline] = await Promise.all([tree.text(file), outlineOf(tree, file)]);
  const functions = tests.flatMap((test) => ownFunction(test, outline?.functions ?? []) ?? []);
  return withFaults(file, text, (root, { emptyTest }) => {
    const edits = functions.flatMap(({ span }) => emptyTest?.(nodeAround(root, span)) ?? []);
    return (
      emptyTest &&
      applyEdits(
        text,
        edits.flatMap((edit) => padded(edit, text) ?? []),
      )
    );
  });
}

/** A table may hold functions too, but it comes before the test's own. */
function ownFunction(test: TestCase, functions: readonly FunctionInfo[]): FunctionInfo | undefined {
  const inside = functions.filter(({ span }) => contains(test.span, span));
  return inside.findLast(({ parent }) => parent === undefined || !inside.includes(functions[parent] as FunctionInfo));
}

/** The edit, as long as what it replaces. Undefined where no line of that has room for it. */
function padded({ span, text: short }: TextEdit, text: string): TextEdit | undefined {
  const spaces = blank(text.slice(...span));
  return spaces.includes(blank(short)) ? { span, text: spaces.replace(blank(short), short) } : undefined;
}
