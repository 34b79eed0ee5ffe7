import type { SyntaxNode } from '../kit/node.ts';

/** What leaves nothing behind in the code that runs. */
const ERASED = new Set([
  'comment',
  'html_comment',
  'empty_statement',
  'type_annotation',
  'type_predicate_annotation',
  'asserts_annotation',
  'type_arguments',
  'type_parameters',
  'type_alias_declaration',
  'interface_declaration',
  'ambient_declaration',
  'implements_clause',
  'function_signature',
  'method_signature',
  'abstract_method_signature',
  'index_signature',
]);
const MODIFIERS = new Set(['?', '!', 'abstract', 'readonly', 'override_modifier']);
const PROPERTY_MODIFIERS = new Set(['accessibility_modifier', 'readonly', 'override_modifier']);

const RESHAPES: Readonly<Record<string, (node: SyntaxNode) => SyntaxNode | undefined>> = {
  parenthesized_expression: unwrap,
  as_expression: unwrap,
  satisfies_expression: unwrap,
  non_null_expression: unwrap,
  type_assertion: unwrap,
  instantiation_expression: unwrap,
  member_expression: withoutTypeName,
  required_parameter: parameter,
  optional_parameter: parameter,
  field_definition: field,
  public_field_definition: field,
  method_definition: withoutModifiers,
  variable_declarator: withoutModifiers,
  abstract_class_declaration: (node) => retype(withoutModifiers(node), 'class_declaration'),
  type_identifier: (node) => retype(node, 'identifier'),
  class_heritage: (node) => (node.children.length > 0 ? node : undefined),
  class_body: attachDecorators,
  shorthand_property_identifier: (node) => longhand(node, 'pair'),
  shorthand_property_identifier_pattern: (node) => longhand(node, 'pair_pattern'),
  import_specifier: unlessTypeOnly,
  export_specifier: unlessTypeOnly,
  import_statement: unlessTypeOnly,
  export_statement: (node) =>
    node.parts.length > 0 && !node.childOfType('namespace') ? unlessTypeOnly(node) : undefined,
  internal_module: namespace,
  module: namespace,
  expression_statement: (node) => (node.parts[0]?.type === 'internal_module' ? node.parts[0] : unlessEmpty(node)),
};

/** Takes comments, types and parentheses out of the tree, and gives the three grammars one shape. */
export function erase(node: SyntaxNode): SyntaxNode | undefined {
  if (!node.named) return node;
  if (ERASED.has(node.type)) return undefined;
  const reshape = RESHAPES[node.type];
  return reshape ? reshape(node) : node;
}

function unwrap(node: SyntaxNode): SyntaxNode {
  const [inner] = node.parts;
  if (!inner || node.childOfType('ERROR') || node.childOfType('MISSING')) return node;
  inner.parenthesized ||= node.type === 'parenthesized_expression';
  inner.outer = node.span;
  return inner;
}

/** The grammar reads the `c` of `value as a.b.c` as a property. Only a cast can end in a word and be an object. */
function withoutTypeName(node: SyntaxNode): SyntaxNode {
  const object = node.child('object');
  const end = object?.outer?.[1];
  if (!object || end === undefined || end === object.end || !/[\w$]/.test(node.source.text.charAt(end - 1)))
    return node;
  object.outer = node.span;
  return object;
}

function parameter(node: SyntaxNode): SyntaxNode | undefined {
  const [pattern, value] = [node.child('pattern'), node.child('value')];
  if (!pattern) return node;
  if (pattern.type === 'this') return undefined;
  const isProperty = node.children.some((child) => PROPERTY_MODIFIERS.has(child.type));
  if (!isProperty && !value && !node.childOfType('decorator')) return pattern;
  pattern.field = 'left';
  if (value) value.field = 'right';
  return retype(withoutModifiers(node), isProperty ? 'parameter_property' : 'assignment_pattern');
}

/** A public field with no value only says what type the property has. */
function field(node: SyntaxNode): SyntaxNode | undefined {
  const name = node.child('name') ?? node.child('property');
  if (name) name.field = 'name';
  const runs = node.child('value') ?? node.childOfType('decorator') ?? node.childOfType('private_property_identifier');
  return runs ? retype(withoutModifiers(node), 'field_definition') : undefined;
}

/** The TypeScript grammar puts a method's decorators beside it, and the JavaScript grammar inside it. */
function attachDecorators(body: SyntaxNode): SyntaxNode {
  const members: SyntaxNode[] = [];
  const decorators: SyntaxNode[] = [];
  for (const child of body.children) {
    if (child.type === 'decorator') decorators.push(child);
    else members.push(child.named ? child.adopt([...decorators.splice(0), ...child.children]) : child);
  }
  return body.adopt(members);
}

/** `{ a }` as `{ a: a }`, so that the key and the variable can each be renamed. */
function longhand(node: SyntaxNode, type: string): SyntaxNode {
  return node.twin(type).adopt([node.twin('property_identifier', 'key'), node.twin('identifier', 'value')]);
}

function namespace(node: SyntaxNode): SyntaxNode | undefined {
  return node.child('body')?.parts.length ? retype(node, 'internal_module') : undefined;
}

function unlessTypeOnly(node: SyntaxNode): SyntaxNode | undefined {
  return node.childOfType('type') ? undefined : node;
}

function unlessEmpty(node: SyntaxNode): SyntaxNode | undefined {
  return node.parts.length > 0 ? node : undefined;
}

function withoutModifiers(node: SyntaxNode): SyntaxNode {
  return node.adopt(node.children.filter((child) => !MODIFIERS.has(child.type)));
}

function retype(node: SyntaxNode, type: string): SyntaxNode {
  node.type = type;
  return node;
}
