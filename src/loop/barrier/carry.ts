import { manifestOf } from '../../runners/manifests.ts';
import type { Judge } from '../../audit/judge.ts';
import type { FileEdit, Tree } from '../../git/tree.ts';
import { outline } from '../../syntax/index.ts';
import { subtract } from '../../system/collections.ts';
import { addNewDeclarations } from './declarations.ts';
import { type Stripped, withOpenEdits } from './strip.ts';

/** The real tree, with the tests and the new declarations that the tester wrote. Its notes and its other edits stay behind. */
export async function carryBack({ kinds }: Judge, seen: Stripped, written: Tree): Promise<Tree> {
  const { real } = seen;
  const edits: [string, FileEdit][] = [];
  const open = withOpenEdits(seen, written);
  for (const { path: file, before, after } of seen.tree.changesTo(written)) {
    const kind = await kinds.ofChange(real, open, file);
    const isWhole = kind === 'test' || kind === 'support' || manifestOf(file) || (kind === 'source' && !before);
    if (isWhole && !seen.hidden.has(file)) edits.push([file, after]);
    else if (kind === 'source' && after) {
      const [original = '', edited = ''] = await Promise.all([real.text(file), written.text(file)]);
      const bodies = seen.hidden.has(file) ? seen.hidden.get(file) : new Map<string, string>();
      const carried = bodies ? await carrySource(file, original, edited, bodies) : original;
      // Reading a file as text drops its byte order mark.
      const mark = (await real.bytes(file))?.toString('utf8', 0, 3) === '\ufeff' ? '\ufeff' : '';
      if (carried !== original) edits.push([file, mark + carried]);
    }
  }
  return real.with(edits);
}

/** Where the tester only added to a file, its own layout is kept. */
async function carrySource(
  file: string,
  original: string,
  edited: string,
  bodies: ReadonlyMap<string, string>,
): Promise<string> {
  const isIntact = [...bodies.keys()].every((placeholder) => edited.split(placeholder).length === 2);
  const restored = [...bodies].reduce((text, [placeholder, body]) => text.replace(placeholder, () => body), edited);
  const [before = [], after = []] = await Promise.all([original, restored].map((text) => codeOf(file, text)));
  return isIntact && subtract(before, after).length === 0 ? restored : addNewDeclarations(file, original, edited);
}

async function codeOf(file: string, text: string): Promise<string[] | undefined> {
  const code = (await outline(file, text))?.declarations.filter(({ kind }) => kind !== 'wiring');
  return code?.map(({ tokens }) => tokens.join(' '));
}
