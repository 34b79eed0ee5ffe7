import type { Phrase } from '../habits.ts';
import { literally } from './names.ts';
import type { SyntaxNode } from './node.ts';
import { CLOSERS, OPENERS } from './tokens.ts';
import { descendants } from './walk.ts';

/** A token as it is written, with its place. */
export interface Leaf {
  readonly token: string;
  readonly node: SyntaxNode;
}

const STRING = /^(?:\w*string(?:_literal)?|(?:char|character|rune)_literal|text_block)$/;
const QUOTED = /^[a-z]*#*("""|'''|["'`])([^]*)\1#*$/i;
const GAP = '...';
const GAP_LIMIT = 12;

/** The leaves below `root`, less comments. A string is one leaf, in double quotes. */
export function leavesOf(root: SyntaxNode): Leaf[] {
  const isHidden = ({ type, parent }: SyntaxNode): boolean => type.endsWith('comment') || isString(parent);
  return descendants(root, isHidden).flatMap((node) => {
    if (isString(node)) return { node, token: `"${QUOTED.exec(node.text)?.[2] ?? node.text}"` };
    return node.children.length === 0 && node.text.trim() !== '' ? { node, token: node.text } : [];
  });
}

/** Where any of the phrases occurs: the index of its first token, and the index after its last. */
export function findPhrases(
  tokens: readonly string[],
  phrases: readonly Phrase[],
  lineOf: (index: number) => number | undefined = () => 0,
): [start: number, end: number][] {
  const endOf = (patterns: readonly WordPattern[], from: number): number | undefined => {
    let at = from;
    for (const [index, pattern] of patterns.entries()) {
      if (pattern === GAP) {
        for (let next = at; next <= at + GAP_LIMIT && lineOf(next) === lineOf(Math.max(at - 1, 0)); next++) {
          const end = endOf(patterns.slice(index + 1), next);
          if (end !== undefined) return end;
        }
        return undefined;
      }
      if (at >= tokens.length || !pattern.test(tokens[at++] ?? '')) return undefined;
    }
    return at;
  };
  const all = phrases.map(patternsOf);
  const found: [number, number][] = [];
  for (const start of tokens.keys()) {
    const end = all.map((patterns) => endOf(patterns, start)).find((one) => one !== undefined);
    if (end !== undefined) found.push([start, end]);
  }
  return found;
}

/** The index after the bracket that closes the token before `end`. Where that opens none, `end` itself. */
export function throughBrackets(tokens: readonly string[], end: number): number {
  let at = end;
  for (let depth = OPENERS.has(tokens[end - 1] ?? '') ? 1 : 0; depth > 0 && at < tokens.length; at++) {
    depth += Number(OPENERS.has(tokens[at] ?? '')) - Number(CLOSERS.has(tokens[at] ?? ''));
  }
  return at;
}

type WordPattern = RegExp | typeof GAP;

function patternsOf(phrase: Phrase): WordPattern[] {
  return (typeof phrase === 'string' ? phrase.split(' ') : phrase).map((word) => {
    if (typeof word !== 'string' || word === GAP) return word;
    const choices = word.split('|').map((choice) => choice.split('*').map(literally).join('[^]*'));
    return new RegExp(`^(?:${choices.join('|')})$`);
  });
}

function isString(node: SyntaxNode | undefined): boolean {
  return node !== undefined && node.named && STRING.test(node.type);
}
