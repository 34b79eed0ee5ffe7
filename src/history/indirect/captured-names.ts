import { type FileDiff, isCode } from '../../syntax/declaration-diff.ts';
import { sameTokens } from '../../syntax/kit/tokens.ts';
import type { Declaration } from '../../syntax/types.ts';
import type { Edits } from '../edits.ts';
import { targetOf } from '../links/link.ts';
import { leadsAlike, LINKED } from '../links/same-code.ts';
import type { IndirectChange } from './types.ts';

/** The code that moved into a file where one of the names that it uses already means something else. */
export async function capturedNames(edits: Edits): Promise<IndirectChange[]> {
  const { diffs } = edits.source;
  const origins = new Map(diffs.flatMap((diff) => diff.gone.filter(isCode).map(({ name }) => [name, diff] as const)));
  const found: IndirectChange[] = [];
  for (const home of diffs) {
    for (const code of home.added.filter(isCode)) {
      const origin = origins.get(code.name);
      if (!origin || home.gone.some((one) => isCode(one) && one.name === code.name)) continue;
      for (const used of home.kept.filter(({ name }) => code.tokens.includes(name))) {
        const reason = `it moves code to another \`${used.name}\``;
        if (await meansAnother(used, origin, home, edits)) found.push({ file: home.path, code, reason });
      }
    }
  }
  return found;
}

async function meansAnother(later: Declaration, origin: FileDiff, home: FileDiff, edits: Edits): Promise<boolean> {
  const earlier = origin.before.filter(({ name }) => name === later.name);
  if (earlier.length === 0) return false;
  if (isCode(later) && earlier.some(isCode)) return !earlier.some(({ tokens }) => sameTokens(tokens, later.tokens));
  if (!LINKED.test(home.path)) return false;
  const was = await targetOf(edits.before, origin.path, later.name);
  const is = await targetOf(edits.after, home.path, later.name);
  return !(await leadsAlike(edits, was, is, new Map()));
}
