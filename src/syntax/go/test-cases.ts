import { remember } from '../../system/collections.ts';
import { assertion } from '../kit/assertions.ts';
import { checkOnLine, type ChecksIn } from '../kit/checks.ts';
import { ANY, literally, namePattern } from '../kit/names.ts';
import type { SyntaxNode } from '../kit/node.ts';
import { speller } from '../kit/spelling.ts';
import { byName, markedBy, namedBy, skipMark } from '../kit/test-cases.ts';
import { joinTokens } from '../kit/tokens.ts';
import { descendants } from '../kit/walk.ts';
import type { Check, TestCase, Tokens } from '../types.ts';
import { isHandle } from './checks.ts';
import { callIn, isFunction, namesIn, receiverOf, specsOf, spelling } from './file.ts';
import { readTestTree, type Test } from './subtests.ts';

const TEST_NAME = /^(?:Test(?!Main$)|Fuzz|Example)(?!\p{Ll})/u;
const OUTPUT = /^\s*\/\/\s*(?:unordered )?output:(.*(?:\n\s*\/\/.*)*)/im;

export interface TestFile {
  readonly root: SyntaxNode;
  readonly handles: ReadonlySet<string>;
  readonly checksIn: ChecksIn;
}

/** A test that only groups subtests is their suite, and no test itself. Each row of a table is a test. */
export function readTests(file: TestFile): TestCase[] {
  const functions = file.root.parts.filter((node) => node.type === 'function_declaration' && isTest(node));
  const pieces = file.root.parts
    .flatMap((node) => (isFunction(node) ? node : specsOf(node)))
    .filter((node) => !isTest(node));
  const helpers = byName(pieces, (piece) => {
    // A type's methods go with the type.
    const owner = receiverOf(piece);
    return owner === undefined ? namesIn(piece).map(({ text }) => text) : [owner];
  });
  helpers.delete('_');
  return functions.filter((fn) => !isExample(fn) || OUTPUT.test(fn.text)).flatMap((fn) => casesOf(fn, file, helpers));
}

function casesOf(fn: SyntaxNode, file: TestFile, helpers: ReadonlyMap<string, SyntaxNode[]>): TestCase[] {
  const { top, apart } = readTestTree(fn, file.root, file.handles);
  const spell = speller((node) => {
    if (apart.has(node)) return [];
    if (node.type !== 'block') return spelling(node);
    return node.parts
      .filter((part) => !isSkip(part, file) && !apart.has(part.parts[0] ?? part))
      .flatMap((part) => [part, ';']);
  });
  const known = new Map<SyntaxNode, Tokens>();
  const tokensOf = (node: SyntaxNode): Tokens => remember(known, node, () => spell(node));
  const codeOf = ({ code }: Test): Tokens => tokensOf(code.child('body') ?? code);
  const rowOf = ({ row }: Test): Tokens => joinTokens(row?.cells.map((cell) => [...tokensOf(cell), ',']) ?? []);
  const ownNodes = ({ code }: Test): SyntaxNode[] => descendants(code, (node) => apart.has(node));
  const ownChecks = ({ code, children }: Test): Check[] => {
    const isInner = ({ line }: Check): boolean =>
      children.some((child) => child.code.line <= line && line <= code.source.lineAt(child.code.end));
    return file.checksIn(code).filter((check) => !isInner(check));
  };

  const describe = (path: readonly Test[], test: Test): TestCase => {
    const output = expectedOutput(fn);
    const body = [...rowOf(test), ...codeOf(test), ...output];
    const around = joinTokens(path.slice(0, -1).flatMap((outer) => [rowOf(outer), codeOf(outer)]));
    const suite = path.flatMap(({ code }) => receiverOf(code) ?? []);
    const used = namedBy([...body, ...around, ...suite, 'TestMain', 'init'], helpers, tokensOf);
    const skips = path.flatMap(({ code }) => code.child('body')?.parts.filter((part) => isSkip(part, file)) ?? []);
    // A helper that is given `t` may start subtests, and a fuzz test has one for each seed.
    const inner =
      top.title.startsWith('Fuzz') || !isFunction(test.code) || ownNodes(test).some((node) => passesHandle(node, file));
    const titles = path.map(({ title, computed }) => (computed ? ANY : literally(title)));
    const printed = output.map((text) => checkOnLine(fn.line, assertion(['output'], 'equals', 'exact', [text])));
    const hasUnknownNames = (inner && test.children.length === 0) || titles.includes(ANY);
    return {
      name: path.map(({ title }) => title),
      pattern: hasUnknownNames ? namePattern(titles, { inner }) : undefined,
      line: (path.findLast(({ row }) => row)?.row?.node ?? test.code).line,
      span: test.row ? fn.span : test.code.span,
      body,
      context: joinTokens([around, ...used.map(tokensOf)]),
      checks: [...path.flatMap(ownChecks), ...used.flatMap(file.checksIn), ...printed],
      ...markedBy(skips.map(skipMark)),
    };
  };

  const below = (path: readonly Test[], test: Test): TestCase[] => {
    const counts = test.children.length === 0 || ownChecks(test).some(({ strength }) => strength === 'exact');
    return [
      ...(counts ? [describe(path, test)] : []),
      ...test.children.flatMap((child) => below([...path, child], child)),
    ];
  };
  return below([top], top);
}

function isTest(node: SyntaxNode): boolean {
  return isFunction(node) && TEST_NAME.test(node.textOf('name'));
}

function isExample(fn: SyntaxNode): boolean {
  return fn.child('name')?.text.startsWith('Example') ?? false;
}

/** What the `// Output:` comment of an example says that it prints, as one string. */
function expectedOutput(fn: SyntaxNode): Tokens {
  if (!isExample(fn)) return [];
  const lines = OUTPUT.exec(fn.text)?.[1] ?? '';
  return [`"${lines.replaceAll(/\s*\/\/\s*/g, '\\n').trim()}"`];
}

/** `t.Skip(…)` on no condition. */
function isSkip(statement: SyntaxNode, { handles }: TestFile): boolean {
  const { receiver = '', name = '' } = callIn(statement) ?? {};
  const isDirect = statement.parent?.parent !== undefined && isFunction(statement.parent.parent);
  return isDirect && ['Skip', 'Skipf', 'SkipNow'].includes(name) && isHandle(receiver, handles);
}

function passesHandle(node: SyntaxNode, { handles }: TestFile): boolean {
  const { receiver = '', args = [] } = callIn(node) ?? {};
  return !['assert', 'require'].includes(receiver) && args.some(({ text }) => handles.has(text));
}
