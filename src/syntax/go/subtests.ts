import type { SyntaxNode } from '../kit/node.ts';
import { descendants, isTooDeep } from '../kit/walk.ts';
import { callIn, receiverOf, stringValue } from './file.ts';
import { type Row, tableOf } from './tables.ts';

/** A test function, a subtest, or one row of a table of subtests. */
export interface Test {
  /** As `go test` prints it, or the source text of a computed title. */
  readonly title: string;
  readonly computed: boolean;
  /** The function that it runs, or the expression that gives one. */
  readonly code: SyntaxNode;
  readonly row?: Row;
  readonly children: readonly Test[];
}

interface TestTree {
  readonly top: Test;
  /** Calls of `Run`, and rows of tables. They belong to subtests, and not to the code around them. */
  readonly apart: ReadonlySet<SyntaxNode>;
}

const ESCAPES: Record<string, string> = { '\\n': '_', '\\t': '_', '\\r': '_', '\\\\': '\\' };

export function readTestTree(fn: SyntaxNode, root: SyntaxNode, handles: ReadonlySet<string>): TestTree {
  const apart = new Set<SyntaxNode>();
  const isRun = (node: SyntaxNode): boolean => {
    const call = node.type === 'call_expression' ? callIn(node) : undefined;
    if (call?.name !== 'Run' || call.args.length !== 2) return false;
    return handles.has(call.receiver) || call.receiver === 'suite' || (call.args[1]?.text ?? '').startsWith('func()');
  };

  const subtestsOf = (run: SyntaxNode): Test[] => {
    const [title, code] = callIn(run)?.args ?? [];
    if (!title || !code) return [];
    apart.add(run);
    if (handles.has(title.text)) return suiteMethods(code, root).map((method) => test(method.textOf('name'), method));
    const literal = stringValue(title);
    if (literal !== undefined) return [test(printed(literal), code)];
    const table = tableOf(title, root);
    if (!table) return [{ ...test(title.text, code), computed: true }];
    apart.add(table.literal);
    const each = test('', code);
    return table.rows.map((row) => ({ ...each, title: printed(row.title), row }));
  };

  const test = (title: string, code: SyntaxNode): Test => {
    const runs = isTooDeep(code)
      ? []
      : descendants(code, ({ parent }) => parent !== undefined && isRun(parent)).filter(isRun);
    return { title, computed: false, code, children: numbered(runs.flatMap(subtestsOf)) };
  };
  return { top: test(fn.textOf('name'), fn), apart };
}

/** The `Test…` methods of the type that testify's `suite.Run` is given. */
function suiteMethods(suite: SyntaxNode, root: SyntaxNode): SyntaxNode[] {
  const words = new Set<string | undefined>(suite.text.match(/\w+/g));
  return root.parts.filter((node) => words.has(receiverOf(node)) && node.child('name')?.text.startsWith('Test'));
}

/** `go test` prints white space as `_`. */
function printed(title: string): string {
  return title.replaceAll(/\\./g, (escape) => ESCAPES[escape] ?? escape).replaceAll(/\s/g, '_');
}

/** `go test` numbers titles that repeat or are empty. */
function numbered(tests: readonly Test[]): Test[] {
  const seen = new Map<string, number>();
  return tests.map((one) => {
    const nth = seen.get(one.title) ?? 0;
    seen.set(one.title, nth + 1);
    const keepsTitle = one.computed || (nth === 0 && one.title !== '');
    return keepsTitle ? one : { ...one, title: `${one.title}#${String(nth).padStart(2, '0')}` };
  });
}
