import type { Comparison, CompareRequest, NotCompared } from '../compare/types.ts';
import type { Tree } from '../git/tree.ts';
import { changedLines } from '../history/changed-lines.ts';
import type { Edits } from '../history/edits.ts';
import { functionChanges } from '../history/functions.ts';
import { whatIsLeftOut, WIRING } from '../history/in-scope.ts';
import { indirectChanges } from '../history/indirect/index.ts';
import type { Report } from '../model/report.ts';
import { overriders } from '../history/overrides.ts';
import { changedPlaces, outermostPlaces, type Place } from '../history/places.ts';
import { executionOf, type Looking } from '../probes/execution.ts';
import { type Hunk, unneededHunks } from '../probes/hunks.ts';
import { isSameProgram } from '../proofs/same-program.ts';
import { onlyAddsWiring } from '../proofs/wiring.ts';
import type { Outcomes } from '../replay/outcomes.ts';
import type { Replay } from '../replay/replay.ts';
import { ownName } from '../syntax/declaration-diff.ts';
import { sameTokens } from '../syntax/kit/tokens.ts';
import { linesOf, overlaps } from '../syntax/spans.ts';
import { unique } from '../system/collections.ts';
import type { Probed, SourceEvidence } from './facts.ts';

export interface Change {
  readonly edits: Edits;
  readonly outcomes: Outcomes;
  readonly probed: Probed;
  /** The tree where the range began. */
  readonly start: Tree;
}

const NOTHING = {
  differences: [],
  unexecuted: [],
  addsUntakenBranch: false,
  obstacle: undefined,
  doubt: undefined,
  unneeded: [],
} as const;

/** Looks into the source that a commit changes with no test to ask for it. Undefined where there is none. */
export async function evidenceOf(
  replay: Replay,
  change: Change,
  looking: Looking,
): Promise<SourceEvidence | undefined> {
  const { edits, probed } = change;
  if (!edits.source.behaviour) return undefined;
  if (probed.closed.length > 0) return ofGreen(replay, change, looking);
  if (await isSameProgram(edits)) return { ...NOTHING, shows: 'same-program' };
  if (probed.moves.some(({ event }) => event === 'opened')) return ofStubs(replay, edits, looking);
  return probed.derived.length > 0 ? ofGreen(replay, change, looking) : ofWholeChange(replay, edits, looking);
}

/** The changed code that needs no red, and why. */
export async function outOfScopeIn(edits: Edits, evidence: SourceEvidence | undefined): Promise<Report['outOfScope']> {
  const changed = new Set(edits.source.diffs.filter((diff) => diff.changed).map(({ path }) => path));
  const found = edits.files.map(async ({ path: file, kind, outOfScope }) => {
    if (changed.has(file)) return evidence?.shows === 'wiring' ? [{ file, reason: WIRING }] : [];
    const reason = kind === 'source' ? await whatIsLeftOut(edits.before, edits.after, file) : outOfScope;
    return reason === undefined ? [] : [{ file, reason }];
  });
  return (await Promise.all(found)).flat();
}

async function ofWholeChange(replay: Replay, edits: Edits, looking: Looking): Promise<SourceEvidence> {
  const { before, after, source } = edits;
  const files = [...source.diffs.filter(({ changed }) => changed), ...source.unparsed].map(({ path }) => path);
  const [comparison, places] = await Promise.all([
    compare(replay, { before, after, files, scope: looking.scope }),
    changedPlaces(edits),
  ]);
  const { differences } = comparison;
  if (differences.length === 0 && onlyAddsWiring(edits)) return { ...NOTHING, shows: 'wiring' };

  const written = await executionOf(replay, after, notRunIn(comparison, places.written), looking);
  const removed = await executionOf(replay, before, places.removed, looking);
  const untaken = (some: readonly Place[]): number => some.filter(({ kind }) => kind === 'branch').length;
  const unexecuted = outermostPlaces(written.unexecuted);
  const addsUntakenBranch =
    (places.addsDecisions || differences.length > 0) && untaken(unexecuted) > untaken(removed.unexecuted);
  const [obstacle] = [...(await indirectChanges(edits)), ...(await obstaclesIn(comparison, edits))];
  const found = { ...NOTHING, differences, unexecuted, addsUntakenBranch, doubt: written.doubt };
  if (differences.length > 0) return { ...found, shows: 'difference' };
  if (unexecuted.length > 0) return { ...found, shows: 'not-executed' };

  // A branch that is taken out is as much a change as one that is put in. Only the reverse comparison can take it.
  if (removed.unexecuted.length > 0) {
    const reverse = await compare(replay, { before: after, after: before, files, scope: looking.scope });
    const untried = await homesOf(notRunIn(reverse, removed.unexecuted), edits);
    if (untried.length > 0) return { ...found, unexecuted: untried, shows: 'not-executed' };
  }
  return obstacle
    ? { ...found, obstacle: obstacle.reason, shows: 'not-compared' }
    : { ...found, shows: 'no-difference' };
}

