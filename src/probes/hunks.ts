import type { Tree } from '../git/tree.ts';
import type { Edits } from '../history/edits.ts';
import type { TestRun } from '../ledger/types.ts';
import type { Outcomes } from '../replay/outcomes.ts';
import type { Replay } from '../replay/replay.ts';
import { mayUse } from '../replay/selection.ts';
import type { FileDiff } from '../syntax/declaration-diff.ts';
import { outlineOf } from '../syntax/index.ts';
import { sameTokens } from '../syntax/kit/tokens.ts';
import { withNumberedLocals } from '../syntax/locals.ts';
import { applyEdits } from '../syntax/spans.ts';
import type { Declaration, TextEdit } from '../syntax/types.ts';
import { groupBy } from '../system/collections.ts';
import { type Alone, aloneIn } from './alone.ts';
import { partsOfChange } from './changed-lines.ts';
import { breaksATest } from './faulty-run.ts';

/** Each hunk costs a run of some tests. Past this many, the rest count as needed. */
const RUN_LIMIT = 10;

/** A part of a commit, as the edit to its later text that takes it back. */
export interface Hunk extends TextEdit {
  readonly file: string;
  /** The smaller hunks that it is made of. */
  readonly parts: readonly Hunk[];
}

export interface Unneeded {
  readonly hunks: readonly Hunk[];
  /** The commit's tree without them. Every test that passes on the commit passes here too. */
  readonly without: Tree;
}

export interface Green {
  readonly edits: Edits;
  readonly outcomes: Outcomes;
  /** The tests that it made pass. They run first. */
  readonly closing: readonly TestRun[];
  /** The tree where the range began. A stub that it lacks is new code. */
  readonly start: Tree;
}

/** Takes back each change that a green makes to existing code, and finds those that no test needs. */
export async function unneededHunks(replay: Replay, green: Green): Promise<Unneeded> {
  const { edits, outcomes, closing } = green;
  const hunks = (await Promise.all(edits.source.diffs.map((diff) => hunksOf(green, diff)))).flat();
  const unneeded: Hunk[] = [];
  let runs = 0;
  let closingAlone: Promise<Alone<TestRun> | undefined> | undefined;

  const isNeeded = async (hunk: Hunk): Promise<boolean> => {
    const seeded = { sound: edits.after, faulty: await takeBack(edits.after, [...unneeded, hunk]) };
    const alone = await (closingAlone ??= aloneIn(replay, edits.after, closing));
    const seededAlone = alone && { sound: alone.on(seeded.sound), faulty: alone.on(seeded.faulty) };
    if (seededAlone && (await breaksATest(replay, seededAlone, alone.units))) return true;

    const users = outcomes.units.filter(({ trace }) => mayUse(trace, hunk.file));
    const first = users.filter(({ files }) => files.some(({ file }) => closing.some((test) => test.file === file)));
    const rest = users.filter((unit) => !first.includes(unit));
    // A test that goes through a build or another process costs more, so it waits for the others.
    const direct = first.filter(({ trace }) => trace.beyond !== 'subprocess');
    for (const units of [direct, first.filter((unit) => !direct.includes(unit)), rest]) {
      if (await breaksATest(replay, seeded, units)) return true;
    }
    return false;
  };
  const onlyChange = hunks.length === 1 && changesOneThing(edits) ? hunks[0] : undefined;
  // The coarsest go first, so that hunks which need each other are tried together.
  for (let level = hunks; level.length > 0;) {
    const needed: Hunk[] = [];
    for (const hunk of level) {
      const isKept = hunk === onlyChange || runs++ >= RUN_LIMIT || (await isNeeded(hunk));
      (isKept ? needed : unneeded).push(hunk);
    }
    level = needed.flatMap(({ parts }) => parts);
  }
  return { hunks: unneeded, without: await takeBack(edits.after, unneeded) };
}

function changesOneThing({ source, data }: Edits): boolean {
  const written = source.diffs.flatMap(({ added, gone }) =>
    added.filter(({ kind, name }) => kind !== 'wiring' || gone.some((old) => old.name === name)),
  );
  return written.length + source.unparsed.length + data.length <= 1;
}

async function takeBack(tree: Tree, hunks: readonly Hunk[]): Promise<Tree> {
  const files = [...groupBy(hunks, ({ file }) => file)].map(
    async ([file, some]) => [file, applyEdits((await tree.text(file)) ?? '', some)] as const,
  );
  return tree.with(await Promise.all(files));
}

/** A file's changes to code that existed: the file, then each declaration, then each run of lines. */
async function hunksOf({ edits, start }: Green, diff: FileDiff): Promise<Hunk[]> {
  const file = diff.path;
  const [earlier, later] = await Promise.all([edits.before.text(file), edits.after.text(file)]);
  if (earlier === undefined || later === undefined) return [];
  const atStart = (await outlineOf(start, file))?.declarations ?? [];
  const isNewStub = ({ name, stub }: Declaration): boolean =>
    stub === 'throws' || (stub !== undefined && !atStart.some((one) => one.name === name));
  const gone = diff.gone.filter((one) => !isNewStub(one));

  const heirs = groupBy(diff.added, ({ kind, name }) => `${kind} ${name}`);
  const outer = new Set(diff.before.map(({ name }) => name));
  const edited = gone.flatMap((old): Hunk[] => {
    const heir = heirs.get(`${old.kind} ${old.name}`)?.shift();
    if (!heir || old.kind === 'class') return [];
    if (sameTokens(withNumberedLocals(old.tokens, outer), withNumberedLocals(heir.tokens, outer))) return [];
    const text = earlier.slice(...old.span);
    const parts = partsOfChange(text, later, heir.span).map((edit) => ({ ...edit, file, parts: [] }));
    return [{ file, span: heir.span, text, parts }];
  });
  // One statement may declare several names.
  const rewritten = [...new Map(edited.map((hunk) => [hunk.span.join(), hunk])).values()];

  // A deleted member, or a new one that overrides, goes back only with its file.
  const addsMember = diff.added.some(({ name }) => name.includes('.') || name === '');
  const changesMore = gone.length > edited.length || addsMember || rewritten.length > 1;
  const hasCompany = edits.source.diffs.filter(({ changed }) => changed).length > 1;
  const holdsTests = edits.inline.includes(file);
  const isWorthTrying = changesMore && hasCompany && !holdsTests;
  return isWorthTrying ? [{ file, span: [0, later.length], text: earlier, parts: rewritten }] : rewritten;
}
