import { groupBy } from '../system/collections.ts';
import type { Declaration, Outline } from './types.ts';

export interface SourceFile {
  readonly path: string;
  readonly before: Outline | undefined;
  readonly after: Outline | undefined;
}

/** The declarations of two versions of a file. One that was edited is both gone and added. */
export interface FileDiff {
  readonly path: string;
  readonly isNew: boolean;
  readonly isDeleted: boolean;
  readonly before: readonly Declaration[];
  readonly after: readonly Declaration[];
  readonly gone: readonly Declaration[];
  readonly added: readonly Declaration[];
  /** The later versions of those with the same tokens. The next three are among them. */
  readonly kept: readonly Declaration[];
  /** Newly exported. */
  readonly exposed: readonly Declaration[];
  /** No longer exported. */
  readonly hidden: readonly Declaration[];
  /**
   * Those that now come before a declaration that they used to follow. Wiring and literal values may come in any order.
   */
  readonly reordered: readonly Declaration[];
  readonly changed: boolean;
}

export function diffFile(file: SourceFile): FileDiff {
  const [before, after] = [file.before?.declarations ?? [], file.after?.declarations ?? []];
  const keyOf = ({ kind, name, tokens }: Declaration): string => JSON.stringify([kind, name, tokens]);
  const unmatched = groupBy(before, keyOf);
  const earlierOf = new Map(after.map((later) => [later, unmatched.get(keyOf(later))?.shift()]));
  const matched = new Set(earlierOf.values());
  const kept = after.filter((later) => earlierOf.get(later));
  const laterOf = new Map(kept.map((later) => [earlierOf.get(later), later]));
  const namesakes = groupBy(after, ({ name }) => name);
  const hasPlace = (one: Declaration): boolean =>
    isCode(one) && !(isLiteralValue(one) && namesakes.get(one.name)?.length === 1);
  const oldOrder = before.filter(hasPlace).flatMap((earlier) => laterOf.get(earlier) ?? []);
  // `import './setup.js'` must stay ahead of the project's modules that followed it.
  const isOvertaken = (later: Declaration): boolean =>
    importsForEffect(later) &&
    before
      .slice(before.indexOf(earlierOf.get(later) as Declaration))
      .some((one) => one.tokens.at(-1)?.startsWith('".') && (laterOf.get(one)?.span[0] ?? Infinity) < later.span[0]);
  const changes = {
    gone: before.filter((earlier) => !matched.has(earlier)),
    added: after.filter((later) => !earlierOf.get(later)),
    exposed: kept.filter((later) => later.exported && !earlierOf.get(later)?.exported),
    hidden: kept.filter((later) => !later.exported && earlierOf.get(later)?.exported),
    reordered: kept.filter(hasPlace).filter((later, index) => later !== oldOrder[index] || isOvertaken(later)),
  };
  const broke = (file.before?.brokenAt === undefined) !== (file.after?.brokenAt === undefined);
  return {
    path: file.path,
    isNew: !file.before,
    isDeleted: !file.after,
    before,
    after,
    kept,
    ...changes,
    changed: broke || Object.values(changes).some((list) => list.length > 0),
  };
}

/** An import that binds no name, and is no style sheet. */
export function importsForEffect({ kind, tokens }: Declaration): boolean {
  return (
    kind === 'statement' && /^(?:import|require \() "(?!.*\.(?:s?css|less|sass)")/.test(tokens.slice(0, 3).join(' '))
  );
}

/** A top-level name for one literal, as in `const MOST = 3`. */
function isLiteralValue({ kind, name, stub, tokens }: Declaration): boolean {
  const value = tokens.slice(tokens.indexOf('=') + 1).join(' ');
  return (
    kind === 'constant' && stub === 'constant' && !name.includes('.') && tokens.includes('=') && /^["/\d]/.test(value)
  );
}

/** Anything but wiring. */
export function isCode({ kind }: Declaration): boolean {
  return kind !== 'wiring';
}

/** The `add` of `Cart.add`. */
export function ownName(name: string): string {
  return name.slice(name.lastIndexOf('.') + 1);
}

/** The `Cart` of `Cart.add`. Empty at the top level. */
export function ownerName(name: string): string {
  return name.slice(0, Math.max(name.lastIndexOf('.'), 0));
}

export function renamedName(name: string, renamed: ReadonlyMap<string, string>): string {
  return name
    .split('.')
    .map((word) => renamed.get(word) ?? word)
    .join('.');
}
