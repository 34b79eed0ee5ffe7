import type { Node } from 'web-tree-sitter';
import { withSyntax } from './index.ts';
import { applyEdits, insertAt } from './spans.ts';
import type { Span, TextEdit } from './types.ts';

// A trap is a throw that is put in front of some code. A test that still passes never reached that code.

interface Traps {
  /** It hides behind `if (true)` where the compiler refuses code that cannot be reached. */
  readonly statement: string;
  /** What goes before and after an expression, so that it throws and keeps its type. */
  readonly expression?: readonly [open: string, close: string];
}

const TRAPS: Readonly<Record<string, Traps>> = {
  javascript: {
    statement: "if (Date) throw new Error('tdd trap');",
    expression: ["((() => { throw new Error('tdd trap'); })(), ", ')'],
  },
  python: { statement: '1 // 0', expression: ['(1 // 0 or (', '))'] },
  go: { statement: 'if true { panic("tdd trap") };' },
  rust: { statement: 'if true { panic!() };', expression: ['({ if true { panic!() }; ', ' })'] },
  java: { statement: 'if (true) throw new Error();', expression: ['(1 / 0 == 0 ? null : ', ')'] },
  kotlin: { statement: 'if (true) throw Error();', expression: ['run { if (true) throw Error(); ', ' }'] },
  cpp: { statement: '__builtin_trap();', expression: ['(__builtin_trap(), ', ')'] },
  php: { statement: 'throw new \\Error();', expression: ['(intdiv(1, 0) ?: (', '))'] },
  ruby: { statement: 'raise "tdd trap";', expression: ['(raise "tdd trap"; ', ')'] },
  elixir: { statement: 'if true, do: raise("tdd trap");', expression: ['(if true, do: raise("tdd trap"); ', ')'] },
};

const STATEMENT_LIST =
  /^(?:\w*block|statement_list|(?:compound|body|case)_statement|constructor_body|then|else|\w+_case|switch_(?:default|block_statement_group))$/;

/** The text with a trap where each of `places` begins. Undefined where one cannot be set. */
export async function withTraps(file: string, text: string, places: readonly Span[]): Promise<string | undefined> {
  return withSyntax(file, text, (root, language) => {
    const traps = TRAPS[language.name];
    const edits = places.map((place) => traps && trapAt(root, text, place, traps, language.name === 'python'));
    return edits.every((some) => some !== undefined) ? applyEdits(text, edits.flat()) : undefined;
  });
}

function trapAt(root: Node, text: string, place: Span, traps: Traps, indents: boolean): TextEdit[] | undefined {
  const start = place[0] + Math.max(text.slice(...place).search(/\S/), 0);
  const node = outermostAt(root, start, place[1]);
  const isBlock = node?.text.startsWith('{') && STATEMENT_LIST.test(node.type);
  if (isBlock) return [insertAt(start + 1, traps.statement)];
  if (!node) return undefined;

  if (STATEMENT_LIST.test(node.parent?.type ?? '')) {
    const lead = text.slice(text.lastIndexOf('\n', start) + 1, start);
    const separator = lead.trim() === '' ? `\n${lead}` : '; ';
    return [insertAt(start, traps.statement + (indents ? separator : ' '))];
  }
  const around = node.type.endsWith('_statement') ? [`{ ${traps.statement} `, ' }'] : traps.expression;
  return around && [insertAt(start, around[0]), insertAt(node.endIndex, around[1])];
}

/** The largest node that begins at `start` and ends by `end`. A list of statements gives way to its first. */
function outermostAt(root: Node, start: number, end: number): Node | undefined {
  let node = root.descendantForIndex(start, start + 1) ?? undefined;
  const fits = (parent: Node): boolean => parent.endIndex <= end || parent.type === 'expression_statement';
  while (node?.parent?.startIndex === start && fits(node.parent)) {
    if (node.isNamed && STATEMENT_LIST.test(node.parent.type)) break;
    node = node.parent;
  }
  return node;
}

const MAY_SKIP = /^(?:(?:enhanced_)?for|while|if|switch|catch|except)(?:_|$)/;
const CALLBACK = /^(?:arrow_function|function_expression|func_literal|lambda\w*|closure_expression)$/;

/** Whether the code at `offset` is in a loop, a condition or a callback inside the test at `test`. */
export async function mayBeSkipped(file: string, text: string, offset: number, test: Span): Promise<boolean> {
  const skippable = await withSyntax(file, text, (root, { name }) => {
    const around: string[] = [];
    let node = root.descendantForIndex(offset, offset + 1);
    for (; node && node.startIndex >= test[0]; node = node.parent) if (node.startIndex < offset) around.push(node.type);
    // In JavaScript the test itself is a callback.
    const ownCallbacks = name === 'javascript' ? 1 : 0;
    return (
      around.some((type) => MAY_SKIP.test(type)) || around.filter((type) => CALLBACK.test(type)).length > ownCallbacks
    );
  });
  return skippable ?? false;
}
