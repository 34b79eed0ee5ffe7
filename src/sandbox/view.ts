import { followLinks, isInside, type Link } from './links.ts';
import type { Access } from './sandbox.ts';

export type Mode = 'read' | 'write' | 'empty' | 'hidden';

export interface Mount {
  /** It holds no symbolic link. */
  readonly path: string;
  readonly mode: Mode;
  readonly isFolder: boolean;
}

/** The file system as a confined process sees it. The deepest mount above a path decides; with none it is hidden. */
export interface View {
  /** Each comes after those above it. */
  readonly mounts: readonly Mount[];
  /** Links that lead to mounts, from folders that are themselves out of sight. */
  readonly links: readonly Link[];
  /** A folder to show at `FIXED_PLACE` too. */
  readonly fixed?: string | undefined;
}

/** What all sandboxes of one audit have in common. */
export interface Boundary {
  /** The user's own files. They stay hidden even where a folder above them is open, as `/usr` is for `/usr/src/app`. */
  readonly hidden: readonly string[];
  /** What the policy opens. Only this can open a hidden path itself. */
  readonly policy: Access;
  /** Folders that some branch's code has written to. A link in one may lead anywhere, so it is never followed. */
  readonly untrusted: readonly string[];
}

export function viewOf({ hidden, policy, untrusted }: Boundary, accesses: readonly Access[]): View {
  const all = (kind: keyof Access): string[] => accesses.flatMap((access) => access[kind] ?? []);
  // Where two name the same path, the later one counts.
  const wishes = [
    ...resolveAll('read', all('read')),
    ...resolveAll('write', all('write')),
    ...resolveAll('hidden', hidden),
    ...resolveAll('empty', all('empty')),
    ...resolveAll('read', policy.read ?? []),
    ...resolveAll('write', policy.write ?? []),
  ];
  const written = [...resolveAll('write', untrusted), ...wishes.filter(({ mode }) => mode === 'write')];
  const mayBePlanted = (link: Link): boolean => written.some(({ path }) => isInside(path, link.path));
  const safe = wishes.filter(({ mode, links }) => mode === 'hidden' || !links.some(mayBePlanted));

  const byPath = new Map(safe.map((wish) => [wish.path, wish]));
  const mounts: Mount[] = [];
  for (const wish of [...byPath.values()].sort((a, b) => a.path.length - b.path.length)) {
    if (changesAnything(wish, modeAt(mounts, wish.path))) mounts.push(wish);
  }

  const links = safe
    .flatMap((wish) => (wish.mode === 'hidden' ? [] : wish.links))
    .filter((link) => !isShown(modeAt(mounts, link.path)));
  return { mounts, links: [...new Map(links.map((link) => [link.path, link])).values()] };
}

export function modeAt(mounts: readonly Mount[], file: string): Mode {
  return mounts.findLast(({ path }) => isInside(path, file))?.mode ?? 'hidden';
}

/** Whether the user's real files are seen there. */
export function isShown(mode: Mode): boolean {
  return mode === 'read' || mode === 'write';
}

function resolveAll(mode: Mode, paths: readonly string[]): (Mount & { links: readonly Link[] })[] {
  return paths.flatMap((path) => {
    const found = followLinks(path);
    return found ? { ...found, mode } : [];
  });
}

function changesAnything({ mode, isFolder }: Mount, above: Mode): boolean {
  if (mode === above) return false;
  if (mode === 'hidden') return isFolder || isShown(above);
  return above !== 'write';
}
