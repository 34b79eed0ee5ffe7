import type { Edits } from '../history/edits.ts';
import { rewiredExports } from '../history/links/imports.ts';
import { targetOf } from '../history/links/link.ts';
import { isSameOnceLinked, leadsAlike, LINKED } from '../history/links/same-code.ts';
import { type FileDiff, isCode, renamedName } from '../syntax/declaration-diff.ts';
import { sameTokens } from '../syntax/kit/tokens.ts';
import type { Declaration } from '../syntax/types.ts';
import { groupBy } from '../system/collections.ts';

/** Whether the changed files hold the code that they held, once each import is followed to what it names. */
export async function linksToSameCode(edits: Edits, renamed: ReadonlyMap<string, string>): Promise<boolean> {
  const { diffs } = edits.source;
  if (!diffs.every(({ path }) => LINKED.test(path))) return false;
  const codeIn = (side: 'before' | 'after'): (Declaration & { file: string })[] =>
    diffs.flatMap((diff) => diff[side].filter(isCode).map((one) => ({ ...one, file: diff.path })));
  const heirs = groupBy(codeIn('after'), ({ name }) => name);

  // What was edited goes first, since most commits fail on that.
  const edited = new Set(diffs.flatMap(({ gone }) => gone.map(({ tokens }) => tokens)));
  const editedFirst = ({ tokens }: Declaration): number => Number(!edited.has(tokens));
  for (const earlier of codeIn('before').sort((a, b) => editedFirst(a) - editedFirst(b))) {
    const namesakes = heirs.get(renamedName(earlier.name, renamed)) ?? heirs.get(earlier.name) ?? [];
    // Most often it is the one that has not changed.
    const unchangedFirst = (later: Declaration): number => Number(!sameTokens(later.tokens, earlier.tokens));
    let heir: Declaration | undefined;
    for (const later of namesakes.toSorted((a, b) => unchangedFirst(a) - unchangedFirst(b))) {
      if (!heir && (await isSameOnceLinked(edits, earlier, later, renamed))) heir = later;
    }
    if (!heir) return false;
    namesakes.splice(
      namesakes.findIndex((one) => one === heir),
      1,
    );
  }
  const keepExports = await Promise.all(diffs.map((diff) => keepsExports(diff, edits, renamed)));
  return [...heirs.values()].every((left) => left.length === 0) && !keepExports.includes(false);
}

/** Each name that the file goes on passing to others leads where it did. */
async function keepsExports(diff: FileDiff, edits: Edits, renamed: ReadonlyMap<string, string>): Promise<boolean> {
  const { path } = diff;
  const answers = rewiredExports(diff).map(async (name) =>
    leadsAlike(edits, await targetOf(edits.before, path, name), await targetOf(edits.after, path, name), renamed),
  );
  return !(await Promise.all(answers)).includes(false);
}
