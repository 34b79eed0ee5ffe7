import { posix } from 'node:path';
import type { Tree } from '../git/tree.ts';
import { isTestName } from '../model/paths.ts';
import type { UnitOutcome } from '../replay/outcomes.ts';
import { languageOf } from '../syntax/index.ts';
import { contains, overlaps } from '../syntax/spans.ts';
import type { Change, Definition } from './change.ts';
import { shortName, type SourceFile } from './source.ts';

const MOST_UNITS = 8;
/** Further units are taken only while all of them together ran for less than this. */
const ENOUGH_MILLISECONDS = 5000;

/** The units that use any of the files. Where a runner cannot trace, that is every unit. */
export function unitsUsing(units: readonly UnitOutcome[], files: readonly string[]): UnitOutcome[] {
  const hasRun = ({ files: results }: UnitOutcome): boolean => results.some(({ tests }) => tests.length > 0);
  const uses = ({ trace }: UnitOutcome): boolean =>
    files.some((file) => trace.loads.includes(file) || trace.reads.includes(file));
  const traced = units.filter((unit) => hasRun(unit) && uses(unit));
  return traced.length > 0 ? traced : units.filter((unit) => hasRun(unit) && unit.trace.beyond === 'tree');
}

/** Each word in the test files of some units. */
export async function wordsIn(units: readonly UnitOutcome[], tree: Tree): Promise<Set<string>> {
  const texts = await Promise.all(units.flatMap((unit) => unit.files).map(({ file }) => tree.text(file)));
  return new Set(texts.flatMap((text) => text?.match(/[\p{L}\d_$]+/gu) ?? []));
}

/** A few units: first those that ran the most of the edited code, and of those the ones that load the least. */
export async function bestUnits(units: readonly UnitOutcome[], change: Change, tree: Tree): Promise<UnitOutcome[]> {
  const edited = change.edited.filter(({ declaration }) => declaration.kind !== 'wiring');
  const runsAllEdits = edited.length > 0 && edited.every((definition) => units.some((unit) => ran(unit, definition)));
  const scored = units.map(async (unit) => {
    // Where a runner measures no coverage, a test that names the code probably runs it.
    const words = unit.coverage ? undefined : await wordsIn([unit], tree);
    const edits = edited.filter((definition) => (words ? names(words, definition) : ran(unit, definition)));
    return { unit, edits: edits.length };
  });
  const ranked = (await Promise.all(scored))
    .filter(({ edits }) => edits > 0 || !runsAllEdits)
    .sort((a, b) => b.edits - a.edits || a.unit.trace.loads.length - b.unit.trace.loads.length)
    .map(({ unit }) => unit);
  let milliseconds = 0;
  return ranked.slice(0, MOST_UNITS).filter((unit, index) => {
    milliseconds += unit.milliseconds;
    return index === 0 || milliseconds < ENOUGH_MILLISECONDS;
  });
}

/** A test file that is replaced by the code which makes the calls. */
export interface Host {
  readonly unit: UnitOutcome;
  readonly file: string;
}

/** A README with doctests cannot hold code. A module with doctests can, but the compared code may need it. */
export function hostAmong(
  units: readonly UnitOutcome[],
  language: string,
  sources: readonly SourceFile[],
): Host | undefined {
  const possible = units
    .flatMap((unit) => unit.files.map(({ file }) => ({ unit, file })))
    .filter(({ file }) => languageOf(file)?.name === language && !sources.some((source) => source.file === file));
  return possible.find(({ file }) => isTestName(file)) ?? possible[0];
}

function names(words: ReadonlySet<string>, { source, declaration }: Definition): boolean {
  return words.has(shortName(declaration.name)) || words.has(posix.parse(source.file).name);
}

function ran({ coverage }: UnitOutcome, { source, declaration }: Definition): boolean {
  // The first region is the function itself, whose header runs with its file.
  const statement = source.regions.filter(({ span }) => contains(declaration.span, span))[1];
  const spans = coverage?.[source.file]?.ran ?? [];
  return statement !== undefined && spans.some((span) => overlaps(span, statement.span));
}
