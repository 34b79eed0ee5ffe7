import type { Tree } from '../git/tree.ts';
import { type FileDiff, ownerName, ownName } from '../syntax/declaration-diff.ts';
import { IMPLICIT } from '../syntax/deletions.ts';
import { outlineOf } from '../syntax/index.ts';
import { isWord } from '../syntax/kit/tokens.ts';
import { sourceWhere } from '../syntax/mentions.ts';
import type { Declaration } from '../syntax/types.ts';

export interface Overrider {
  readonly file: string;
  readonly method: Declaration;
  /** The method that it stands in front of. Undefined where that is the language's own. */
  readonly inherited: Declaration | undefined;
}

/**
 * The methods that a commit adds to, or takes from, a class that stays, and that stand in front of another.
 * `other` is the tree in which the class lacks them.
 */
export async function overriders(
  diffs: readonly FileDiff[],
  side: 'added' | 'gone',
  other: Tree,
): Promise<Overrider[]> {
  const arrivals = new Set(diffs.flatMap(({ added }) => added.map(({ tokens }) => tokens.join())));
  const found: Overrider[] = [];
  for (const diff of diffs) {
    const counterparts = side === 'added' ? diff.before : diff.after;
    for (const method of diff[side].filter(({ name }) => !counterparts.some((one) => one.name === name))) {
      const owner = counterparts.find(({ name, kind }) => kind === 'class' && name === ownerName(method.name));
      if (!owner) continue;
      const word = ownName(method.name);
      const inherited = await inheritedBy(other, owner, word, new Set());
      // A method that is pulled up into the class above is still the one that runs.
      const isPulledUp =
        side === 'gone' &&
        inherited &&
        arrivals.has(method.tokens.join()) &&
        inherited.tokens.join() === method.tokens.join();
      if ((inherited || IMPLICIT.test(word)) && !isPulledUp) found.push({ file: diff.path, method, inherited });
    }
  }
  return found;
}

/** The member of this name that a class has from a class above it. */
export async function inheritedBy(
  tree: Tree,
  header: Declaration,
  member: string,
  seen: Set<string>,
): Promise<Declaration | undefined> {
  seen.add(ownName(header.name));
  for (const parent of parentsOf(header).filter((name) => !seen.has(name))) {
    for (const file of await sourceWhere(tree, (text) => text.includes(parent))) {
      const declarations = (await outlineOf(tree, file))?.declarations ?? [];
      const above = declarations.find(({ name, kind }) => kind === 'class' && name === parent);
      const found =
        declarations.find(({ name }) => name === `${parent}.${member}`) ??
        (above && (await inheritedBy(tree, above, member, seen)));
      if (found) return found;
    }
  }
  return undefined;
}

/** The other classes and interfaces that a class's header names. */
export function parentsOf({ name, tokens }: Declaration): string[] {
  const isParent = (token: string, at: number): boolean =>
    isWord(token) && /^_?[A-Z]\w/.test(token) && tokens[at - 1] !== '@';
  return tokens.filter((token, at) => isParent(token, at) && token !== ownName(name));
}
