import { diffLines } from 'diff';
import type { Kinds } from '../../audit/commits/kinds.ts';
import type { Tree } from '../../git/tree.ts';
import { sourceAmong } from '../paths.ts';

export interface Target {
  readonly file: string;
  /** Undefined for all of them. */
  readonly lines?: ReadonlySet<number>;
}

/** The lines of source that `after` has and `before` had not. A file that only moved has none. */
export async function changedLines(kinds: Kinds, before: Tree, after: Tree): Promise<Target[]> {
  const changes = before.changesTo(after);
  const removed = new Set(changes.map((change) => change.before?.oid));
  const edited = changes.filter((change) => change.after && !removed.has(change.after.oid)).map(({ path }) => path);
  const targets: Target[] = [];
  for (const file of await sourceAmong(kinds, after, edited)) {
    const [earlier = '', later = ''] = await Promise.all([before.text(file), after.text(file)]);
    const lines = new Set<number>();
    let line = 1;
    for (const part of diffLines(earlier, later, { ignoreWhitespace: true }).filter((one) => !one.removed)) {
      for (const end = line + part.count; line < end; line++) if (part.added) lines.add(line);
    }
    targets.push({ file, lines });
  }
  return targets;
}
