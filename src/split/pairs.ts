import type { Tree } from '../git/tree.ts';
import { graft } from '../probes/graft.ts';
import type { MixedChange } from './change.ts';

/** The trees of one red and of its green. */
export interface Pair {
  readonly red: Tree;
  readonly green: Tree;
  /** The files with the tests that the red opens. */
  readonly proving: readonly string[];
}

/** The ways to share out the files that could go in the red or the green. Each is tried until a trail passes. */
export interface Layout {
  /** One pair for each independent group, or one for all. */
  readonly grouped: boolean;
  /** The red needs a new library if its tests use it, and still needs a removed one if the earlier source uses it. */
  readonly dependenciesIn: 'red' | 'green';
  /** A test file that moved goes with the red. One that is deleted along with the code it tests goes with the green. */
  readonly deletedTestsIn: 'red' | 'green';
}

export const LAYOUTS: readonly Layout[] = [true, false].flatMap((grouped) =>
  (['red', 'green'] as const).flatMap((dependenciesIn) =>
    (['green', 'red'] as const).map((deletedTestsIn) => ({ grouped, dependenciesIn, deletedTestsIn })),
  ),
);

/**
 * A red with the tests of each group, then a green with its other files. Tests that belong to no group join the first
 * red, and any other such file joins the last green. So the last tree is that of the mixed commit.
 */
export async function pairsOf(
  change: MixedChange,
  groups: readonly (readonly string[])[],
  layout: Layout,
): Promise<Pair[]> {
  const { edits, dependencies } = change;
  const grouped = new Set(groups.flat());
  const pairs: Pair[] = [];
  for (const [index, group] of groups.entries()) {
    const belongs = (file: string): boolean => group.includes(file) || (index === 0 && !grouped.has(file));
    const previous = pairs.at(-1)?.green ?? edits.before;
    const bringsDependencies = index === 0 && layout.dependenciesIn === 'red';
    const start = bringsDependencies ? previous.withFrom(edits.after, dependencies) : previous;
    const testing = edits.testing.filter(
      ({ path, after }) => belongs(path) && (after || layout.deletedTestsIn === 'red'),
    );
    const red = await graft(edits.after, start, {
      testing,
      inline: edits.inline.filter((file) => group.includes(file)),
    });
    const green = index === groups.length - 1 ? edits.after : red.withFrom(edits.after, [...group, ...dependencies]);
    pairs.push({ red, green, proving: change.proving.filter((file) => group.includes(file)) });
  }
  return pairs;
}
