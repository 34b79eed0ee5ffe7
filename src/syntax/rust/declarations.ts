import { collectFunctions } from '../kit/functions.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { type ConstantRules, isConstant, stubOf } from '../kit/stubs.ts';
import { descendants } from '../kit/walk.ts';
import type { Declaration, FunctionInfo, Span, Tokens } from '../types.ts';
import { usesOf } from './imports.ts';
import { attributed, calleeOf, isContainer, isPublic, type Item, pathOf, type RustFile, tokensOf } from './items.ts';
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

/** The file's code, and apart from that its types. */
export function readDeclarations(file: RustFile): { declarations: Declaration[]; types: Declaration[] } {
  const own = file.items.filter(({ forTests }) => file.isTestFile || !forTests);
  const implemented = new Set(own.filter(({ node }) => node.type === 'impl_item').map(({ name }) => name));
  return {
    declarations: own.flatMap(declarationsOf),
    types: own.filter(({ node }) => TYPE.test(node.type)).flatMap((item) => typesOf(item, implemented.has(item.name))),
  };
}

export function readFunctions({ root, items, isTestFile }: RustFile): FunctionInfo[] {
  const byNode = new Map(items.map((item) => [item.node, item]));
  return collectFunctions(
    descendants(root, (node) => !isTestFile && byNode.get(node)?.forTests === true),
    {
      functions: new Set(['function_item', 'closure_expression']),
      branches: {
        if_expression: armIn('consequence'),
        else_clause: ({ parts: [part] }) => [part?.type === 'block' ? inside(part) : undefined],
        match_arm: armIn('value'),
        let_declaration: armIn('alternative'),
      },
      describe(node) {
        const item = byNode.get(node);
        const body = node.child('body') ?? node;
        return {
          name: item ? pathOf(item).join('.') : (node.child('name')?.text ?? ''),
          body: body.type === 'block' ? inside(body) : body.span,
          exported: item !== undefined && isPublic(item),
          tokens: tokensOf(node),
          leaks: !item || leaks(item),
        };
      },
    },
  );
}

function armIn(field: string): (node: SyntaxNode) => (Span | undefined)[] {
  return (node) => [node.child(field)].map((arm) => (arm?.type === 'block' ? inside(arm) : arm?.span));
}

/** Without the braces, because coverage puts the count of a missing `else` on the closing brace. */
function inside(block: SyntaxNode): Span {
  return [block.start + 1, block.end - 1];
}

function declare(item: Item, kind: Declaration['kind'], tokens: Tokens, stub?: Declaration['stub']): Declaration {
  const name = item.name === '' ? '' : pathOf(item).join('.');
  return { name, kind, tokens, exported: isPublic(item), stub, line: item.node.line, span: item.span };
}

function declarationsOf(item: Item): Declaration[] {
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
  if (['mod_item', 'extern_crate_declaration'].includes(node.type))
    return [{ ...declare(item, 'wiring', header), exported: true }];
  if (isContainer(item)) return [declare(item, 'class', header, 'constant')];
  if (node.type === 'function_item') return [declare(item, 'function', tokens, stubIn(node.child('body')))];
  if (node.type === 'macro_definition') return [declare(item, 'function', tokens)];
  if (['const_item', 'static_item'].includes(node.type)) {
    return [declare(item, 'constant', tokens, isConstant(node.child('value'), CONSTANT) ? 'constant' : undefined)];
  }
  return tokens.length === 0 ? [] : [declare(item, 'statement', tokens)];
}

/** What in a type bears on behaviour: the attributes that a derive reads, and the values of variants. */
function settingsOf(type: Item): Declaration[] {
  const members = attributed(type.node.child('body')).map((member) => memberOf(type, member));
  return [type, ...(type.node.type === 'trait_item' ? [] : members)].flatMap((item) => {
    const settings = item.attributes.filter(({ text }) => !/^#\[\s*(derive|cfg|default)\b|\bderive\(/.test(text));
    const tokens = tokensOf(...settings, item.node.child('value'));
    return tokens.length === 0 ? [] : [declare(item, 'constant', [item.name, ...tokens], 'constant')];
  });
}

function typesOf(type: Item, isImplemented: boolean): Declaration[] {
  const body = type.node.child('body');
  const members = attributed(body).filter(({ node }) => ['field_declaration', 'enum_variant'].includes(node.type));
  // A bare variant is only a name. With its position among its tokens, a rename can be matched.
  const declared = members.map((member, at) =>
    declare(memberOf(type, member), 'constant', [`${at}`, ...tokensOf(member.node)]),
  );
  const kind = type.node.type === 'function_signature_item' ? 'function' : 'class';
  return [...(isImplemented ? [] : [declare(type, kind, tokensOf(type.node))]), ...declared];
}

function memberOf(parent: Item, { node, attributes }: Pick<Item, 'node' | 'attributes'>): Item {
  return { ...parent, node, attributes, span: node.span, name: node.child('name')?.text ?? '', parent };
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
