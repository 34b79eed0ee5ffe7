import { type Assertion, assertion, type Read } from '../kit/assertions.ts';
import { type CheckRules, hasEarlyReturn, type Local } from '../kit/checks.ts';
import { isAllLiterals } from '../kit/expressions.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { joinTokens } from '../kit/tokens.ts';
import { descendants, lineage } from '../kit/walk.ts';
import type { Import } from '../types.ts';
import { condition, testify } from './assertions.ts';
import { assignmentIn, callIn, isFunction, namesIn, tokensOf } from './file.ts';

const FAILS = /^(?:(?:Error|Fatal)f?|Fail(?:Now)?)$/;
const TESTIFY = /^(?:assert|require)$|\.(?:Require|Assert)\(\)$|^(?:assert|require)\.New\(/;
const SUITE_METHOD =
  /^(?:Not?)?(?:Equal|True|False|Nil|Error|Len|Empty|Zero|Contains|Greater|Less|Panics|InDelta|ElementsMatch)/;
const HELPER = /^(?:assert|check|verify|expect|ensure|require|compare|test|equal|golden)|^(?:qt|is|must)\./i;

/** The names that a file gives to its `*testing.T` and the like. */
export function handlesIn(root: SyntaxNode): Set<string> {
  const declaresHandle = (node: SyntaxNode): boolean =>
    node.type === 'parameter_declaration' && /^\*?testing\.(?:[TBF]|TB)$/.test(node.textOf('type'));
  const names = descendants(root).filter(declaresHandle).flatMap(namesIn);
  return new Set(names.map(({ text }) => text));
}

/** The text is a `*testing.T` or the like, as `t` or `suite.T()`. */
export function isHandle(text: string, handles: ReadonlySet<string>): boolean {
  return handles.has(text) || text.endsWith('.T()');
}

export function checkRules(handles: ReadonlySet<string>, imports: readonly Import[]): CheckRules {
  const usesSuites = imports.some(({ from }) => from.endsWith('/testify/suite'));
  const isFailure = (statement: SyntaxNode): boolean => {
    const call = statement.type === 'expression_statement' ? callIn(statement) : undefined;
    return call !== undefined && isHandle(call.receiver, handles) && FAILS.test(call.name);
  };
  const fails = (block: SyntaxNode | undefined): boolean => block?.parts.some(isFailure) ?? false;

  const assertionsOf = (node: SyntaxNode, read: Read): Assertion[] => {
    const tested = conditionOf(node);
    if (tested && fails(node.child('consequence') ?? node)) return condition(tested, false, read);
    if (tested && fails(node.child('alternative'))) return condition(tested, true, read);
    if (isFailure(node)) {
      // The `if` or `case` around the failure has already made the check.
      const owners = lineage(node).slice(1, 3);
      return owners.some(conditionOf) ? [] : [assertion([], 'unreached', 'partial')];
    }
    const call = node.type === 'call_expression' ? callIn(node) : undefined;
    if (!call || isHandle(call.receiver, handles)) return [];
    const { receiver, name, args } = call;
    const rest = isHandle(args[0]?.text ?? '', handles) ? args.slice(1) : args;
    const owner = read(node.child('function')?.child('operand')).join('');
    const isOnSuite = usesSuites && SUITE_METHOD.test(name) && /^(?:\w{1,2}|\w*[sS]uite)$/.test(receiver);
    if (TESTIFY.test(receiver) || TESTIFY.test(owner) || isOnSuite) return testify(name, rest, read);
    const isHelper =
      (rest !== args && [name, `${receiver}.`].some((word) => HELPER.test(word))) ||
      ['Expect', 'ExpectEq'].includes(name);
    if (!isHelper) return [];
    const [subject = [], ...others] = rest.map((arg) => read(arg));
    return [{ subject, matcher: name, expected: joinTokens(others), strength: 'helper' }];
  };
  const hasCheck = (code: SyntaxNode | undefined): boolean =>
    code !== undefined &&
    descendants(code).some((node) => isFailure(node) || assertionsOf(node, (part) => tokensOf(part)).length > 0);

  return {
    assertionsOf,
    localOf,
    isGuarded({ field, parent }) {
      if (parent?.type !== 'if_statement' || field === 'condition') return false;
      // If every branch has a check, one always runs. Table tests do this: `if wantErr … else …`.
      return !hasCheck(parent.child('consequence')) || !hasCheck(parent.child('alternative'));
    },
    mayReturn: (statement) => hasEarlyReturn(statement, isFunction, hasCheck),
  };
}

/** The condition of an `if`, or of a `case` in a `switch` that has no subject. */
function conditionOf(node: SyntaxNode): SyntaxNode | undefined {
  if (node.type === 'if_statement') return node.child('condition');
  return node.type === 'expression_case' && !node.parent?.child('value') ? node.child('value')?.parts[0] : undefined;
}

/** In `total, err := sum()`, the first name that is not `_` stands for the call. */
function localOf(statement: SyntaxNode): Local | undefined {
  const { targets, values } = assignmentIn(statement);
  const [name, value] = [targets.find(({ text }) => text !== '_')?.text, values[0]];
  if (name === undefined || !value || values.length > 1 || statement.child('operator')?.text.match(/^.+=$/))
    return undefined;
  if (!isAllLiterals(tokensOf(value))) return { name, value };
  // A flag or a counter starts as a literal, and the code under test then changes it.
  const changes = tokensOf(statement.parent).filter(
    (token, at, all) => token === name && (all[at - 1] === '&' || /^(?:[-+*/|]?=|\+\+|--)$/.test(all[at + 1] ?? '')),
  );
  return changes.length > 0 ? undefined : { name, value };
}
