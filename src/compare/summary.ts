import type { Difference } from '../model/report.ts';
import type { Spelling } from './adapter.ts';
import { type Change, type Definition, names, usersOf } from './change.ts';
import { changedEnumMembers } from './enums.ts';
import { Reach } from './reach.ts';
import type { Obstacle, Result } from './search.ts';
import { type Target, withUsers } from './targets.ts';
import type { Trial } from './trials.ts';
import type { Comparison, NotCompared } from './types.ts';
import type { Versions } from './versions.ts';
import { describe } from './wording.ts';

/** Each follows "it", or the name of a caller. */
const OBSTACLES: Record<Obstacle, string> = {
  io: 'does I/O',
  unsteady: 'gives different answers to the same call',
  slow: 'gave no answer, or none in time',
  setup: 'takes values that cannot be built outside its tests',
  absent: 'cannot be called on both versions',
  signature: 'has a new signature',
  contract: 'changed together with its callers',
  guess: 'has no call that could be recorded, and the versions disagree on guessed arguments',
  opaque: 'gives a value that is too large to compare, or is for a framework to render',
  crash: 'could not be run without what its tests set up',
  double: 'uses a test double in a new way',
};

export function summarise(
  results: ReadonlyMap<Target, Result>,
  change: Change,
  versions: Versions,
  spelling: Spelling,
): Comparison {
  const answered = (...kinds: Result['kind'][]): Trial[] =>
    [...results.values()].flatMap((one) => ('answered' in one && kinds.includes(one.kind) ? one.answered : []));
  const reachOf = (side: 'before' | 'after', trials: readonly Trial[]): Reach => {
    const entered = new Set<number>();
    for (const { marks } of trials) for (const mark of marks[side]) entered.add(mark);
    return new Reach(versions[side].sources, entered);
  };
  const [agreeing, all] = [answered('agreed'), answered('agreed', 'differs')];
  const agreed = reachOf('after', agreeing);
  const ran = versions.after.sources.map((source) => [source.file, agreed.spansIn(source)] as const);
  return {
    differences: [...differencesIn(results, change, spelling), ...changedEnumMembers(change)],
    notCompared: gapsIn(results, change, reachOf('after', all), reachOf('before', all)),
    ran: Object.fromEntries(ran.filter(([, spans]) => spans.length > 0)),
    calls: agreeing.length,
  };
}

/** A function that differs only because it calls one that does is left out. */
function differencesIn(results: ReadonlyMap<Target, Result>, change: Change, spelling: Spelling): Difference[] {
  const explained = new Set<Definition['declaration']>();
  const reported = new Set<Definition['declaration']>();
  return [...results].flatMap(([{ name, definition, distance }, result]) => {
    const isKnown = reported.has(definition.declaration) || (distance > 0 && explained.has(definition.declaration));
    if (result.kind !== 'differs' || isKnown) return [];
    reported.add(definition.declaration);
    for (const user of withUsers(definition, change)) explained.add(user.declaration);
    return [
      { file: definition.source.file, line: definition.declaration.line, name, ...describe(result.found, spelling) },
    ];
  });
}

function gapsIn(
  results: ReadonlyMap<Target, Result>,
  change: Change,
  reach: Reach,
  earlierReach: Reach,
): NotCompared[] {
  const gap = ({ source, declaration }: Definition, reason: string): NotCompared[] => [
    { file: source.file, ...(declaration.name !== '' && { name: declaration.name }), reason },
  ];
  const inEdited = change.edited.flatMap((definition) => {
    if (!holdsBehaviour(definition, change)) return [];
    if (definition.declaration.kind === 'statement') return gap(definition, 'it runs when its file is loaded');
    if (!reach.enters(definition, change)) return gap(definition, whyNotEntered(definition, results, change));
    // Each member of a class is listed for itself.
    if (definition.declaration.kind === 'class') return [];
    const line = reach.firstMissedLine(definition, change.outdated);
    if (line !== undefined) return gap(definition, `no comparable call reached line ${line}`);
    const earlier = change.outdated.find(({ declaration }) => declaration.name === definition.declaration.name);
    const lostLine = earlier && earlierReach.firstMissedLine(earlier, change.edited);
    return lostLine === undefined
      ? []
      : gap(definition, `no comparable call reached line ${lostLine} of the earlier version`);
  });
  const inDeleted = change.outdated.flatMap((definition) => {
    const { kind, name } = definition.declaration;
    const isReplaced = change.edited.some(({ declaration }) => declaration.name === name);
    if (kind === 'wiring' || isReplaced) return [];
    if (kind === 'statement') return gap(definition, 'it ran when its file was loaded');
    return reach.entersUserOf(definition, change) ? [] : gap(definition, whyNotEntered(definition, results, change));
  });
  return [...inEdited, ...inDeleted];
}

/** An export, an import that nothing here uses and an abstract method do nothing of their own. */
function holdsBehaviour(definition: Definition, change: Change): boolean {
  const { source, declaration } = definition;
  if (declaration.kind === 'function') {
    return source.regions.some(({ span }) => span[0] >= declaration.span[0] && span[1] <= declaration.span[1]);
  }
  if (isOnlyForTypes(definition, change)) return false;
  if (declaration.kind !== 'wiring') return true;
  const users = source.declarations.filter(
    (one) => one.kind !== 'wiring' && names({ source, declaration: one }, definition),
  );
  // An edited user is listed for itself.
  return !declaration.exported && users.some((user) => change.distances.get(user) !== 0);
}

/** A new constant from which a type is made, and that no code uses. */
function isOnlyForTypes(definition: Definition, { outdated, after }: Change): boolean {
  const { name, kind, stub } = definition.declaration;
  const isNewValue =
    kind === 'constant' && stub === 'constant' && outdated.every((one) => one.declaration.name !== name);
  return isNewValue && definition.source.text.includes(`typeof ${name}`) && usersOf([definition], after).length === 0;
}

function whyNotEntered(definition: Definition, results: ReadonlyMap<Target, Result>, change: Change): string {
  const direct = usersOf([definition], change.after);
  const users = new Set([...withUsers(definition, change), ...direct].map(({ declaration }) => declaration));
  for (const [{ name, definition: own }, result] of results) {
    if (result.kind !== 'blocked' || !users.has(own.declaration)) continue;
    const subject = own.declaration === definition.declaration ? 'it' : `its caller \`${name}\``;
    return `${subject} ${OBSTACLES[result.obstacle]}`;
  }
  return 'no test reaches it by a call that can be repeated on both versions';
}
