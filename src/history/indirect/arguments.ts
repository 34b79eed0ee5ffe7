import type { Tree } from '../../git/tree.ts';
import { type FileDiff, isCode, ownerName, ownName } from '../../syntax/declaration-diff.ts';
import { outlineOf } from '../../syntax/index.ts';
import { splitAt } from '../../syntax/kit/expressions.ts';
import { CLOSERS, OPENERS, sameTokens } from '../../syntax/kit/tokens.ts';
import { sourceWhere } from '../../syntax/mentions.ts';
import { parameterNames } from '../../syntax/parameters.ts';
import type { Declaration, Tokens } from '../../syntax/types.ts';
import { subtract } from '../../system/collections.ts';
import type { Edits } from '../edits.ts';
import type { IndirectChange } from './types.ts';

const HAS_POSITIONAL_FIELDS = /^(?:dataclass|NamedTuple|define|frozen|attr|attrs)$/;

/** Calls that no longer fit their callee. */
interface Misfit {
  readonly callee: string;
  readonly reason: string;
  matches(args: readonly Tokens[]): boolean;
}

/** Python callers that still pass a parameter by its old name, or fields in their old order. */
export async function staleArguments({ source, after }: Edits): Promise<IndirectChange[]> {
  const diffs = source.diffs.filter(({ path }) => path.endsWith('.py'));
  const misfits = diffs.flatMap((diff) => [...renamedParameters(diff), ...reorderedFields(diff)]);
  return (await Promise.all(misfits.map((misfit) => callersWith(misfit, after)))).flat();
}

function renamedParameters({ gone, added }: FileDiff): Misfit[] {
  return gone.flatMap((earlier) => {
    const later = added.find(({ name, kind }) => kind === 'function' && name === earlier.name);
    const [were, are] = later ? [parameterNames(earlier.tokens), parameterNames(later.tokens)] : [[], []];
    const isMethod = ownerName(earlier.name) !== '';
    // The callers of a signature that gains or loses a parameter are compared in its place.
    return (were.length === are.length ? subtract(were, are) : []).map((parameter) => ({
      callee: ownName(earlier.name.replace(/\.__init__$/, '')),
      reason: `it renames \`${parameter}\`, which a caller may still pass by name`,
      matches: (args) =>
        args.some(([first, second]) => first === parameter && second === '=') || (args[0]?.[0] === '**' && !isMethod),
    }));
  });
}

function reorderedFields({ before, after }: FileDiff): Misfit[] {
  const fieldsOf = (owner: string, all: readonly Declaration[]): string[] =>
    all.filter(({ name, kind }) => kind === 'constant' && ownerName(name) === owner).map(({ name }) => name);
  const isReordered = ({ name }: Declaration): boolean => {
    const [were, are] = [fieldsOf(name, before), fieldsOf(name, after)];
    return !sameTokens(were, are) && sameTokens(were.toSorted(), are.toSorted());
  };
  return after
    .filter((one) => one.kind === 'class' && one.tokens.some((token) => HAS_POSITIONAL_FIELDS.test(token)))
    .filter(isReordered)
    .map(({ name }) => ({
      callee: ownName(name),
      reason: `it reorders the fields of \`${name}\`, which a caller passes by position`,
      matches: ([first]) => first !== undefined && first[0] !== '**' && first[1] !== '=',
    }));
}

async function callersWith({ callee, reason, matches }: Misfit, tree: Tree): Promise<IndirectChange[]> {
  const files = await sourceWhere(tree, (text) => text.includes(`${callee}(`));
  const found = files.map(async (file) => {
    const declarations = (await outlineOf(tree, file))?.declarations.filter(isCode) ?? [];
    const callers = declarations.filter(({ tokens }) => argumentsTo(callee, tokens).some(matches));
    return callers.map((code) => ({ file, code, reason }));
  });
  return (await Promise.all(found)).flat();
}

/** The arguments of each call of `callee`. */
function argumentsTo(callee: string, tokens: Tokens): Tokens[][] {
  return tokens.flatMap((token, at) => {
    if (token !== callee || tokens[at + 1] !== '(' || ['def', 'class'].includes(tokens[at - 1] ?? '')) return [];
    const rest = tokens.slice(at + 1);
    let depth = 0;
    const end = rest.findIndex((one) => (depth += Number(OPENERS.has(one)) - Number(CLOSERS.has(one))) === 0);
    return [splitAt(rest.slice(1, end), ',')];
  });
}
