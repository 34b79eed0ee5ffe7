import { outline, withSyntax } from '../../syntax/index.ts';
import { applyEdits, contains, overlaps } from '../../syntax/spans.ts';
import type { Declaration, Span, TextEdit } from '../../syntax/types.ts';

/** A statement of a file's top level. */
interface Statement {
  readonly span: Span;
  readonly declares: readonly Declaration[];
  readonly holdsTests: boolean;
}

/** `original`, with what `edited` declares and it does not. No code of `original` is lost. */
export async function addNewDeclarations(file: string, original: string, edited: string): Promise<string> {
  const [old, written] = await Promise.all([statementsOf(file, original), statementsOf(file, edited)]);
  const known = old.flatMap(({ declares }) => declares);
  const isNew = (one: Declaration): boolean => one.name !== '' && !known.some((other) => isSame(one, other));
  const end: Span = [original.length, original.length];
  const lineEnd = original.includes('\r\n') ? '\r\n' : '\n';

  const edits = written.flatMap((statement): TextEdit[] => {
    const text = edited.slice(...statement.span);
    const added = statement.declares.filter(isNew);
    const earlier = old.find((one) => supersedes(statement, one));
    if (earlier) return statement.holdsTests || added.length > 0 ? [{ span: earlier.span, text }] : [];
    if (statement.holdsTests || (added.length > 0 && added.length === statement.declares.length)) {
      return [{ span: end, text: lineEnd + text + lineEnd }];
    }
    return added.flatMap(({ name, span }) => {
      const owner = name.slice(0, name.lastIndexOf('.') + 1);
      const after = owner ? known.findLast((one) => one.name.startsWith(owner))?.span[1] : undefined;
      if (after === undefined) return [];
      const at = original[after] === ';' ? after + 1 : after;
      const indent = /[ \t]*$/.exec(edited.slice(Math.max(0, span[0] - 80), span[0]))?.[0];
      return [{ span: [at, at], text: lineEnd + lineEnd + indent + edited.slice(...span) }];
    });
  });
  return applyEdits(original, edits);
}

function isSame(a: Declaration, b: Declaration): boolean {
  return a.name === b.name && (a.kind === 'wiring') === (b.kind === 'wiring');
}

/** A longer list of the same imports or exports, or a new version of a file's own tests. */
function supersedes(later: Statement, earlier: Statement): boolean {
  if (later.holdsTests || earlier.holdsTests) return later.holdsTests && earlier.holdsTests;
  const isKept = (one: Declaration): boolean =>
    one.kind === 'wiring' && later.declares.some((other) => isSame(one, other) && one.exported === other.exported);
  return earlier.declares.length > 0 && earlier.declares.every(isKept);
}

async function statementsOf(file: string, text: string): Promise<Statement[]> {
  const { declarations = [], inlineTests = [] } = (await outline(file, text)) ?? {};
  const spans = await withSyntax(file, text, (root) =>
    root.namedChildren.map((node): Span => [node.startIndex, node.endIndex]),
  );
  return (spans ?? []).map((span) => ({
    span,
    declares: declarations.filter((one) => overlaps(one.span, span)),
    holdsTests: inlineTests.some((tests) => contains(tests, span) && tests[1] === span[1]),
  }));
}
