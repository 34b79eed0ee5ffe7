import type { SyntaxNode } from '../../syntax/kit/node.ts';
import { descendants } from '../../syntax/kit/walk.ts';
import type { Parameter, Region, Root, Signature, Structure } from '../adapter.ts';

const FUNCTIONS = new Set(['function_declaration', 'method_declaration', 'func_literal']);
const CASES = new Set(['expression_case', 'type_case', 'communication_case', 'default_case']);

export function readStructure(root: SyntaxNode): Structure {
  const declared = root.parts.filter(({ type }) => FUNCTIONS.has(type));
  return {
    roots: declared.flatMap(rootAt),
    regions: descendants(root).flatMap(regionsAt),
    signatures: declared.map(signatureOf),
    choices: [],
    closedTypes: root.parts.filter(({ type }) => type === 'const_declaration').flatMap(enumeratedType),
    privateNames: [],
  };
}

/** The block of a function, a method or a function literal. */
export function bodyOf(node: SyntaxNode): SyntaxNode | undefined {
  return FUNCTIONS.has(node.type) ? node.child('body') : undefined;
}

/** A generic function is no value, and an argument without a name cannot be written down. */
function rootAt(node: SyntaxNode): Root[] {
  const { name, parameters } = signatureOf(node);
  const isUnnamed = parameters.some((parameter) => parameter.name === '_');
  const isExcluded =
    isUnnamed || ['init', 'main', '_'].includes(name) || name.includes('[') || node.child('type_parameters');
  return isExcluded || !bodyOf(node) ? [] : [{ name, span: node.span, node }];
}

/** `Kind`, for `const ( Food Kind = iota; Toys )`. */
function enumeratedType({ parts }: SyntaxNode): string[] {
  const [first] = parts;
  const isEnumeration = parts.length > 1 && /^(?:iota|")/.test(first?.child('value')?.text ?? '');
  return isEnumeration ? [first?.child('type')?.text ?? []].flat() : [];
}

function regionsAt(node: SyntaxNode): Region[] {
  const start = isStatement(node) ? node.start : undefined;
  const body = bodyOf(node);
  const at = body ? body.start + 1 : start;
  if (at === undefined) return [];
  return [{ span: node.span, mark: (number) => ({ span: [at, at], open: `tddcompare.Mark(${number});` }) }];
}

function isStatement({ parent, named, type, field }: SyntaxNode): boolean {
  if (!parent || !named || type === 'statement_list') return false;
  return parent.type === 'block' || parent.type === 'statement_list' || (CASES.has(parent.type) && !field);
}

/** A method counts as the function that Go makes of it, such as `(*Cart).Add`, which takes its receiver first. */
export function signatureOf(node: SyntaxNode): Signature {
  const receivers = parametersIn(node.child('receiver'));
  const owners = receivers.map(({ type }) => (type.startsWith('*') ? `(${type})` : type));
  const results = node.child('result');
  const resultTypes =
    results?.type === 'parameter_list' ? parametersIn(results).map(({ type }) => type) : [results?.text];
  return {
    name: [...owners, node.textOf('name')].join('.'),
    span: node.span,
    manner: resultTypes.join(),
    parameters: [...receivers, ...parametersIn(node.child('parameters'))],
  };
}

function parametersIn(list: SyntaxNode | undefined): Parameter[] {
  return (list?.parts ?? []).flatMap((group) => {
    const names = group.children.filter(({ field }) => field === 'name').map(({ text }) => text);
    const form = group.type === 'variadic_parameter_declaration' ? 'rest' : 'plain';
    const type = group.child('type')?.text ?? '';
    return (names.length > 0 ? names : ['_']).map((name): Parameter => ({ form, name, type, isOptional: false }));
  });
}
