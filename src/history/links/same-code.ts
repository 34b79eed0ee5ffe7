import { isCode, ownName } from '../../syntax/declaration-diff.ts';
import { parameterNames } from '../../syntax/parameters.ts';
import type { Tokens } from '../../syntax/types.ts';
import type { Edits } from '../edits.ts';
import { declarationsOf, link, type Target } from './link.ts';

/** The languages whose imports can be followed. */
export const LINKED = /\.(?:py|go|[cm]?[jt]sx?)$/;

interface Code {
  readonly file: string;
  readonly tokens: Tokens;
}

/** Whether two pieces of code differ only in how they reach the same things, and in the commit's `renamed` names. */
export async function isSameOnceLinked(
  edits: Edits,
  earlier: Code,
  later: Code,
  renamed: ReadonlyMap<string, string>,
): Promise<boolean> {
  if (!LINKED.test(later.file)) return false;
  const [was, is] = await Promise.all([
    link(edits.before, earlier.file, earlier.tokens),
    link(edits.after, later.file, later.tokens),
  ]);
  if (was.length !== is.length) return false;
  for (const [at, old] of was.entries()) {
    if (old === is[at]) continue;
    const isKeyword = typeof old === 'string' && was[at + 1] === '=' && renamesParameter(edits, old, is[at]);
    if (!isKeyword && !(await leadsAlike(edits, old, is[at], renamed))) return false;
  }
  return true;
}

/** Whether a name of the earlier tree and one of the later tree mean the same thing. */
export async function leadsAlike(
  edits: Edits,
  old: Target | string | undefined,
  now: Target | string | undefined,
  renamed: ReadonlyMap<string, string>,
): Promise<boolean> {
  if (typeof old === 'string' && typeof now === 'string') return [old, renamed.get(old)].includes(now);
  if (typeof old !== 'object' || typeof now !== 'object') return false;
  if (![old.name, renamed.get(old.name)].includes(now.name)) return false;
  return old.file === now.file || hasMoved(edits, old, now);
}

/** It is no longer where it was, and was not yet where it is. */
async function hasMoved({ before, after }: Edits, old: Target, now: Target): Promise<boolean> {
  const [stays, wasThere] = await Promise.all(
    (
      [
        [after, old],
        [before, now],
      ] as const
    ).map(async ([tree, { file, name }]) =>
      name === '' ? tree.has(file) : (await declarationsOf(tree, file)).some((one) => isCode(one) && one.name === name),
    ),
  );
  return !stays && !wasThere;
}

function renamesParameter({ source }: Edits, old: string, now: unknown): boolean {
  return source.diffs.some(({ path, gone, added }) =>
    gone.some((earlier) => {
      const later = added.find(({ name, kind }) => kind === 'function' && ownName(name) === ownName(earlier.name));
      const at = parameterNames(earlier.tokens).indexOf(old);
      return path.endsWith('.py') && later !== undefined && at >= 0 && parameterNames(later.tokens)[at] === now;
    }),
  );
}
