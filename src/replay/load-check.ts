import type { Tree } from '../git/tree.ts';
import type { UnitResult } from '../runners/result-types.ts';
import type { Carried } from './selection.ts';

/**
 * An edit inside a function that no test enters can still stop its module from loading, as a syntax error does. So a
 * result is reused across such an edit only once some run has loaded the new version of the module.
 */
export class LoadCheck {
  /** `OID PATH` of each module that some run loaded without failing. */
  private readonly loadable = new Set<string>();

  note({ files, coverage }: UnitResult, tree: Tree): void {
    if (files.some(({ failure }) => failure)) return;
    for (const file of Object.keys(coverage ?? {})) this.loadable.add(versionOf(file, tree));
  }

  /**
   * The units that must run to show that the edited modules load. The quickest goes first. If a unit `hasRun` on this
   * tree and a file failed to load, they all go.
   */
  unitsToRun(tree: Tree, results: readonly Carried[], hasRun: boolean): string[] {
    // Whether a file compiles depends on the files that it uses, so only a result that holds on this tree shows it.
    const compiled = new Set(
      results.flatMap(({ result, narrowed }) => result.compiled?.filter((file) => !narrowed.includes(file)) ?? []),
    );
    const isKnownToLoad = (file: string, result: UnitResult): boolean =>
      result.compiled ? compiled.has(file) : this.loadable.has(versionOf(file, tree));
    const inDoubt = results
      .filter(({ result, narrowed }) => !narrowed.every((file) => isKnownToLoad(file, result)))
      .sort((a, b) => a.result.milliseconds - b.result.milliseconds)
      .map(({ result }) => result.unit);
    const someFileFailed = results.some(({ result }) => result.files.some(({ failure }) => failure));
    return hasRun && someFileFailed ? inDoubt : inDoubt.slice(0, 1);
  }
}

function versionOf(file: string, tree: Tree): string {
  return `${tree.entry(file)?.oid} ${file}`;
}
