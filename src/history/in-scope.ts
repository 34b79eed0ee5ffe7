import { posix } from 'node:path';
import type { Tree } from '../git/tree.ts';
import { belongsToTests } from '../model/paths.ts';
import { isCode, ownName } from '../syntax/declaration-diff.ts';
import { outlineOf } from '../syntax/index.ts';
import { isLiteral } from '../syntax/kit/tokens.ts';
import { contains } from '../syntax/spans.ts';
import type { Declaration, Outline, Tokens } from '../syntax/types.ts';
import { importersOf } from './importers.ts';

export const WIRING = 'wiring with no branch';

const VERSION_NAME =
  /^_*(?:app|package|pkg|lib|library|cli|sdk|current|build|release)?_?version(?:_?(?:info|string|number|tuple))?_*$/i;
const VERSION_TEXT = /^"v?\d+\.\d+[\w.+-]*"$/;
/** A condition, a loop or a sum: code that works something out. */
const LOGIC =
  /^(?:if|elif|else|for|while|switch|match|case|try|catch|unless|\?|&&|\|\||\?\?|and|or|not|[-+*/%]=?|[<>]=?|[=!]==?)$/;
const PYTHON_MAIN = 'if __name__ == "__main__" :';

/** A file's outline, less what needs no red: version numbers, and the wiring that starts a program. */
export async function outlineInScope(tree: Tree, file: string): Promise<Outline | undefined> {
  const outline = await outlineWithoutTypes(tree, file);
  if (!outline) return undefined;
  const wiring = (await isOnlyAnEntry(tree, file, outline))
    ? outline.declarations
    : outline.declarations.filter(isPlainMain);
  const rest = outline.declarations.filter((one) => !wiring.includes(one));
  // What only the entry point imports goes with it.
  const isStillNeeded = (one: Declaration): boolean =>
    wiring.length === 0 ||
    isCode(one) ||
    one.exported ||
    rest.some((other) => isCode(other) && other.tokens.includes(one.name));
  return {
    ...outline,
    declarations: rest.filter(isStillNeeded).map(withoutVersion),
    functions: outline.functions.filter((fn) => !wiring.some(({ span }) => contains(span, fn.span))),
  };
}

/** Why a change to a file needs no red, where only what `outlineInScope` leaves out has changed. */
export async function whatIsLeftOut(before: Tree, after: Tree, file: string): Promise<string | undefined> {
  const inScope = await Promise.all(
    [before, after].map(async (tree) => (await outlineInScope(tree, file))?.declarations ?? []),
  );
  const [earlier = [], later = []] = await Promise.all(
    [before, after].map(async (tree) => (await outlineWithoutTypes(tree, file))?.declarations ?? []),
  );
  const spell = (all: readonly Declaration[]): string =>
    JSON.stringify(
      all
        .filter(isCode)
        .map(({ tokens }) => tokens)
        .sort(),
    );
  if (spell(earlier) === spell(later) || new Set(inScope.map(spell)).size > 1) return undefined;
  const onlyVersions = spell(earlier.map(withoutVersion)) === spell(later.map(withoutVersion));
  return onlyVersions ? 'a version number' : WIRING;
}

export function holdsLogic(tokens: Tokens): boolean {
  return tokens.some((token) => LOGIC.test(token));
}

/** In `run(*args)` the star unpacks a list or follows a pointer, and works nothing out. */
function isWiring(code: Tokens): boolean {
  return !holdsLogic(
    code.filter((token, at) => token !== '*' || !['(', ',', ':', '=', ':='].includes(code[at - 1] ?? '')),
  );
}

function withoutVersion(one: Declaration): Declaration {
  const { name, tokens } = one;
  const numbers = tokens.filter((token) => /^\d+$/.test(token));
  const isTuple = one.stub === 'constant' && VERSION_NAME.test(ownName(name)) && numbers.length === 3;
  const isVersion = (token: string, at: number): boolean =>
    VERSION_TEXT.test(token) && tokens.slice(Math.max(at - 6, 0), at).some((word) => VERSION_NAME.test(word));
  if (!isTuple && !tokens.some(isVersion)) return one;
  return {
    ...one,
    tokens: tokens.filter((token, at) => !isVersion(token, at) && !(isTuple && isLiteral(token))),
  };
}

/** A `main` that only calls other code. */
function isPlainMain({ kind, name, tokens }: Declaration): boolean {
  if (tokens.join(' ').startsWith(PYTHON_MAIN)) return isWiring(tokens.slice(PYTHON_MAIN.split(' ').length));
  return kind === 'function' && ownName(name) === 'main' && isWiring(tokens.slice(tokens.indexOf('{')));
}

/** A script that only calls what it imports, and that no other code imports. */
async function isOnlyAnEntry(tree: Tree, file: string, { declarations }: Outline): Promise<boolean> {
  const code = declarations.filter(isCode);
  const isPlain = ({ kind, tokens, exported }: Declaration): boolean =>
    (kind === 'statement' || (kind === 'constant' && (!exported || file.endsWith('.py')))) && isWiring(tokens);
  const exportsNothing = declarations.every((one) => isCode(one) || !one.exported);
  if (!exportsNothing || !code.some(({ kind }) => kind === 'statement') || !code.every(isPlain)) return false;
  const isNamedAsEntry = /^(?:main|__main__|index|cli|server|start|run|app|[aw]sgi)$/.test(posix.parse(file).name);
  const isProgram = /(?:^|\/)(?:bin|cmd|exe)\//.test(file) || (await tree.text(file))?.startsWith('#!');
  if (!isNamedAsEntry && !isProgram) return false;
  return (await importersOf(tree, file, (other) => !belongsToTests(other))).length === 0;
}

/** In TypeScript an index may pass on a module that holds only types. */
async function outlineWithoutTypes(tree: Tree, file: string): Promise<Outline | undefined> {
  const outline = await outlineOf(tree, file);
  const passesOn = outline?.declarations.some(({ kind, exported }) => kind === 'wiring' && exported);
  if (!outline || !passesOn || !/\.[cm]?tsx?$/.test(file)) return outline;
  return (await import('../syntax/javascript/type-modules.ts')).withoutPassedTypes(tree, file, outline);
}
