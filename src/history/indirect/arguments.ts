import type { Tree } from '../../git/tree.ts';
import { belongsToTests } from '../../model/paths.ts';
import { type FileDiff, isCode, ownerName, ownName } from '../../syntax/declaration-diff.ts';
import { outlineOf } from '../../syntax/index.ts';
import { splitAt } from '../../syntax/kit/expressions.ts';
import { CLOSERS, OPENERS, sameTokens } from '../../syntax/kit/tokens.ts';
import type { Declaration, Tokens } from '../../syntax/types.ts';
import type { Edits } from '../edits.ts';
import { importersOf } from '../importers.ts';
import { type RenamedParameter, renamedParameters } from '../links/parameters.ts';
import type { IndirectChange } from './types.ts';

const HAS_POSITIONAL_FIELDS = /^(?:dataclass|NamedTuple|define|frozen|attr|attrs)$/;

/** A function or class of `file` that some ways of calling no longer fit. */
interface Callee {
  readonly file: string;
  readonly name: string;
  readonly reason: string;
  isStale(args: readonly Tokens[]): boolean;
}

/** Python callers that still pass a parameter by its old name, or fields in their old order. */
export async function staleArguments({ source: { diffs }, after }: Edits): Promise<IndirectChange[]> {
  const python = diffs.filter(({ path }) => path.endsWith('.py'));
  const callees = [...renamedParameters(diffs).map(withNewName), ...python.flatMap(reorderedFields)];
  return (await Promise.all(callees.map((callee) => staleCallersOf(callee, after)))).flat();
}

function withNewName({ file, callee: name, old, isMethod }: RenamedParameter): Callee {
  return {
    file,
    name,
    reason: `it renames \`${old}\`, which a caller may still pass by name`,
    isStale: (args) =>
      args.some(([first, second]) => first === old && second === '=') || (args[0]?.[0] === '**' && !isMethod),
  };
}

function reorderedFields({ path: file, before, after }: FileDiff): Callee[] {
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
      file,
      name: ownName(name),
      reason: `it reorders the fields of \`${name}\`, which a caller passes by position`,
      isStale: ([first]) => first !== undefined && first[0] !== '**' && first[1] !== '=',
    }));
}

async function staleCallersOf({ file: home, name, reason, isStale }: Callee, tree: Tree): Promise<IndirectChange[]> {
  const files = [home, ...(await importersOf(tree, home, (other) => !belongsToTests(other)))];
  const found = files.map(async (file) => {
    const declarations = (await outlineOf(tree, file))?.declarations.filter(isCode) ?? [];
    const callers = declarations.filter(({ tokens }) => argumentsTo(name, tokens).some(isStale));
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
