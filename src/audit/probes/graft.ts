import type { FileEdit, Tree } from '../../git/tree.ts';
import { outlineOf } from '../../syntax/index.ts';
import { applyEdits } from '../../syntax/spans.ts';
import { type Edits, inlineTestsOf } from '../commits/edits.ts';
import { manifestOf } from '../commits/kinds.ts';

export type Changed = Pick<Edits, 'testing' | 'inline'>;

/**
 * `source`, with the tests, support and harness that a commit changed as they are in `tests`.
 * The dependencies stay those of `source`.
 */
export async function graft(tests: Tree, source: Tree, { testing, inline }: Changed): Promise<Tree> {
  const edits: [string, FileEdit][] = [];
  for (const { path, kind } of testing) {
    const manifest = kind === 'harness' ? manifestOf(path) : undefined;
    const [from, onto] = manifest ? await Promise.all([tests.text(path), source.text(path)]) : [];
    const mixed = from !== undefined && onto !== undefined ? manifest?.restoreHarness(path, from, onto) : undefined;
    edits.push([path, mixed ?? tests.entry(path)]);
  }
  for (const path of inline) {
    const [text, outline, wanted] = await Promise.all([
      source.text(path),
      outlineOf(source, path),
      inlineTestsOf(tests, path),
    ]);
    if (text === undefined || !outline) continue;
    const spans = outline.inlineTests.length > 0 ? outline.inlineTests : [[text.length, text.length] as const];
    edits.push([
      path,
      applyEdits(
        text,
        spans.map((span, index) => ({ span, text: index === 0 ? `\n${wanted}` : '' })),
      ),
    ]);
  }
  return source.with(edits);
}
