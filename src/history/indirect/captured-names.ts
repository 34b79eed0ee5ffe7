import { type FileDiff, isCode } from '../../syntax/declaration-diff.ts';
import { sameTokens } from '../../syntax/kit/tokens.ts';
import type { Declaration } from '../../syntax/types.ts';
import type { Edits } from '../edits.ts';
import { moduleName } from '../naming.ts';
import type { IndirectChange } from './types.ts';

/** The code that moved into a file where one of the names that it uses already means something else. */
export function capturedNames({ source: { diffs } }: Edits): IndirectChange[] {
  const origins = new Map(diffs.flatMap((diff) => diff.gone.filter(isCode).map(({ name }) => [name, diff] as const)));
  return diffs.flatMap((target) =>
    target.added.filter(isCode).flatMap((moved) => {
      const origin = origins.get(moved.name);
      if (!origin || target.gone.some((one) => isCode(one) && one.name === moved.name)) return [];
      const used = target.kept.filter(({ name }) => moved.tokens.includes(name));
      const captured = used.find((one) => meansAnother(one, target, origin));
      return captured
        ? { file: target.path, code: moved, reason: `it moves code to another \`${captured.name}\`` }
        : [];
    }),
  );
}

function meansAnother(later: Declaration, target: FileDiff, origin: FileDiff): boolean {
  const earlier = origin.before.filter(({ name }) => name === later.name);
  const isSame = (one: Declaration): boolean =>
    isCode(one) && isCode(later) ? sameTokens(one.tokens, later.tokens) : homeOf(one, origin) === homeOf(later, target);
  // Wiring that only exports a name says nothing of where it comes from.
  const binds = (one: Declaration): boolean => isCode(one) || !one.exported;
  return binds(later) && earlier.some(binds) && !earlier.some(isSame);
}

/** The module that defines a name: the file itself, or the last word of the import's path. */
function homeOf(one: Declaration, { path }: FileDiff): string | undefined {
  if (isCode(one)) return moduleName(path);
  const words = one.tokens.at(-1)?.match(/[\p{L}\d_$-]+/gu);
  return words?.findLast((word) => !/^(?:[cm]?[jt]sx?|index)$/.test(word));
}
