import type { FileEdit, Tree } from '../git/tree.ts';
import { outlineOf } from '../syntax/index.ts';
import { applyEdits } from '../syntax/spans.ts';
import type { Slot, TextEdit } from '../syntax/types.ts';
import { groupBy } from '../system/collections.ts';
import type { Edits } from '../history/edits.ts';
import { manifestOf } from '../runners/manifests.ts';

export type Changed = Pick<Edits, 'testing' | 'inline'>;

/**
 * `source`, with the tests, support and harness that a commit changed as they are in `tests`.
 * The dependencies stay those of `source`.
 */
export async function graft(tests: Tree, source: Tree, { testing, inline }: Changed): Promise<Tree> {
  const edits: [string, FileEdit][] = [];
  for (const { path, kind } of testing) {
    const manifest = kind === 'harness' || manifestOf(path)?.namesSource ? manifestOf(path) : undefined;
    const [from, onto] = manifest ? await Promise.all([tests.text(path), source.text(path)]) : [];
    const mixed = from !== undefined && onto !== undefined ? manifest?.restoreHarness(path, from, onto) : undefined;
    edits.push([path, mixed ?? tests.entry(path)]);
  }
  for (const path of inline) {
    const [onto, from] = await Promise.all([slotsIn(source, path), slotsIn(tests, path)]);
    if (!onto) continue;
    const wanted = groupBy(from?.slots.filter(({ span }) => span[0] < span[1]) ?? [], ({ key }) => key);
    // Each slot takes the test that has its turn, and the last of a place takes the rest.
    const last = new Map(onto.slots.map((slot) => [slot.key, slot]));
    const fill = (slot: Slot): TextEdit => {
      const isFilled = slot.span[0] < slot.span[1];
      const taken = wanted.get(slot.key)?.splice(0, last.get(slot.key) === slot ? Infinity : Number(isFilled)) ?? [];
      const text = taken.map(({ span }) => from?.text.slice(...span)).join('\n');
      return { span: slot.span, text: isFilled || text === '' ? text : `\n${text}\n` };
    };
    edits.push([path, applyEdits(onto.text, onto.slots.map(fill))]);
  }
  return source.with(edits);
}

async function slotsIn(tree: Tree, path: string): Promise<{ text: string; slots: readonly Slot[] } | undefined> {
  const [text, outline] = await Promise.all([tree.text(path), outlineOf(tree, path)]);
  if (text === undefined || !outline) return undefined;
  const spans = outline.inlineTests.length > 0 ? outline.inlineTests : [[text.length, text.length] as const];
  return { text, slots: outline.slots ?? spans.map((span) => ({ key: '', span })) };
}
