import { isDeepStrictEqual } from 'node:util';
import type { Tree } from '../git/tree.ts';
import type { UnitResult } from '../runners/result-types.ts';
import { hasFailure, statusesOf } from '../runners/results.ts';
import { TddError } from '../system/errors.ts';
import type { KnownResults } from './known-results.ts';

/** With fewer units than this, each would get a process anyway. */
const WORTH_SHARING = 3;

type Run = (units: string[], shared: boolean) => Promise<UnitResult[]>;

/**
 * To start a process is most of what a small test file costs. So the units that have passed in a process of their own
 * run again in a shared one. That run can only confirm the pass: a unit that gives anything else there runs alone.
 */
export class Sharing {
  private readonly known: KnownResults;
  /** The units that pass alone and not among others. */
  private readonly loners = new Set<string>();

  constructor(known: KnownResults) {
    this.known = known;
  }

  async run(units: readonly string[], tree: Tree, run: Run): Promise<UnitResult[]> {
    const expected = new Map<string, unknown>();
    for (const unit of units.filter((one) => !this.loners.has(one))) {
      const pass = await this.known.tidyPass(unit, tree);
      if (pass) expected.set(unit, statusesOf(pass));
    }
    if (expected.size < WORTH_SHARING) return run([...units], false);

    const isAsExpected = (result: UnitResult): boolean =>
      !hasFailure(result) && isDeepStrictEqual(statusesOf(result), expected.get(result.unit));
    const shared = await run([...expected.keys()], true).catch(ignoreCrash);
    const confirmed = shared.filter((result) => result.tidy && isAsExpected(result));
    const settled = new Set(confirmed.map(({ unit }) => unit));
    const rest = units.filter((unit) => !settled.has(unit));
    const alone = rest.length > 0 ? await run(rest, false) : [];
    for (const { unit } of alone.filter(isAsExpected)) this.loners.add(unit);
    return [...confirmed.map((result) => ({ ...result, shared: true })), ...alone];
  }
}

/** If the tree is to blame, the runner crashes again when the units run alone. */
function ignoreCrash(error: unknown): UnitResult[] {
  if (error instanceof TddError) return [];
  throw error;
}
