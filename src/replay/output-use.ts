import { hasFailure } from '../runners/results.ts';
import type { Trace, UnitResult } from '../runners/result-types.ts';
import type { Project } from '../runners/types.ts';
import { isWithin } from '../system/folders.ts';

/** Whether some work is likely to use any of these files and folders, which a build wrote. */
export type Needs = (outputs: readonly string[]) => boolean;

export const NEEDS_ALL: Needs = () => true;
export const NEEDS_NONE: Needs = () => false;

/** Whether a run may have used any of these outputs, or looked for a file in them. */
export function usesOutput({ loads, reads, lists, beyond }: Trace, outputs: readonly string[]): boolean {
  const isUsed = (output: string): boolean =>
    [...loads, ...reads, ...lists].some((place) => isWithin(output, place)) ||
    lists.some((folder) => isWithin(folder, output));
  return outputs.some((output) => beyond !== 'nothing' || isUsed(output));
}

/**
 * What each unit used when it last passed, in any checkout. It only says which runs are worth trying on an earlier
 * tree's build. Each run's own trace then decides whether it counts.
 */
export class OutputUse {
  private readonly traces = new Map<string, Trace>();

  note(project: Project, results: readonly UnitResult[]): void {
    for (const result of results) if (!hasFailure(result)) this.traces.set(keyOf(project, result.unit), result.trace);
  }

  ofUnits(project: Project, units: readonly string[]): Needs {
    const traces = units.flatMap((unit) => this.traces.get(keyOf(project, unit)) ?? []);
    return (outputs) => traces.some((trace) => usesOutput(trace, outputs));
  }

  ofSuite(): Needs {
    const traces = [...this.traces.values()];
    return traces.length === 0 ? NEEDS_ALL : (outputs) => traces.some((trace) => usesOutput(trace, outputs));
  }
}

export function keyOf({ runner, dir }: Project, unit: string): string {
  return JSON.stringify([runner, dir, unit]);
}
