import { type FunctionRules, withoutBraces } from '../kit/functions.ts';
import type { SyntaxNode } from '../kit/node.ts';
import type { Item } from '../kit/outline.ts';
import { type ConstantRules, constantStub, isConstant, stubOf } from '../kit/stubs.ts';
import type { Declaration, Span, Tokens } from '../types.ts';
import { usesOf } from './imports.ts';
import {
  attributed,
  calleeOf,
  isContainer,
  isPublic,
  pathOf,
  type RustFile,
  type RustItem,
  tokensOf,
} from './items.ts';
import { leaks } from './leaks.ts';

const TYPE = /^(struct|enum|union|type|trait|function_signature)_item$|^associated_type$/;
const THROWS = /^(todo|unimplemented|panic|unreachable)$/;
/** Calls that only wrap or convert their arguments: `Ok(0)`, `Vec::new()`, `String::from("")`. */
const WRAPS = /^([A-Z]\w*|new|default|from|vec|into|to_string|to_owned)$/;

const CONSTANT: ConstantRules = {
  forbidden: /^(self|block|(if|match|index|closure|try|await|assignment)_expression|compound_assignment_expr)$/,
  allowedIf: {
    call_expression: (call) => WRAPS.test(calleeOf(call) || (call.child('function')?.child('field')?.text ?? '')),
    field_expression: ({ field }) => field === 'function',
    identifier({ text, field, parent }) {
      // A constructor may store its arguments, as in `Cart { owner }`.
      const isStored = ['field_initializer', 'shorthand_field_initializer'].includes(parent?.type ?? '');
      const isPath = parent?.type === 'scoped_identifier';
      return /^[A-Z]/.test(text) || isStored || isPath || (field === 'macro' && text === 'vec');
    },
  },
};

export function declaredIn(file: RustFile): Item[] {
  const own = file.items.filter(({ forTests }) => file.isTestFile || !forTests);
  const implemented = new Set(own.filter(({ node }) => node.type === 'impl_item').map(({ name }) => name));
  const types = own.filter(({ node }) => TYPE.test(node.type)).flatMap((item) => typesOf(item, implemented));
  return [...own.flatMap(declarationsOf), ...types.map((type) => ({ ...type, isType: true }))];
}

export function functionRules({ items, isTestFile }: RustFile): FunctionRules {
  const byNode = new Map(items.map((item) => [item.node, item]));
  // Coverage puts the count of a missing `else` on the closing brace, so a branch leaves its braces out.
  const armIn = (node: SyntaxNode | undefined): Span[] => (node ? [withoutBraces(node)] : []);
  return {
    isFunction: (node) => node.is('function_item', 'closure_expression'),
    skip: (node) => !isTestFile && byNode.get(node)?.forTests === true,
    branches: {
      if_expression: (node) => armIn(node.child('consequence')),
      else_clause: ({ parts: [part] }) => (part?.is('block') ? armIn(part) : []),
      match_arm: (node) => armIn(node.child('value')),
      let_declaration: (node) => armIn(node.child('alternative')),
    },
    describe(node) {
      const item = byNode.get(node);
      return { leaks: !item || leaks(item) };
    },
  };
}

function declare(item: RustItem, kind: Item['kind'], tokens: Tokens, stub?: Item['stub']): Item {
  const name = item.name && pathOf(item).join('.');
  return { node: item.node, span: item.span, name, kind, tokens, exported: isPublic(item), stub };
}

function declarationsOf(item: RustItem): Item[] {
  const { node, attributes } = item;
  const tokens = tokensOf(...attributes, node);
  if (node.type === 'use_declaration') {
    return usesOf(node).map(({ path, name }) => ({
      ...declare(item, 'wiring', [...tokensOf(...attributes), 'use', ...path, 'as', name]),
      name,
    }));
  }
  if (TYPE.test(node.type)) return settingsOf(item);
  const header = tokensOf(...attributes, ...node.children.filter(({ field }) => field !== 'body'));
  // A module can be in use although nothing names it, so it always counts as exported.
  if (node.is('mod_item', 'extern_crate_declaration')) return [{ ...declare(item, 'wiring', header), exported: true }];
  if (isContainer(item)) return [declare(item, 'class', header, 'constant')];
  if (node.type === 'function_item') return [declare(item, 'function', tokens, stubIn(node.child('body')))];
  if (node.type === 'macro_definition') return [declare(item, 'function', tokens)];
  if (node.is('const_item', 'static_item')) {
    return [declare(item, 'constant', tokens, constantStub([node.child('value')], CONSTANT))];
  }
  return tokens.length === 0 ? [] : [declare(item, 'statement', tokens)];
}

/** What in a type bears on behaviour: the attributes that a derive reads, and the values of variants. */
function settingsOf(type: RustItem): Item[] {
  const members = attributed(type.node.child('body')).map((member) => memberOf(type, member));
  return [type, ...(type.node.type === 'trait_item' ? [] : members)].flatMap((item) => {
    const settings = item.attributes.filter(({ text }) => !/^#\[\s*(derive|cfg|default)\b|\bderive\(/.test(text));
    const tokens = tokensOf(...settings, item.node.child('value'));
    return tokens.length === 0 ? [] : [declare(item, 'constant', [item.name, ...tokens], 'constant')];
  });
}

function typesOf(type: RustItem, implemented: ReadonlySet<string>): Item[] {
  const body = type.node.child('body');
  const members = attributed(body).filter(({ node }) => node.is('field_declaration', 'enum_variant'));
  // A bare variant is only a name. With its position among its tokens, a rename can be matched.
  const declared = members.map((member, at) =>
    declare(memberOf(type, member), 'constant', [`${at}`, ...tokensOf(member.node)]),
  );
  const kind = type.node.type === 'function_signature_item' ? 'function' : 'class';
  return [...(implemented.has(type.name) ? [] : [declare(type, kind, tokensOf(type.node))]), ...declared];
}

function memberOf(parent: RustItem, { node, attributes }: Pick<RustItem, 'node' | 'attributes'>): RustItem {
  return { ...parent, node, attributes, span: node.span, name: node.textOf('name'), parent };
}

function stubIn(body: SyntaxNode | undefined): Declaration['stub'] {
  // `let _ = items;` only quiets the lint about an unused parameter.
  const onlyMentions = ({ text }: SyntaxNode): boolean => /^(let )?_ = [\w\s&(),.]*;$/.test(text) && !/\w\(/.test(text);
  const statements = body?.parts.filter((statement) => !onlyMentions(statement)) ?? [];
  const values = statements.flatMap((one) => (one.type === 'expression_statement' ? one.parts : one));
  return stubOf(values, {
    throws: (value) => THROWS.test(calleeOf(value)),
    returnsConstant: (value) => isConstant(value, CONSTANT),
  });
}
