import { posix } from 'node:path';
import type { Tree } from '../../git/tree.ts';
import { belongsToTests } from '../../model/paths.ts';
import { type FileDiff, isCode } from '../../syntax/declaration-diff.ts';
import { outlineOf } from '../../syntax/index.ts';
import { sameTokens } from '../../syntax/kit/tokens.ts';
import type { Declaration } from '../../syntax/types.ts';
import type { Edits } from '../edits.ts';
import { importersOf, modulesOf } from '../importers.ts';
import { isRegistered } from './decorators.ts';
import { importedBy } from './imports.ts';
import type { IndirectChange } from './types.ts';

const OWN_PLACE = new Set(['meta', '__dirname', '__file__']);

/** Changes to which modules and files are loaded, or when. */
export async function changedLoading(edits: Edits): Promise<IndirectChange[]> {
  const found = edits.source.diffs.map(async (diff) => [
    ...(await droppedEffects(diff, edits)),
    ...(await repointed(diff, edits)),
    ...lostNeighbours(diff, edits),
  ]);
  return (await Promise.all(found)).flat();
}

/** An import that looked unused was the only one of a module that registers something as it loads. */
async function droppedEffects({ path: file, gone, isDeleted }: FileDiff, edits: Edits): Promise<IndirectChange[]> {
  const { before, after } = edits;
  const found: IndirectChange[] = [];
  for (const imported of isDeleted ? [] : gone.flatMap((one) => importedBy(one) ?? [])) {
    for (const module of await modulesOf(before, file, imported.from, imported.member)) {
      const declarations = (await outlineOf(after, module))?.declarations ?? [];
      if (!declarations.some(actsOnLoad)) continue;
      const loaders = await importersOf(after, module, (other) => !belongsToTests(other));
      if (loaders.length === 0) found.push({ file, code: undefined, reason: `nothing loads ${module} any more` });
    }
  }
  return found;
}

function actsOnLoad(one: Declaration): boolean {
  return one.kind === 'statement' ? !['if', 'try'].includes(one.tokens[0] ?? '') : isRegistered(one);
}

/** A name is now passed on from another module, and both modules still define it, each in its own way. */
async function repointed({ path: file, gone, added }: FileDiff, { after }: Edits): Promise<IndirectChange[]> {
  const found: IndirectChange[] = [];
  for (const later of added.filter(({ exported }) => exported)) {
    const earlier = gone.find(({ name }) => name === later.name);
    const [was, is] = [earlier && (await codeBehind(earlier, file, after)), await codeBehind(later, file, after)];
    if (was && is && !sameTokens(was.tokens, is.tokens))
      found.push({ file, code: undefined, reason: `it points \`${later.name}\` at other code` });
  }
  return found;
}

async function codeBehind(wiring: Declaration, file: string, tree: Tree): Promise<Declaration | undefined> {
  const imported = importedBy(wiring);
  const [module] = imported ? await modulesOf(tree, file, imported.from, '') : [];
  const outline = module === undefined ? undefined : await outlineOf(tree, module);
  return outline?.declarations.find((one) => isCode(one) && one.name === imported?.member);
}

/** Code that finds a file from its own place has moved, and the file has not. */
function lostNeighbours({ path: file, added }: FileDiff, { source, before, after }: Edits): IndirectChange[] {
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
