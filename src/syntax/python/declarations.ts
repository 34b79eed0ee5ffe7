import type { SyntaxNode } from '../kit/node.ts';
import type { Item } from '../kit/outline.ts';
import { constantStub, isConstant } from '../kit/stubs.ts';
import { descendants, isTooDeep } from '../kit/walk.ts';
import { importedBy } from './imports.ts';
import {
  assignmentIn,
  calleeOf,
  decoratorsOf,
  type Module,
  nameOf,
  statementsOf,
  tokensOf,
  undecorated,
} from './module.ts';
import { CONSTANT, hasPlainDecorators, stubOf } from './stubs.ts';

const TYPE_MODULES = /^(?:typing(?:_extensions)?|__future__)$/;
const TYPE_MAKERS = /^(?:\w+\.)?(?:TypeVar|TypeVarTuple|ParamSpec|NewType)$/;
const TYPE_EXPRESSION =
  /^(?:typing\.|t\.)?(?:Union|Optional|Literal|Callable|Annotated|[Ll]ist|[Dd]ict|[Tt]uple|[Ss]et|Sequence|Mapping)\[/;
const METADATA = /^__(?:version|author|email|license|copyright)__$/;

export function itemsIn({ root, hinted }: Module, path: string): Item[] {
  const code = root.parts.map((statement) => declare(statement, ''));
  const types = code.flat().filter(({ isType }) => isType);
  const used = new Set(code.flat().flatMap(({ isType, tokens }) => (isType ? [] : tokens)));
  const typed = new Set(types.flatMap(({ tokens }) => tokens));
  const isPackage = path.endsWith('__init__.py');
  const wiringOf = (statement: SyntaxNode): Item[] =>
    importedBy(statement).flatMap(({ from, member, local }) => {
      const isForTypes = TYPE_MODULES.test(from) || (!isPackage && (hinted.has(local) || typed.has(local)));
      if (isForTypes && !used.has(local)) return [];
      const tokens = ['import', member ?? '', 'as', local, 'from', JSON.stringify(from)];
      // An import that the file does not use is there for other files.
      return {
        node: statement,
        name: local,
        kind: 'wiring',
        tokens,
        exported: member !== undefined && !used.has(local),
      };
    });
  return root.parts.flatMap((statement, index) => [...wiringOf(statement), ...(code[index] ?? [])]);
}

export function isPublic(name: string): boolean {
  return name.split('.').every((word) => /^(?:[^_]|__\w+__$)/.test(word));
}

function declare(statement: SyntaxNode, owner: string): Item[] {
  if (owner === '' && importedBy(statement).length > 0) return [];
  const node = undecorated(statement);
  const alias = statement.type === 'type_alias_statement' ? statement.child('left')?.text : undefined;
  const word = alias ?? nameOf(statement);
  if (word === undefined || isTooDeep(statement)) {
    return [{ node: statement, name: '', kind: 'statement', tokens: tokensOf(statement) }];
  }
  const base = { node: statement, name: owner + word, exported: isPublic(owner + word) };
  if (node.type === 'class_definition') {
    const header = ['class', word, ...tokensOf(node.child('superclasses'), ...decoratorsOf(node))];
    if (header.includes('Protocol') || header.includes('TypedDict')) {
      const methods = statementsOf(node).filter((member) => statementsOf(undecorated(member)).length > 0);
      return [
        { ...base, kind: 'class', tokens: header, isType: true },
        ...methods.flatMap((one) => declare(one, `${base.name}.`)),
      ];
    }
    return [
      { ...base, kind: 'class', tokens: header, stub: hasPlainDecorators(node) ? 'constant' : undefined },
      ...statementsOf(node).flatMap((member) => declare(member, `${base.name}.`)),
    ];
  }
  const tokens = tokensOf(statement);
  if (node.type === 'function_definition') return [{ ...base, kind: 'function', tokens, stub: stubOf(node) }];

  const value = assignmentIn(statement)?.child('right');
  if (METADATA.test(word) && value?.type === 'string') return [];
  if (word === '__all__' && value && isConstant(value, CONSTANT)) return exportsIn(value);
  if (alias !== undefined || (owner === '' && isTypeAlias(statement, value)))
    return [{ ...base, kind: 'constant', tokens, isType: true }];
  return [{ ...base, kind: 'constant', tokens, stub: constantStub([value], CONSTANT) }];
}

function isTypeAlias(statement: SyntaxNode, value: SyntaxNode | undefined): boolean {
  return (
    !value ||
    TYPE_MAKERS.test(calleeOf(value)) ||
    TYPE_EXPRESSION.test(value.text) ||
    /^\w+\s*:\s*[\w.]*TypeAlias\b/.test(statement.text)
  );
}

function exportsIn(list: SyntaxNode): Item[] {
  return descendants(list)
    .filter(({ type }) => type === 'string_content')
    .map((node) => ({ node, name: node.text, kind: 'wiring', tokens: ['export', node.text], exported: true }));
}