/** A green is compared with itself, less the hunks that no test needs. */
async function ofGreen(replay: Replay, change: Change, { scope }: Looking): Promise<SourceEvidence | undefined> {
  const { edits, probed } = change;
  const closing = [...probed.closed, ...probed.derived];
  const { hunks, without } = await unneededHunks(replay, { ...change, closing });
  if (hunks.length === 0) return undefined;

  const files = unique(hunks.map(({ file }) => file));
  const { differences } = await compare(replay, { before: without, after: edits.after, files, scope });
  const pieces = hunks.flatMap(function finest(hunk): typeof hunks {
    return hunk.parts.length > 0 ? hunk.parts.flatMap(finest) : [hunk];
  });
  const written = await changedLines(edits);
  const linesIn = async ({ file, span }: Hunk): Promise<SourceEvidence['unneeded']> => {
    const [first, last] = linesOf((await edits.after.text(file)) ?? '', span);
    return written
      .filter((one) => one.file === file && one.lines[0] <= last && first <= one.lines[1])
      .map(({ lines }) => ({ file, lines: [Math.max(first, lines[0]), Math.min(last, lines[1])], why: 'not-needed' }));
  };
  const unneeded = (await Promise.all(pieces.map(linesIn))).flat();
  return { ...NOTHING, differences, unneeded, shows: differences.length > 0 ? 'difference' : 'no-difference' };
}

/** A stub is new code, and changes nothing, unless it stands in front of a method that worked. */
async function ofStubs(
  replay: Replay,
  { before, after, source }: Edits,
  { scope }: Looking,
): Promise<SourceEvidence | undefined> {
  if (source.beyondStubs.length > 0) return undefined;
  const overriding = (await overriders(source.diffs, 'added', before)).filter(
    ({ inherited }) => inherited && inherited.stub !== 'throws',
  );
  if (overriding.length === 0) return undefined;
  const files = unique(overriding.map(({ file }) => file));
  const { differences, notCompared } = await compare(replay, { before, after, files, scope });
  if (differences.length > 0) return { ...NOTHING, differences, shows: 'difference' };
  return notCompared[0] && { ...NOTHING, obstacle: notCompared[0].reason, shows: 'not-compared' };
}

/** Most commits need no comparison, so a hook loads it only when one does. */
async function compare(replay: Replay, request: CompareRequest): Promise<Comparison> {
  return (await import('../compare/index.ts')).compare(replay, request);
}

/** A place that the comparison's own calls took, with no difference, counts as executed. */
function notRunIn({ ran }: Comparison, places: readonly Place[]): Place[] {
  const hasRun = ({ kind, file, span }: Place): boolean =>
    ran[file]?.some((one) => kind === 'module' || overlaps(one, kind === 'branch' ? [span[0], span[0] + 1] : span)) ??
    false;
  return places.filter((place) => !hasRun(place));
}

/** What could not be compared, less the code that only moved or took another name. */
async function obstaclesIn({ notCompared }: Comparison, edits: Edits): Promise<NotCompared[]> {
  const changes = await functionChanges(edits);
  const namesOf = (changed: boolean): string[] =>
    changes
      .filter((one) => one.changed === changed)
      .flatMap(({ before, after }) => [before?.name ?? '', after.name].map(ownName));
  const [changed, unchanged] = [namesOf(true), [...namesOf(false), ...onlyRenamedIn(edits)]];
  return notCompared.filter(
    ({ name }) => !name || changed.includes(ownName(name)) || !unchanged.includes(ownName(name)),
  );
}

/** The old and new names of the constants and fields that changed in nothing else. */
function onlyRenamedIn({ source: { diffs, renamed } }: Edits): string[] {
  return diffs.flatMap(({ gone, added }) =>
    gone.flatMap(({ name, kind, tokens }) => {
      const expected = tokens.map((token) => renamed.get(token) ?? token);
      const heir = kind === 'constant' ? added.find((later) => sameTokens(later.tokens, expected)) : undefined;
      return heir ? [name, heir.name].map(ownName) : [];
    }),
  );
}

/** For branches of the earlier tree: where their functions begin in the later one. */
async function homesOf(removed: readonly Place[], edits: Edits): Promise<Place[]> {
  const changes = await functionChanges(edits);
  const homes = unique(removed.flatMap(({ fn }) => changes.find(({ before }) => before?.key === fn?.key)?.after ?? []));
  return homes.map((fn) => ({ kind: 'removed-branch', file: fn.file, span: fn.span, line: fn.line, fn }));
}
