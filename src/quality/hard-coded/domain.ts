import type { Tree } from '../../git/tree.ts';
import { literally } from '../../syntax/kit/names.ts';
import type { Declaration, Outline } from '../../syntax/types.ts';
import { sourceWhere } from '../lint/mentions.ts';
import type { Case } from './cases.ts';

interface Place {
  readonly tree: Tree;
  readonly file: string;
  readonly outline: Outline;
  readonly holder: Declaration;
  readonly base: Tree;
}

/** Names for a value that is one of a few. */
const CATEGORY =
  /^(?:status|state|type|kind|mode|level|role|tier|plan|category|code|currency|country|region|zone|unit|locale|lang|language|method|operator|op|action|command|event|format|extension|ext|day|month|colou?r|grade|priority|severity)s?$/;
const CODE = /^(?:[A-Z][A-Z\d]*_\w+|[^\p{L}\d]{1,3}|\p{L})$/u;
const FAILS = new Set(['throw', 'raise', 'panic', 'unreachable']);

/** Whether a case is a rule of the domain, and not an answer to one test. */
export async function isDomain({ when, about }: Case, { tree, file, outline, holder, base }: Place): Promise<boolean> {
  if (when.every((value) => CODE.test(value))) return true;
  const users = [
    holder,
    ...outline.declarations.filter(
      ({ kind, tokens }) => kind === 'function' && holder.kind !== 'function' && tokens.includes(holder.name),
    ),
  ];
  // A switch and a table do not name what they are given, so their function's parameters stand in.
  const isBare = about.every((word) => when.includes(word));
  const names = isBare
    ? users.flatMap(({ tokens, kind }) =>
        kind === 'function' ? tokens.slice(tokens.indexOf('('), tokens.indexOf(')')) : [],
      )
    : about;
  if (names.some((name) => CATEGORY.test(lastWord(name)))) return true;
  // To refuse every other value is to say that these are all there are.
  if (isBare && users.some(({ tokens }) => tokens.some((token) => FAILS.has(token)))) return true;

  const patterns = when.map(
    (value) =>
      new RegExp(
        /^\d/.test(value)
          ? `(?<![\\w.])${literally(value)}(?![\\w.])`
          : `['"\`]${literally(value)}['"\`]|^\\s*${literally(value)}:`,
        'm',
      ),
  );
  const mentions = (text: string): boolean => patterns.every((pattern) => pattern.test(text));
  // Small numbers are everywhere, so only words tell by turning up in another file.
  if (when.every((value) => /^\d/.test(value))) return mentions((await base.text(file)) ?? '');
  const text = (await tree.text(file)) ?? '';
  const code = (text.slice(0, holder.span[0]) + text.slice(holder.span[1])).replaceAll(/^\s*(?:\/\/|\/?\*|#).*/gm, '');
  return mentions(code) || (await sourceWhere(base, mentions)).length > 0;
}

function lastWord(name: string): string {
  return (
    name
      .split(/_|(?=[A-Z][a-z])/)
      .at(-1)
      ?.toLowerCase() ?? ''
  );
}
