import { collectFunctions, inFields, spanOf } from '../kit/functions.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { type ConstantRules, isConstant, stubOf } from '../kit/stubs.ts';
import { descendants } from '../kit/walk.ts';
import type { Declaration, FunctionInfo, Import, Span, Tokens } from '../types.ts';
import { assignmentIn, callIn, functionName, isFunction, namesIn, specsOf, tokensOf } from './file.ts';

const CONSTANT_CALL = /^(?:errors\.New|fmt\.Errorf|regexp\.MustCompile|\.(?:make|new|u?int\d*|float\d+|string))$/;

export function readDeclarations(root: SyntaxNode, imports: readonly Import[]): Declaration[] {
  const code = root.parts.flatMap(declare);
  const used = new Set(code.flatMap(({ tokens }) => tokens));
  const wiring = imports.flatMap(({ from, names: [name], line, span }): Declaration[] => {
    if (name === undefined || !(used.has(name) || name === '_' || name === '.')) return [];
    const tokens = ['import', name, JSON.stringify(from)];
    // A blank import is there only for its effect.
    const identity =
      name === '_' && from !== 'embed'
        ? ({ kind: 'statement', name: '' } as const)
        : ({ kind: 'wiring', name } as const);
    return [{ ...identity, tokens, exported: false, stub: undefined, line, span }];
  });
  return [...wiring, ...code];
}

export function readTypes(root: SyntaxNode): Declaration[] {
  const specs = root.parts.filter(({ type }) => type === 'type_declaration').flatMap(specsOf);
  return specs.flatMap(declareType).filter((one) => !isTagged(one));
}

export function readFunctions(nodes: readonly SyntaxNode[]): FunctionInfo[] {
  const arm = ({ children }: SyntaxNode): (Span | undefined)[] => [
    spanOf(children.slice(children.findIndex(({ type }) => type === ':') + 1)),
  ];
  return collectFunctions(nodes, {
    functions: new Set(['function_declaration', 'method_declaration', 'func_literal']),
    branches: {
      if_statement: inFields('consequence', 'alternative'),
      expression_case: arm,
      type_case: arm,
      communication_case: arm,
      default_case: arm,
    },
    describe(node) {
      const { start, end } = node.child('body') ?? { start: node.end - 1, end: node.end + 1 };
      const name = functionName(node);
      // `go vet` checks the calls of a function that hands its arguments to `Printf`.
      const leaks = /\.\.\.\s*(?:any\b|interface\b)/.test(node.child('parameters')?.text ?? '');
      return { name, body: [start + 1, end - 1], exported: isExported(name), tokens: tokensOf(node), leaks };
    },
  });
}

function declare(node: SyntaxNode): Declaration[] {
  if (['package_clause', 'import_declaration'].includes(node.type)) return [];
  if (node.type === 'type_declaration') return specsOf(node).flatMap(declareType).filter(isTagged);
  if (specsOf(node).length > 0) return specsOf(node).flatMap(declareValues);
  const name = functionName(node);
  // `init` runs without being called, as a statement does.
  if (!isFunction(node) || name === 'init') return [declaration(node, '', 'statement', tokensOf(node))];
  return [{ ...declaration(node, name, 'function', tokensOf(node)), stub: stubIn(node) }];
}

function declareValues(spec: SyntaxNode, index: number): Declaration[] {
  if (spec.type === 'comment') return [declaration(spec, '', 'statement', tokensOf(spec))];
  const { targets, values } = assignmentIn(spec);
  // `var _ Store = (*File)(nil)` only makes the compiler check a type.
  if (targets[0]?.text === '_' && spec.child('type') && spec.type === 'var_spec') return [];
  const countsUp = spec.type === 'const_spec' && (values.length === 0 || tokensOf(spec).includes('iota'));
  const tokens = [...tokensOf(spec), ...(countsUp ? [String(index)] : [])];
  const stub = values.every((value) => isConstant(value, constantRules([]))) ? 'constant' : undefined;
  return targets.map(({ text }) => ({ ...declaration(spec, text, 'constant', tokens), stub }));
}

/** A type, and each field of a struct. */
function declareType(spec: SyntaxNode): Declaration[] {
  const [name, type] = [spec.child('name')?.text ?? '', spec.child('type')];
  if (type?.type !== 'struct_type') return [declaration(spec, name, 'class', tokensOf(spec))];
  const fields = (type.parts[0]?.parts ?? []).flatMap((field) => {
    const rest = tokensOf(field.child('type'), field.child('tag'));
    const names = namesIn(field).map(({ text }) => text);
    return (names.length > 0 ? names : rest.slice(0, 1)).map((one): Declaration => {
      return { ...declaration(field, `${name}.${one}`, 'constant', [one, ...rest]), stub: 'constant' };
    });
  });
  return [declaration(spec, name, 'class', [name, 'struct']), ...fields];
}

/** A field's tag is read when the program runs, so it is more than a type. */
function isTagged({ kind, tokens }: Declaration): boolean {
  return kind === 'constant' && (tokens.at(-1)?.startsWith('"') ?? false);
}

function declaration({ line, span }: SyntaxNode, name: string, kind: Declaration['kind'], tokens: Tokens): Declaration {
  return { name, kind, tokens, exported: isExported(name), stub: undefined, line, span };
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
      binary_expression: (node) => /^(?:[-+*/|]|<<)$/.test(node.child('operator')?.text ?? ''),
      identifier({ text, parent }) {
        // A constructor may store its arguments, as in `Cart{owner: owner}`.
        const isStored = parent?.type === 'keyed_element' || parent?.type === 'literal_value';
        return isStored || !inputs.some((input) => input.text === text);
      },
    },
    isLabel: ({ named, field, type }) => !named || field === 'function' || /^type_id|_type$/.test(type),
  };
}
