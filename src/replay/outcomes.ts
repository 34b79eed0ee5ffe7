import type { Tree } from '../git/tree.ts';
import { holdsFailure } from '../runners/results.ts';
import type { FileResult, UnitResult } from '../runners/result-types.ts';
import type { Project } from '../runners/types.ts';

export { hasFailure, holdsFailure } from '../runners/results.ts';

export interface UnitOutcome extends UnitResult {
  readonly project: Project;
}

export interface FileOutcome extends FileResult {
  readonly unit: UnitOutcome;
}

/** The outcomes of the tests on a tree. */
export interface Outcomes {
  readonly tree: Tree;
  readonly units: readonly UnitOutcome[];
  /** By path. A file that the runners did not collect is not here. */
  readonly files: ReadonlyMap<string, FileOutcome>;
}

export interface Query {
  /** Only the units that hold these test files. */
  files?: Iterable<string>;
  /** Source files whose coverage must be known, in units that load them. */
  covering?: Iterable<string>;
  /** Run again, whatever is known. */
  fresh?: boolean;
  /** Take no result from a process that units shared only to save time. See `Sharing`. */
  alone?: boolean;
  /**
   * As the project's own command runs them: in the same processes and the same order. It costs nothing more where that
   * command keeps its units apart. Otherwise the results have no coverage. Code that it builds and no test needs is
   * built too, and is a failed file where it does not compile.
   */
  whole?: boolean;
  /** Stop at the first failure. Later units may then be missing. */
  bail?: boolean;
  /** In place of the policy's. Past it, a `RunTimeout` is thrown. */
  timeoutSeconds?: number;
}

const filesOf = new WeakMap<UnitOutcome, FileOutcome[]>();

export function gather(tree: Tree, units: readonly UnitOutcome[]): Outcomes {
  const files = new Map<string, FileOutcome>();
  for (const unit of units) {
    if (!filesOf.has(unit))
      filesOf.set(
        unit,
        unit.files.map((file) => ({ ...file, unit })),
      );
    for (const file of filesOf.get(unit) ?? []) {
      // Two units may collect one file. The one that finds tests in it speaks for it, and a failure outranks a pass.
      const known = files.get(file.file);
      const addsFailure = known && !holdsFailure(known) && file.tests.some(({ status }) => status === 'failed');
      if (!known?.tests.length || addsFailure) files.set(file.file, file);
    }
  }
  return { tree, units, files };
}
