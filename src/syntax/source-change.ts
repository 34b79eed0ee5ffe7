import { groupBy, unique } from '../system/collections.ts';
import { beyondStubs } from './beyond-stubs.ts';
import { diffFile, type FileDiff, isCode, renamedName, type SourceFile } from './declaration-diff.ts';
import { onlyDeletesIn } from './deletions.ts';
import { languageOf } from './index.ts';
import { includesInOrder, sameTokens } from './kit/tokens.ts';
import { findRenames } from './renames.ts';
import { swappedWordsIn } from './swapped-words.ts';
import type { Declaration, Outline, Tokens } from './types.ts';

export interface SourceChange {
  /** Anything changed but erased types, new types, comments, formatting and the order of imports. */
  readonly behaviour: boolean;
  /** Each file that a parser reads, with its types among its declarations. */
  readonly diffs: readonly FileDiff[];
  /** What a red commit may not do. It may add stubs, constants, imports and exports, and edit a stub that throws. */
  readonly beyondStubs: { path: string; line: number; name: string }[];
  /** The only change is that whole functions, classes, methods or files went, with what nothing else used. */
  readonly onlyDeletes: boolean;
  /** The names that no changed file declares any more, and that were not renamed. */
  readonly deleted: string[];
  /** The names that are no longer exported, though their code is as it was. */
  readonly madePrivate: string[];
  /** Identifiers that were renamed consistently, from old to new: declarations, methods and object keys. */
  readonly renamed: Map<string, string>;
  /** A declaration or a whole file went from one path to another. */
  readonly moved: boolean;
}

/** What a commit did to source files. An outline is undefined where its file is absent. `tests` help to show renames. */
export function compareSource(files: readonly SourceFile[], tests: readonly SourceFile[] = []): SourceChange {
  const diffs = joinConverted(files).map(diffFile);
  const named = joinConverted(files).map(({ path, before, after }) =>
    diffFile({ path, before: withTypes(before), after: withTypes(after) }),
  );
  const retyped = files.flatMap(editedTypes);
  const behaviour = diffs.some((diff) => diff.changed) || retyped.length > 0;
  const renamed = findRenames(named, swappedWordsIn(tests));
  const declared = new Set(
    named.flatMap(({ after }) => after.filter((one) => isCode(one) || one.exported).map(({ name }) => name)),
  );
  const gone = unique(named.flatMap((diff) => diff.gone.filter(isCode).map(({ name }) => name)));
  const deleted = gone.filter((name) => name && !declared.has(name) && !declared.has(renamedName(name, renamed)));
  return {
    behaviour,
    diffs: named,
    beyondStubs: [
      ...diffs.flatMap((diff) => beyondStubs(diff).map(({ line, name }) => ({ path: diff.path, line, name }))),
      ...retyped.filter(({ isReplaced }) => isReplaced).map(({ path, line, name }) => ({ path, line, name })),
    ],
    onlyDeletes: behaviour && retyped.length === 0 && onlyDeletesIn(diffs),
    deleted,
    madePrivate: diffs.flatMap(({ hidden }) => hidden.map(({ name }) => name)),
    renamed,
    moved: hasMove(named, renamed),
  };
}

/** `cart.js` that becomes `cart.ts` is one file, edited. */
function joinConverted(files: readonly SourceFile[]): SourceFile[] {
  const modules = groupBy(files, ({ path }) => path.replace(/\.[cm]?[jt]sx?$/, '.js'));
  return [...modules.values()].flatMap((same) => {
    const [old, converted] = [same.find(({ after }) => !after), same.find(({ before }) => !before)];
    return same.length === 2 && old && converted ? { ...converted, before: old.before } : same;
  });
}

/**
 * Where types are compiled in, one that changes can change what its users do. A red may still add to a type, or change
 * a member, so that its test compiles. It may not replace one, as `Cents int64` by `Cents float64`.
 */
function editedTypes({ path, before, after }: SourceFile): (Declaration & { path: string; isReplaced: boolean })[] {
  if (languageOf(path)?.erasesTypes) return [];
  const earlier = groupBy(before?.types ?? [], ({ name }) => name);
  return (after?.types ?? []).flatMap((later) => {
    const namesakes = earlier.get(later.name) ?? [];
    if (namesakes.length === 0 || namesakes.some(({ tokens }) => sameTokens(tokens, later.tokens))) return [];
    const onlyGains = namesakes.some(({ tokens }) => includesInOrder(later.tokens, tokens));
    if (onlyGains && namesakes.some(({ tokens }) => sameTokens(withoutDerives(tokens), withoutDerives(later.tokens))))
      return [];
    return { ...later, path, isReplaced: later.kind === 'class' && !onlyGains };
  });
}

/** A further `#[derive(Debug)]` gives a type something new, and changes nothing that it had. */
function withoutDerives(tokens: Tokens): Tokens {
  const at = tokens.indexOf('derive');
  return at < 0
    ? tokens
    : withoutDerives([...tokens.slice(0, Math.max(at - 2, 0)), ...tokens.slice(tokens.indexOf(']', at) + 1 || at + 1)]);
}

function withTypes(outline: Outline | undefined): Outline | undefined {
  return outline?.types ? { ...outline, declarations: [...outline.declarations, ...outline.types] } : outline;
}

function hasMove(diffs: readonly FileDiff[], renamed: ReadonlyMap<string, string>): boolean {
  const identity = (one: Declaration, name: string): string =>
    isCode(one) && name && name !== 'default' ? name : one.tokens.join(' ');
  const arrivals = new Set(
    diffs.flatMap(({ before, added, isNew }) => {
      const had = new Set(before.filter(isCode).map(({ name }) => renamedName(name, renamed)));
      return added
        .filter((one) => (isCode(one) ? !one.name || !had.has(one.name) : isNew && one.exported))
        .map((one) => identity(one, one.name));
    }),
  );
  return diffs.some(({ gone, after, isDeleted }) => {
    const stays = new Set(after.filter(isCode).map((one) => identity(one, one.name)));
    const left = gone
      .filter((one) => isCode(one) || isDeleted)
      .map((one) => identity(one, renamedName(one.name, renamed)));
    return left.some((key) => arrivals.has(key) && !stays.has(key));
  });
}
