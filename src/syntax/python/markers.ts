import type { SyntaxNode } from '../kit/node.ts';
import type { Mark } from '../kit/test-cases.ts';
import { argumentsOf, assignmentIn, calleeOf, decoratorsOf, keywordOf, nameOf, statementsOf } from './module.ts';

export interface Marker extends Mark {
  /** The decorator, statement or item of `pytestmark`. */
  readonly node: SyntaxNode;
}

/** The markers of a test function, a class or the module, less those that hang on a condition. */
export function markersOf(scope: SyntaxNode): Marker[] {
  const statements = scope.type === 'module' ? scope.parts : statementsOf(scope);
  const marker = (node: SyntaxNode, kind: Mark['marker'] | undefined, text: string, span = node.span): Marker[] =>
    kind ? [{ marker: kind, node, span, text }] : [];

  // The edit also takes the line break, and the indent of what follows.
  const decorated = decoratorsOf(scope).flatMap((node) => {
    const next = node.parent?.parts.find(({ start }) => start >= node.end);
    return marker(node, kindOf(node.parts[0]), '', [node.start, next?.start ?? node.end]);
  });
  if (scope.type === 'function_definition') {
    const [first] = statements;
    return [...decorated, ...(first ? marker(first, stopKind(first), 'pass') : [])];
  }
  const shared = statements.filter((statement) => nameOf(statement) === 'pytestmark');
  return [
    ...decorated,
    ...shared.flatMap((statement) => {
      const value = assignmentIn(statement)?.child('right');
      if (value?.type !== 'list') return marker(statement, kindOf(value), 'pass');
      return value.parts.flatMap((item) => marker(item, kindOf(item), '*[]'));
    }),
  ];
}

function kindOf(mark: SyntaxNode | undefined): Mark['marker'] | undefined {
  const name = (calleeOf(mark) || (mark?.text ?? '')).replace(/^(?:(?:pytest\.)?mark|unittest)\./, '');
  const condition = mark?.type === 'call' ? (argumentsOf(mark)[0] ?? keywordOf(mark, 'condition')) : undefined;
  const always = !condition || condition.type === 'true';
  if (name === 'skip' || (/^skipif$/i.test(name) && always)) return 'skip';
  return name === 'expectedFailure' || (name === 'xfail' && always) ? 'expected-failure' : undefined;
}

/** `pytest.skip()` and its kin, as a test's first statement. */
function stopKind(statement: SyntaxNode): Mark['marker'] | undefined {
  if (!statement.is('expression_statement', 'raise_statement')) return undefined;
  const callee = calleeOf(statement.parts[0]);
  if (['pytest.skip', 'self.skipTest', 'SkipTest', 'unittest.SkipTest'].includes(callee)) return 'skip';
  return callee === 'pytest.xfail' ? 'expected-failure' : undefined;
}
