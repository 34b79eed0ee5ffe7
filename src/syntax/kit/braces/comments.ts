import type { Span } from '../../types.ts';

/** A span with the `//` comment right above it, and the space above that. `quote` ends a string of several lines. */
export function withCommentAbove(text: string, [start, end]: Span, quote: string): Span {
  const isComment = (line = ''): boolean => /^\s*\/\//.test(line) && line.split(quote).length % 2 === 1;
  const lines = text.slice(0, start).split('\n');
  if (lines.at(-1)?.trim() === '') lines.pop();
  while (isComment(lines.at(-1))) lines.pop();
  return [lines.join('\n').trimEnd().length, end];
}
