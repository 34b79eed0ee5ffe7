import type { Tree } from '../../git/tree.ts';
import { type Edits, readEdits } from '../../history/edits.ts';
import { forkOf } from '../../history/fork.ts';
import { functionChanges, functionsIn, outermost, type SourceFunction } from '../../history/functions.ts';
import { asOneString, entryOf, type Place } from '../../history/places.ts';
import { executionOf, reachOf } from '../../probes/execution.ts';
import type { Reach } from '../../probes/reach.ts';
import { reached } from '../../replay/narrow.ts';
import { ownName } from '../../syntax/declaration-diff.ts';
import { languageOf } from '../../syntax/index.ts';
import { contains } from '../../syntax/spans.ts';
import type { Tokens } from '../../syntax/types.ts';
import { subtract, unique } from '../../system/collections.ts';
import type { CommitFacts, Trail } from '../../trail/facts.ts';
import type { RuleTools } from '../../trail/walk.ts';
import { isCalledFor } from './called-for.ts';
import { type Lineage, lineagesOf } from './lineage.ts';

/** Code that no passing test executes, and the commit that wrote it. */
export interface Untested extends Place {
  readonly commit: CommitFacts;
  /** It is a new function that other code can call. */
  readonly isNewExport: boolean;
}

/** A function is extracted, and not new, where this share of it left other functions in the same commit. */
const EXTRACTED_SHARE = 0.75;

/** The code that the range wrote, and that no passing test executes at the head. */
export async function untestedAtHead(trail: Trail, tools: RuleTools): Promise<Untested[]> {
  const { commits, head } = trail;
  noteUnknownLanguages(trail, tools);
  const lineages = await lineagesOf(commits, head);
  if (lineages.length === 0) return [];
  const looking = { scope: trail.scope, flakyFiles: [...trail.flaky.values()].map(({ file }) => file) };
  const reach = await reachOf(
    tools.replay,
    head.tree,
    lineages.map(({ fn }) => fn.file),
    looking,
  );
  const entered = new Map(lineages.map(({ fn }) => [fn, reach.executes(fn.file, entryOf(fn).span)]));

  // Only a new export can be an error, so only that is worth a run where coverage is blind.
  const isNew = ({ fn, versions }: Lineage): boolean => fn.exported && versions.some(({ before }) => !before);
  const doubted = lineages.filter((one) => isNew(one) && entered.get(one.fn) === undefined).map(({ fn }) => fn);
  const { unexecuted, doubt } = await executionOf(tools.replay, head.tree, outermost(doubted).map(entryOf), looking);
  for (const { fn } of unexecuted) if (fn) entered.set(fn, false);
  if (doubt !== undefined) tools.notChecked({ rule: 'untested-code', reason: doubt });

  const idle = new Set(outermost(lineages.map(({ fn }) => fn).filter((fn) => entered.get(fn) === false)));
  const found = lineages.filter(({ fn }) => entered.get(fn)).flatMap((lineage) => untakenBranches(lineage, reach));
  if (idle.size === 0) return found;

  // One commit may copy a function and another delete the original, or one delete it and another put it back.
  const net = await functionChanges(await readEdits(tools.kinds, forkOf(commits), head.tree));
  const written = new Map(net.filter(({ changed }) => changed).map((change) => [change.after.key, change]));
  for (const { fn, versions } of lineages.filter((one) => idle.has(one.fn) && written.has(one.fn.key))) {
    const origin = written.get(fn.key)?.before ? undefined : versions.find(({ before }) => !before);
    if (await lostItsTest(fn, commits)) continue;
    const isOverridden = [...entered].some(([other, ran]) => ran && overrides(other, fn));
    const isExport = origin !== undefined && fn.exported && !isOverridden;
    const isNewExport =
      isExport && !(await isExtracted(origin.after, origin.commit.edits)) && !(await isCalledFor(head.tree, fn));
    found.push({ ...entryOf(fn), commit: (origin ?? versions[0]).commit, isNewExport });
  }
  return found;
}

/** A test executed it until a commit broke or disabled that test. The fault is that commit's, under another rule. */
async function lostItsTest({ file, key }: SourceFunction, commits: readonly CommitFacts[]): Promise<boolean> {
  for (const { moves, parent } of commits) {
    const lost = moves.flatMap(({ event, before }) =>
      (event === 'regressed' || event === 'disabled') && before ? before.file : [],
    );
    if (lost.length === 0 || !parent) continue;
    const then = (await functionsIn(parent.tree, file)).find((one) => one.key === key);
    const coverages = lost.flatMap((test) => parent.ledger.outcomes.files.get(test)?.unit.coverage?.[file] ?? []);
    if (then && coverages.some((coverage) => reached(coverage, entryOf(then).span))) return true;
  }
  return false;
}

/** A method that only throws is how some languages spell an abstract one. */
function overrides(method: SourceFunction, stub: SourceFunction): boolean {
  return stub.stub !== undefined && stub.name.includes('.') && ownName(method.name) === ownName(stub.name);
}

/** The branches of a function that no test takes, each with the commit that wrote it. */
function untakenBranches({ fn, versions }: Lineage, reach: Reach): Untested[] {
  const untaken = fn.branches.filter(({ span }) => reach.executes(fn.file, span) === false);
  return untaken.flatMap(({ line, span, tokens }): Untested | [] => {
    if (untaken.some((other) => other.span !== span && contains(other.span, span))) return [];
    const code = asOneString(tokens);
    const holdsIt = (version?: SourceFunction): boolean => !!version && asOneString(version.tokens).includes(code);
    const commit = versions.find(({ before, after }) => holdsIt(after) && !holdsIt(before))?.commit;
    return commit ? { kind: 'branch', file: fn.file, span, line, fn, commit, isNewExport: false } : [];
  });
}

async function isExtracted(fn: SourceFunction, { before, after, files }: Edits): Promise<boolean> {
  const runsIn = async (tree: Tree): Promise<string[]> => {
    const functions = (await Promise.all(files.map(({ path }) => functionsIn(tree, path)))).flat();
    const others = functions.filter(({ parent, key }) => parent === undefined && key !== fn.key);
    return others.flatMap(({ tokens }) => runsOf(tokens));
  };
  const left = subtract(await runsIn(before), await runsIn(after));
  const own = runsOf(fn.tokens.slice(fn.tokens.indexOf(')') + 1));
  return !fn.stub && own.length > 0 && subtract(own, left).length <= own.length * (1 - EXTRACTED_SHARE);
}

/** Each pair of neighbouring tokens, less those that only mark out statements. */
function runsOf(tokens: Tokens): string[] {
  const words = tokens.filter((token) => !/^(?:[{};]|=>|return)$/.test(token));
  return words.slice(1).map((token, at) => `${words[at]} ${token}`);
}

function noteUnknownLanguages({ commits, head }: Trail, { notChecked }: RuleTools): void {
  const paths = commits.flatMap(({ edits }) =>
    edits.files.filter(({ kind }) => kind === 'source').map(({ path }) => path),
  );
  const [first, ...others] = unique(paths).filter((path) => head.tree.has(path) && !languageOf(path));
  if (first === undefined) return;
  const files = others.length > 0 ? `${first} and ${others.length} more` : first;
  notChecked({
    rule: 'untested-code',
    reason: `The functions of ${files} cannot be read: the language is not supported.`,
  });
}
