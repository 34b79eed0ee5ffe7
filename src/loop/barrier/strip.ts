import type { Judge } from '../../audit/judge.ts';
import type { FileEdit, Tree } from '../../git/tree.ts';
import { isCode } from '../../model/paths.ts';
import { languageOf, outlineOf } from '../../syntax/index.ts';
import { applyEdits } from '../../syntax/spans.ts';
import type { FunctionInfo, Span, TextEdit } from '../../syntax/types.ts';
import { compilerEdits, placeholderFor } from './placeholders.ts';

const UNREADABLE = 'tdd cannot tell signatures from bodies in this file, so all of it is hidden from the tester.\n';
/** Files that hold a copy of the source. */
const COPY = /\.(map|pyc|ipynb|patch|diff|orig)$/;

export interface Stripped {
  readonly real: Tree;
  readonly tree: Tree;
  /** For each file that differs from the real one: the text behind each placeholder. Undefined where all is hidden. */
  readonly hidden: ReadonlyMap<string, ReadonlyMap<string, string> | undefined>;
}

/** The tree that the tester sees: the tests as they are, and all other code without the bodies of its functions. */
export async function stripBodies({ kinds }: Judge, tree: Tree): Promise<Stripped> {
  const hidden = new Map<string, Map<string, string> | undefined>();
  const edits: [string, FileEdit][] = [];
  const strip = async (file: string): Promise<void> => {
    const mode = tree.entry(file)?.mode;
    const mayBeCode = isCode(file) || COPY.test(file) || !/\.\w+$/.test(file);
    if (mode === 'symlink' || mode === 'submodule' || !mayBeCode) return;
    // Generated code and exempt scripts need no red, but they show the implementation all the same.
    const kind = await kinds.of(tree, file);
    if (kind !== 'source' && !(kind === 'exempt' && (languageOf(file) ?? COPY.test(file)))) return;
    const found = await bodiesOf(tree, file);
    if (found?.bodies.size === 0) return;
    hidden.set(file, found?.bodies);
    edits.push([file, found?.text ?? UNREADABLE]);
  };
  await Promise.all(tree.paths().map(strip));
  return { real: tree, tree: tree.with(edits), hidden };
}

/**
 * The real tree, with the tester's edits to the files that were not stripped. Ask this tree what kind a file is: a runner
 * builds a tree to list its tests, and the stripped one may not build.
 */
export function withOpenEdits({ real, tree, hidden }: Stripped, written: Tree): Tree {
  const files = tree.changedPaths(written).filter((file) => !hidden.has(file));
  return real.withFrom(written, files);
}

async function bodiesOf(tree: Tree, file: string): Promise<{ text: string; bodies: Map<string, string> } | undefined> {
  const outline = await outlineOf(tree, file);
  if (!outline || (outline.brokenAt !== undefined && outline.functions.length === 0)) return undefined;
  const text = (await tree.text(file)) ?? '';
  const language = languageOf(file)?.name ?? '';
  const bodies = new Map<string, string>();
  const edits = outline.functions.flatMap((fn): TextEdit[] => {
    const [start, end] = withComments(text, fn);
    const whole = text.slice(start, end);
    const body = whole.trim();
    if (fn.parent !== undefined || body === '') return [];
    const placeholder = placeholderFor(language, `hidden_body_${bodies.size + 1}`, text.slice(fn.span[0], start));
    bodies.set(placeholder, body);
    const from = start + whole.indexOf(body);
    return [{ span: [from, from + body.length], text: placeholder }];
  });
  const stripped = applyEdits(text, edits);
  const repairs = bodies.size > 0 ? await compilerEdits(language, file, stripped) : [];
  for (const repair of repairs) bodies.set(repair.text, stripped.slice(...repair.span));
  return { text: applyEdits(stripped, repairs), bodies };
}

/** In Python and Ruby a body runs from its first statement to its last. This adds the comments above and beside those. */
function withComments(text: string, { span, body: [start, end] }: FunctionInfo): Span {
  const above = /(?<=\n[ \t]*)(?:#.*[\r\n]\s*)+$/.exec(text.slice(span[0], start))?.[0] ?? '';
  const beside = /^[ \t]*#.*/.exec(text.slice(end, end + 1000))?.[0] ?? '';
  return [start - above.length, end + beside.length];
}
