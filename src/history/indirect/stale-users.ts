import { belongsToTests } from '../../model/paths.ts';
import { type FileDiff, isCode, ownerName, ownName } from '../../syntax/declaration-diff.ts';
import { includesRun, sameTokens } from '../../syntax/kit/tokens.ts';
import type { Declaration } from '../../syntax/types.ts';
import { roleBesideProduct } from '../beside-the-product.ts';
import type { Edits } from '../edits.ts';
import { importersOf } from '../importers.ts';
import { isImportOf, moduleName } from '../naming.ts';
import { type Imported, importedBy } from '../links/imports.ts';
import { declarationsOf, targetOf } from '../links/link.ts';
import type { IndirectChange } from './types.ts';

/** In other languages the compiler finds a user that was left behind. */
const INTERPRETED = /\.(?:py|[cm]?[jt]sx?)$/;

/** Code that still asks for a name which the commit renames, moves or deletes. */
export async function staleUsers(edits: Edits): Promise<IndirectChange[]> {
  const diffs = edits.source.diffs.filter(({ path }) => INTERPRETED.test(path));
  const inOtherFiles = await Promise.all(diffs.map((diff) => staleImporters(diff, edits)));
  return [...inOtherFiles.flat(), ...diffs.flatMap(staleLookups)];
}

async function staleImporters(diff: FileDiff, { before, after, source }: Edits): Promise<IndirectChange[]> {
  const namesakes = source.diffs.filter(({ path }) => moduleName(path) === moduleName(diff.path));
  const lostFor = ({ from }: Pick<Imported, 'from'>): Declaration[] => {
    // A path from a root or an alias may follow a file to another folder. A relative one cannot.
    const heirs = namesakes.filter(({ path }) => !from.startsWith('.') || stemOf(path) === stemOf(diff.path));
    const offered = new Set(heirs.flatMap((heir) => heir.after.map(({ name }) => name)));
    if (offered.has('*') || offered.has('__getattr__')) return [];
    return diff.gone.filter(({ name }) => name !== '' && !name.includes('.') && !offered.has(name));
  };
  if (lostFor({ from: '.' }).length === 0) return [];

  const found: IndirectChange[] = [];
  for (const file of await importersOf(before, diff.path, (other) => after.has(other) && !belongsToTests(other))) {
    const [earlier, later] = await Promise.all([declarationsOf(before, file), declarationsOf(after, file)]);
    const unchanged = later.filter((one) => earlier.some(({ tokens }) => sameTokens(tokens, one.tokens)));
    const stale: Omit<IndirectChange, 'file'>[] = [];
    for (const imported of unchanged.flatMap((wiring) => importedBy(wiring) ?? [])) {
      const target = await targetOf(after, file, imported.local);
      // `from shop import cart` still finds the module `shop.cart` once the package stops importing it.
      const isStillThere = (lost: Declaration): boolean =>
        lost.name === imported.member && typeof target === 'object' && imported.member !== 'default';
      const lost = lostFor(imported).filter((one) => !isStillThere(one));
      stale.push(...lost.flatMap((one) => usersOf(one, imported, diff.path, later)));
    }
    if (stale.length > 0 && !(await roleBesideProduct(after, file)))
      found.push(...stale.map((one) => ({ ...one, file })));
  }
  return found;
}

/** The code of one file that reaches `lost` through an import of `module`. */
function usersOf(
  lost: Declaration,
  imported: Imported,
  module: string,
  declarations: readonly Declaration[],
): Omit<IndirectChange, 'file'>[] {
  const { member, local } = imported;
  const reason = `it takes away \`${lost.name}\`, which other code may still ask for`;
  const using = (...runs: string[][]): Declaration[] =>
    declarations.filter((one) => isCode(one) && runs.some((run) => includesRun(one.tokens, run)));
  const namesModule = isImportOf(imported, module);
  if (namesModule && member === lost.name) return [{ code: using([local])[0], reason }];

  const isWholeModule = namesModule ? ['', 'default'].includes(member) : member === moduleName(module);
  if (!isWholeModule || !isCode(lost)) return [];
  const byName = using([local, '.', lost.name], ['.', moduleName(module), '.', lost.name]);
  const byLookup = lost.kind === 'function' && lost.exported ? using([local, '['], ['getattr', '(', local]) : [];
  return [...byName, ...byLookup].map((code) => ({ code, reason }));
}

/** A class that builds the name of a method from a prefix, as in `this['on' + kind]`. */
function staleLookups({ path: file, gone, after }: FileDiff): IndirectChange[] {
  const lost = gone.filter(({ name, kind }) => kind === 'function' && !after.some((one) => one.name === name));
  return lost.flatMap(({ name }) => {
    const isStart = (token: string): boolean => /^".{2,}"$/.test(token) && ownName(name).startsWith(token.slice(1, -1));
    const looksUp = ({ name: user, tokens }: Declaration): boolean =>
      ownerName(user) === ownerName(name) &&
      tokens.some(isStart) &&
      (includesRun(tokens, ['this', '[']) || tokens.includes('getattr'));
    const reason = `it takes away \`${name}\`, whose name may be worked out at run time`;
    return after.filter(looksUp).map((code) => ({ file, code, reason }));
  });
}

/** `src/cart.js` and `src/cart/index.ts` are imported by the same path. */
function stemOf(file: string): string {
  return file.replace(/(?:\/(?:index|__init__))?\.\w+$/, '');
}
