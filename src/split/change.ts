import type { Edits } from '../history/edits.ts';
import { manifestOf } from '../runners/manifests.ts';
import { isProse } from '../model/paths.ts';

/** What a mixed commit does, sorted by where each file can go. */
export interface MixedChange {
  readonly edits: Edits;
  /** The files that hold a test which fails without the change. */
  readonly proving: readonly string[];
  /** Files that the tests may depend on one by one: source, data and test support. */
  readonly parts: readonly string[];
  /** Manifests and lockfiles. */
  readonly dependencies: readonly string[];
}

export function sortChange(edits: Edits, proving: readonly string[]): MixedChange {
  const exempt = edits.files.filter(({ kind }) => kind === 'exempt' || kind === 'harness').map(({ path }) => path);
  const dependencies = exempt.filter((file) => manifestOf(file));
  const parts = edits.files
    .filter(({ kind, path }) => kind === 'source' || kind === 'support' || (kind === 'exempt' && !isProse(path)))
    .map(({ path }) => path)
    .filter((file) => !dependencies.includes(file));
  return { edits, proving, parts, dependencies };
}
