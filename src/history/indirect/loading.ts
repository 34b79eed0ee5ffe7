import { posix } from 'node:path';
import type { Tree } from '../../git/tree.ts';
import { belongsToTests } from '../../model/paths.ts';
import { type FileDiff, isCode } from '../../syntax/declaration-diff.ts';
import { sameTokens } from '../../syntax/kit/tokens.ts';
import type { Declaration } from '../../syntax/types.ts';
import type { Edits } from '../edits.ts';
import { importersOf } from '../importers.ts';
import { importedBy, rewiredExports } from '../links/imports.ts';
import { codeAt, declarationsOf, targetOf } from '../links/link.ts';
import { isRegistered } from './decorators.ts';
import type { IndirectChange } from './types.ts';

/** How code names its own file. `meta` is that of `import.meta`. */
const OWN_PLACE = new Set(['meta', '__dirname', '__file__']);

/** Changes to which modules and files are loaded, or when. */
export async function changedLoading(edits: Edits): Promise<IndirectChange[]> {
  const found = edits.source.diffs.map(async (diff) => [
    ...(await droppedEffects(diff, edits)),
    ...(await repointed(diff, edits)),
    ...movedAwayFromFile(diff, edits),
  ]);
  return (await Promise.all(found)).flat();
}

/** An import that looked unused was the only one of a module that registers something as it loads. */
async function droppedEffects(
  { path: file, before: earlier, gone, isDeleted }: FileDiff,
  edits: Edits,
): Promise<IndirectChange[]> {
  const { before, after } = edits;
  const isNamed = ({ name }: Declaration): boolean => earlier.some((one) => isCode(one) && one.tokens.includes(name));
  const found: IndirectChange[] = [];
  for (const { name } of isDeleted ? [] : gone.filter((one) => importedBy(one) && !isNamed(one))) {
    const target = await targetOf(before, file, name);
    const module = typeof target === 'object' ? target.file : undefined;
    if (module === undefined || !(await declarationsOf(after, module)).some(actsOnLoad)) continue;
    const loaders = await importersOf(after, module, (other) => !belongsToTests(other));
    if (loaders.length === 0) found.push({ file, code: undefined, reason: `nothing loads ${module} any more` });
  }
  return found;
}

function actsOnLoad(one: Declaration): boolean {
  return one.kind === 'statement' ? !['if', 'try'].includes(one.tokens[0] ?? '') : isRegistered(one);
}

/** A name is now passed on from another module of the project, while the code that it led to remains. */
async function repointed(diff: FileDiff, { before, after }: Edits): Promise<IndirectChange[]> {
  const file = diff.path;
  const found: IndirectChange[] = [];
  for (const name of rewiredExports(diff)) {
    const targets = await Promise.all([targetOf(before, file, name), targetOf(after, file, name)]);
    const [was, is] = await Promise.all(targets.map((target) => codeAt(after, target)));
    if (was && is && !sameTokens(was.tokens, is.tokens))
      found.push({ file, code: undefined, reason: `it points \`${name}\` at other code` });
  }
  return found;
}

/** Code that finds a file from its own place has moved, and the file has not. */
function movedAwayFromFile({ path: file, added }: FileDiff, { source, before, after }: Edits): IndirectChange[] {
  const isBeside = (tree: Tree, home: string, literal: string): boolean => {
    const target = posix.join(posix.dirname(home), literal.slice(1, -1));
    return /^".*\w.*"$/.test(literal) && (tree.has(target) || tree.hasFolder(target));
  };
  return added
    .filter(({ tokens }) => tokens.some((token) => OWN_PLACE.has(token)))
    .flatMap((code) => {
      const origin = source.diffs.find(({ gone }) => gone.some(({ tokens }) => sameTokens(tokens, code.tokens)));
      const lost =
        origin && code.tokens.find((one) => isBeside(before, origin.path, one) && !isBeside(after, file, one));
      return lost ? [{ file, code, reason: `it moves code away from ${lost}` }] : [];
    });
}
