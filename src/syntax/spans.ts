import type { Span, TextEdit } from './types.ts';

export function overlaps(a: Span, b: Span): boolean {
  return a[0] < b[1] && b[0] < a[1];
}

export function contains(outer: Span, inner: Span): boolean {
  return outer[0] <= inner[0] && inner[1] <= outer[1];
}

export function insertAt(at: number, text: string): TextEdit {
  return { span: [at, at], text };
}

/** Spaces in place of all but the line feeds, so that offsets and lines stay the same. */
export function blank(text: string): string {
  return text.replaceAll(/[^\n]/g, ' ');
}

/** Applies the edits. One that overlaps an earlier one is dropped. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let at = 0;
  for (const { span, text: replacement } of edits.toSorted((a, b) => a.span[0] - b.span[0])) {
    if (span[0] < at) continue;
    result += text.slice(at, span[0]) + replacement;
    at = span[1];
  }
  return result + text.slice(at);
}

/** The first and the last line of a span. */
export function linesOf(text: string, [start, end]: Span): [number, number] {
  const lineAt = (offset: number): number => text.slice(0, offset).split('\n').length;
  return [lineAt(start), lineAt(Math.max(start, end - 1))];
}
