import type { Tree } from '../../git/tree.ts';
import { outlineOf } from '../index.ts';
import type { Declaration, Outline } from '../types.ts';
import { resolve } from './habits/resolve.ts';

/** An outline without the exports that it passes on from modules which hold only types. */
export async function withoutPassedTypes(tree: Tree, file: string, outline: Outline): Promise<Outline> {
  const passesTypes = async ({ kind, exported, tokens }: Declaration): Promise<boolean> => {
    const from = kind === 'wiring' && exported ? tokens.find((token) => token.startsWith('".')) : undefined;
    const [target] = from === undefined ? [] : await resolve(from.slice(1, -1), file, tree);
    const module = target === undefined || !/\.[cm]?tsx?$/.test(target) ? undefined : await outlineOf(tree, target);
    return module?.declarations.length === 0;
  };
  const passed = await Promise.all(outline.declarations.map(passesTypes));
  return passed.includes(true)
    ? { ...outline, declarations: outline.declarations.filter((_, at) => !passed[at]) }
    : outline;
}
