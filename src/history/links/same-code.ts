import type { Tree } from '../../git/tree.ts';
import type { Tokens } from '../../syntax/types.ts';
import type { Edits } from '../edits.ts';
import { codeAt, link, type Linked, type Target } from './link.ts';
import { renamedParameters } from './parameters.ts';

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
    if (!isRenamedKeyword(edits, was, at, is[at]) && !(await leadsAlike(edits, old, is[at], renamed))) return false;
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

/** The later tree lacks the old target, and the earlier tree lacked the new one. Otherwise they are two things. */
async function hasMoved({ before, after }: Edits, old: Target, now: Target): Promise<boolean> {
  const has = async (tree: Tree, target: Target): Promise<boolean> =>
    target.name === '' ? tree.has(target.file) : (await codeAt(tree, target)) !== undefined;
  return !(await has(after, old)) && !(await has(before, now));
}

/** `discount(pct=5)` becomes `discount(percent=5)`, and `discount` renamed that parameter. */
function isRenamedKeyword({ source }: Edits, code: Linked, at: number, now: unknown): boolean {
  if (code[at + 1] !== '=' || (code[at - 1] !== '(' && code[at - 1] !== ',')) return false;
  let depth = 0;
  const opening = code
    .slice(0, at)
    .findLastIndex((token) => (depth += Number(token === ')') - Number(token === '(')) < 0);
  const called = code[opening - 1];
  const callee = typeof called === 'object' ? called.name : called;
  return renamedParameters(source.diffs).some(
    (one) => one.callee === callee && one.old === code[at] && one.now === now,
  );
}
