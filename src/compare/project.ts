import type { Tree } from '../git/tree.ts';
import { belongsToTests } from '../model/paths.ts';
import type { UnitOutcome } from '../replay/outcomes.ts';
import { languageOf } from '../syntax/index.ts';
import type { Tokens } from '../syntax/types.ts';
import { unique } from '../system/collections.ts';
import type { Adapter } from './adapter.ts';
import type { Relevance } from './agreement.ts';
import { type Change, readChange } from './change.ts';
import { joined, noneCompared } from './comparison.ts';
import { Domain } from './domain.ts';
import { literalsOf } from './literals.ts';
import { regionsNearChange } from './reach.ts';
import type { Runs } from './runs.ts';
import { type Result, searchForDifferences } from './search.ts';
import { seedsAmong } from './seeds.ts';
import { Signatures } from './signatures.ts';
import { shortName, type SourceFile } from './source.ts';
import { summarise } from './summary.ts';
import { type Target, targetsOf } from './targets.ts';
import type { CompareRequest, Comparison } from './types.ts';
import { type Ask, Trials } from './trials.ts';
import { inventCalls } from './uncalled.ts';
import { bestUnits, type Host, hostAmong, wordsIn } from './units.ts';
import { type Versions, versionsOf } from './versions.ts';

interface Plan extends Versions {
  readonly change: Change;
  readonly host: Host;
  /** Those whose calls are recorded. The host's is the first. */
  readonly units: readonly [UnitOutcome, ...UnitOutcome[]];
  readonly wordsInTests: ReadonlySet<string>;
}

/** Compares files of one language, through `users`: the units of one project that use them. */
export async function compareInProject(
  runs: Runs,
  adapter: Adapter,
  request: CompareRequest,
  users: readonly UnitOutcome[],
): Promise<Comparison> {
  const { before, after, files } = request;
  const isSource = (file: string): boolean =>
    languageOf(file)?.name === adapter.language && after.has(file) && (files.includes(file) || !belongsToTests(file));
  const usedBy = ({ trace }: UnitOutcome): string[] => [
    ...trace.loads,
    ...trace.reads.filter((file) => files.includes(file)),
  ];
  const untraced = users.flatMap((unit) => (unit.trace.loads.length === 0 ? unit.files.map(({ file }) => file) : []));
  const imported = (await adapter.loadedBy?.(untraced, after)) ?? [];
  const loaded = unique([...users.flatMap(usedBy), ...imported])
    .filter(isSource)
    .sort();
  const change = await readChange(adapter, request, files, loaded);
  const best = await bestUnits(users, change, after);
  const wordsInTests = await wordsIn(best, after);
  const versions = await versionsOf(adapter, request, change, { loaded, wordsInTests });
  const host = hostAmong([...best, ...users], adapter.language, versions.after.sources);
  let results = new Map<Target, Result>();
  if (host) {
    const units = [host.unit, ...best.filter((unit) => unit !== host.unit)] as const;
    const earlier = await runs.withOwnRuns(versions.before, units);
    const later = { ...versions.after, runs: units };
    results = await callBoth(runs, { ...versions, before: earlier, after: later, change, host, units, wordsInTests });
  }

  const isUnread = (file: string, tree: Tree, read: readonly SourceFile[]): boolean =>
    tree.has(file) && !read.some((source) => source.file === file);
  const unread = files.filter((file) => isUnread(file, before, change.before) || isUnread(file, after, change.after));
  return joined([
    summarise(results, change, versions, adapter.spelling),
    noneCompared(unread, 'its syntax could not be read'),
  ]);
}

async function callBoth(
  runs: Runs,
  { before, after, typeFiles, change, host, units, wordsInTests }: Plan,
): Promise<Map<Target, Result>> {
  const regions = regionsNearChange({ before, after }, change);
  const watched = new Set(regions.filter(({ side }) => side === 'after').map(({ mark }) => mark));
  const roots = after.sources.flatMap((source) => after.rootsOf(source));
  if (!roots.some(({ isWanted }) => isWanted || watched.size > 0)) return new Map();
  const neighbours = host.unit.files.flatMap(({ file, tests }) => (file !== host.file && tests.length > 0 ? file : []));
  const hostFile = { file: host.file, text: (await after.tree.text(host.file)) ?? '', neighbours };

  const recorded = seedsAmong(await runs.record(after, units, watched));
  const all = [...recorded, ...inventCalls(recorded, change, after.loaded)];

  const privateNames = new Set([...after.sources, ...before.sources].flatMap((source) => source.privateNames));
  const testFiles = units.flatMap((unit) => unit.files.map(({ file }) => file));
  const isEdited = (file: string): boolean => before.tree.entry(file)?.oid !== after.tree.entry(file)?.oid;
  const typed = [...after.sources, ...typeFiles];
  const signatures = new Signatures(change, testFiles.some(isEdited), typed);
  const targets = targetsOf(all, { change, sources: after.sources, signatures, regions });
  const seen = [
    ...all.map(({ call }) => signatures.withoutNewArguments(call)),
    ...targets.flatMap(({ widened }) => widened),
  ];
  const closedTypes = new Set(typed.flatMap((source) => source.closedTypes));
  const closedRoles = seen.flatMap((call) => signatures.rolesOfType(call, closedTypes));
  const changed = [...change.edited, ...change.outdated].map(({ declaration }) => declaration);
  const readByChange = new Set(changed.flatMap(({ tokens }) => fieldsReadIn(tokens)));
  const relevance: Relevance = {
    isPublic: (name) => !name.startsWith('_') && !privateNames.has(name),
    isRead: (name) => wordsInTests.has(name),
    isReadByChange: (name) => readByChange.has(name),
    isChanged: (name) => changed.some((declaration) => shortName(declaration.name) === name),
    hasAccidentalOrder: change.outdated.some(({ declaration }) => declaration.tokens.join(' ').includes('( set (')),
  };
  const ask: Ask = (job) =>
    Promise.all([runs.answer(before, job, host.unit, hostFile), runs.answer(after, job, host.unit, hostFile)]);
  return searchForDifferences(targets, {
    signatures,
    domain: new Domain(seen, literalsOf(change, typed), closedRoles),
    trials: new Trials(ask, relevance),
    regions,
  });
}

/** The names that follow a dot and are not assigned to. Code that takes `this` apart may read any name that it has. */
function fieldsReadIn(tokens: Tokens): Tokens {
  if (tokens.join(' ').includes('} = this')) return tokens;
  return tokens.filter((_, at) => tokens[at - 1]?.endsWith('.') && tokens[at + 1] !== '=');
}
