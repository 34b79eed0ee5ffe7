import type { Edits } from '../history/edits.ts';
import { indirectChanges } from '../history/indirect/index.ts';
import { moduleName } from '../history/naming.ts';
import { overriders } from '../history/overrides.ts';
import { type FileDiff, isCode, ownName, renamedName } from '../syntax/declaration-diff.ts';
import { withNumberedLocals } from '../syntax/locals.ts';
import type { Declaration, Tokens } from '../syntax/types.ts';
import { groupBy } from '../system/collections.ts';
import { linksToSameCode } from './same-links.ts';

/** Whether a commit leaves the same program: it only moves code, renames it throughout, or deletes what is not used. */
export async function isSameProgram(edits: Edits): Promise<boolean> {
  const { source } = edits;
  if (!source.behaviour) return true;
  if (!source.onlyDeletes && !(await onlyMovesCode(edits))) return false;
  if ((await indirectChanges(edits)).length > 0) return false;
  // A method that is deleted or renamed may uncover the one that it overrode.
  return (await overriders(source.diffs, 'gone', edits.after)).length === 0;
}

async function onlyMovesCode(edits: Edits): Promise<boolean> {
  const { diffs, unparsed } = edits.source;
  const blobs = (side: 'before' | 'after'): string =>
    unparsed
      .flatMap((file) => file[side]?.oid ?? [])
      .sort()
      .join();
  const keepsOrder = diffs.every(({ reordered }) => reordered.every(({ kind }) => kind !== 'statement'));
  if (blobs('before') !== blobs('after') || !keepsOrder) return false;

  const renamed = renamedDeclarations(edits.source);
  return (hasSameTokens(diffs, renamed) && wiringFollows(edits)) || linksToSameCode(edits, renamed);
}

function hasSameTokens(diffs: readonly FileDiff[], renamed: ReadonlyMap<string, string>): boolean {
  const spelled = (side: 'gone' | 'added'): { name: string; tokens: Tokens }[] =>
    diffs.flatMap((diff) => {
      const outer = new Set([...diff.before, ...diff.after].map(({ name }) => name));
      return diff[side].filter(isCode).map(({ name, tokens }) => ({ name, tokens: withNumberedLocals(tokens, outer) }));
    });
  const heirs = groupBy(spelled('added'), ({ name }) => name);
  const allHaveHeirs = spelled('gone').every(({ name, tokens }) => {
    const namesakes = heirs.get(renamedName(name, renamed)) ?? heirs.get(name) ?? [];
    const isHeir = (heir: { tokens: Tokens }): boolean =>
      heir.tokens.length === tokens.length &&
      tokens.every((token, at) => [token, renamed.get(token)].includes(heir.tokens[at]));
    const at = namesakes.findIndex(isHeir);
    return at >= 0 && namesakes.splice(at, 1).length > 0;
  });
  return allHaveHeirs && [...heirs.values()].every((left) => left.length === 0);
}

/** A key of an object is data that others see, so only the renames of declarations count. */
function renamedDeclarations({ diffs, renamed }: Edits['source']): Map<string, string> {
  const declared = new Set(diffs.flatMap(({ gone }) => gone.map(({ name }) => ownName(name))));
  return new Map([...renamed].filter(([old]) => declared.has(old)));
}

/** Every name that is now imported or exported from another place still leads to the same code. */
function wiringFollows(edits: Edits): boolean {
  const { source, files } = edits;
  const { diffs, moved, renamed } = source;
  const displaced = new Set([
    ...renamed.keys(),
    ...diffs.flatMap(({ gone }) => gone.filter(isCode).map(({ name }) => name)),
    ...diffs.filter(({ gone }) => gone.some(isCode)).map(({ path }) => moduleName(path)),
    ...files.filter(({ after }) => !after).map(({ path }) => moduleName(path)),
  ]);
  const wiring = (side: 'gone' | 'added', some: readonly FileDiff[]): Declaration[] =>
    some.flatMap((diff) => diff[side].filter((one) => !isCode(one)));
  const wordsOf = ({ tokens }: Declaration): string[] => tokens.join(' ').match(/[\p{L}\d_$-]+/gu) ?? [];

  return diffs.every((diff) =>
    wiring('added', [diff]).every((later) => {
      // A file that moved finds its earlier self among the deleted ones.
      const homes = diff.isNew ? diffs.filter(({ isDeleted }) => isDeleted) : [diff];
      const earlier = wiring('gone', homes).filter(
        ({ name, exported }) => name === later.name && exported === later.exported,
      );
      if (earlier.length === 0) return !shadowsGlobal(later, diff);
      const keepsTarget = (old: Declaration): boolean =>
        wordsOf(old).some((word) => displaced.has(word)) ||
        (moved && diff.isNew && wordsOf(old).slice(-2).join() === wordsOf(later).slice(-2).join());
      return later.name === '*' || earlier.some(keepsTarget);
    }),
  );
}

/** Code that stays as it was used this name, and nothing in its file declared it. */
function shadowsGlobal({ name, exported }: Declaration, { before, kept }: FileDiff): boolean {
  if (exported || before.some((one) => one.name === name)) return false;
  return kept.some(({ tokens }) => tokens.some((token, at) => token === name && tokens[at - 1] !== '.'));
}
