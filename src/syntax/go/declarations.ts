import { type FunctionRules, inFields, spanOf } from '../kit/functions.ts';
import type { SyntaxNode } from '../kit/node.ts';
import type { Item } from '../kit/outline.ts';
import { type ConstantRules, constantStub, isConstant, stubOf } from '../kit/stubs.ts';
import { descendants } from '../kit/walk.ts';
import type { Declaration, Import, Span } from '../types.ts';
import { assignmentIn, callIn, functionName, isFunction, namesIn, specsOf, tokensOf } from './file.ts';

const CONSTANT_CALL = /^(?:errors\.New|fmt\.Errorf|regexp\.MustCompile|\.(?:make|new|u?int\d*|float\d+|string))$/;
const ENCODER = /^encoding\/(?:json|xml|gob)\b|\b(?:yaml|toml)\b/;

export const FUNCTION_RULES: FunctionRules = {
  isFunction,
  branches: {
    if_statement: inFields('consequence', 'alternative'),
    expression_case: afterColon,
    type_case: afterColon,
    communication_case: afterColon,
    default_case: afterColon,
  },
  describe: (node) => ({
    name: functionName(node),
    exported: isExported(functionName(node)),
    // A function that is written in assembly has no body.
    ...(!node.child('body') && { body: [node.end, node.end] }),
    // `go vet` checks the calls of a function that hands its arguments to `Printf`.
    leaks: /\.\.\.\s*(?:any\b|interface\b)/.test(node.textOf('parameters')),
  }),
};

export function itemsIn(root: SyntaxNode, imports: readonly Import[]): Item[] {
  const encodes = imports.some(({ from }) => ENCODER.test(from));
  const code = root.parts
    .flatMap((node) => declare(node, encodes))
    .map((item) => ({ ...item, exported: isExported(item.name) }));
  return [...imports.flatMap(declareImport), ...code];
}

function declareImport(node: Import): Item | [] {
  const [name] = node.names;
  if (name === undefined) return [];
  const tokens = ['import', name, JSON.stringify(node.from)];
  // A blank import is there only for its effect.
  if (name === '_' && node.from !== 'embed') return { node, name: '', kind: 'statement', tokens };
  const isUsedWithoutName = name === '_' || name === '.';
  return { node, name, kind: 'wiring', tokens, binds: isUsedWithoutName ? undefined : [name] };
}

function declare(node: SyntaxNode, encodes: boolean): Item[] {
  if (node.is('package_clause', 'import_declaration')) return [];
  if (node.is('type_declaration')) return specsOf(node).flatMap((spec) => declareType(spec, encodes));
  if (specsOf(node).length > 0) return specsOf(node).flatMap(declareValues);
  const name = functionName(node);
  const tokens = tokensOf(node);
  // `init` runs without being called, as a statement does.
  if (!isFunction(node) || name === 'init') return [{ node, name: '', kind: 'statement', tokens }];
  return [{ node, name, kind: 'function', tokens, stub: stubIn(node) }];
}

function declareValues(spec: SyntaxNode, index: number): Item[] {
  if (spec.is('comment')) return [{ node: spec, name: '', kind: 'statement', tokens: tokensOf(spec) }];
  const { targets, values } = assignmentIn(spec);
  // `var _ Store = (*File)(nil)` only makes the compiler check a type.
  if (targets[0]?.text === '_' && spec.child('type') && spec.type === 'var_spec') return [];
  const countsUp = spec.type === 'const_spec' && (values.length === 0 || tokensOf(spec).includes('iota'));
  const tokens = [...tokensOf(spec), ...(countsUp ? [String(index)] : [])];
  const stub = constantStub(values, constantRules([]));
  return targets.map(({ text }) => ({ node: spec, name: text, kind: 'constant', tokens, stub }));
}

/** A type, and each field of a struct. */
function declareType(spec: SyntaxNode, encodes: boolean): Item[] {
  const name = spec.textOf('name');
  const type = spec.child('type');
  const header = { node: spec, name, kind: 'class', isType: true } as const;
  if (type?.type !== 'struct_type') return [{ ...header, tokens: tokensOf(spec) }];
  const fields = (type.parts[0]?.parts ?? []).flatMap((field) => declareField(field, name, encodes));
  return [{ ...header, tokens: [name, 'struct'] }, ...fields];
}

function declareField(node: SyntaxNode, struct: string, encodes: boolean): Item[] {
  const rest = tokensOf(node.child('type'), node.child('tag'));
  // A tag is read when the program runs, so a field that has one is more than a type.
  const isType = !rest.at(-1)?.startsWith('"');
  const written = namesIn(node).map(({ text }) => text);
  const names = written.length > 0 ? written : rest.slice(0, 1);
  const field = { node, kind: 'constant', stub: 'constant', isType } as const;
  // An encoder writes the name of a field that has no tag, so that name is data.
  const keyOf = (name: string): string[] => (encodes && isType && isExported(name) ? [JSON.stringify(name)] : []);
  return names.map((name) => ({ ...field, name: `${struct}.${name}`, tokens: [name, ...rest, ...keyOf(name)] }));
}

function afterColon({ children }: SyntaxNode): (Span | undefined)[] {
  return [spanOf(children.slice(children.findIndex(({ type }) => type === ':') + 1))];
}

function isExported(name: string): boolean {
  return name.split('.').every((word) => /^\p{Lu}/u.test(word));
}

function stubIn(fn: SyntaxNode): Declaration['stub'] {
  // `_ = items` only marks a variable as used.
  const onlyMentions = ({ text }: SyntaxNode): boolean => /^_[\s_,]*=[\w\s,]+$/.test(text);
  const statements = fn.child('body')?.parts.filter((statement) => !onlyMentions(statement)) ?? [];
  if (statements.some((statement) => descendants(statement).some(isFunction))) return undefined;
  const inputs = [fn.child('receiver'), fn.child('parameters')].flatMap((list) => list?.parts.flatMap(namesIn) ?? []);
  return stubOf(statements, {
    throws: (statement) => callIn(statement)?.name === 'panic' || statement.text === 'return',
    returnsConstant: ({ type, parts }) =>
      type === 'return_statement' && parts.every((value) => isConstant(value, constantRules(inputs))),
  });
}

/** Any name but one of a function's `inputs` is the package's own, and counts as a constant. */
function constantRules(inputs: readonly SyntaxNode[]): ConstantRules {
  return {
    allowed:
      /^(?:(?:int|float|imaginary|rune|composite|\w+_string)_literal\w*|escape_sequence|true|false|nil|iota|literal_value|keyed_element|(?:expression|argument)_list|(?:unary|selector)_expression|field_identifier)$/,
    allowedIf: {
      call_expression: (node) => CONSTANT_CALL.test(`${callIn(node)?.receiver}.${callIn(node)?.name}`),
      binary_expression: (node) => /^(?:[-+*/|]|<<)$/.test(node.textOf('operator')),
      identifier({ text, parent }) {
        // A constructor may store its arguments, as in `Cart{owner: owner}`.
        const isStored = parent?.type === 'keyed_element' || parent?.type === 'literal_value';
        return isStored || !inputs.some((input) => input.text === text);
      },
    },
    isLabel: ({ named, field, type }) => !named || field === 'function' || /^type_id|_type$/.test(type),
  };
}
