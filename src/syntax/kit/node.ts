import type { Span, Tokens } from '../types.ts';

/** A file's text, with its lines. */
export class Source {
  readonly text: string;
  readonly #lineStarts: number[];

  constructor(text: string) {
    this.text = text;
    this.#lineStarts = [0, ...Array.from(text.matchAll(/\n/g), (match) => match.index + 1)];
  }

  lineAt(offset: number): number {
    let low = 0;
    let high = this.#lineStarts.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.#lineStarts[middle] ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** A node in plain memory. Each read of a parser's node crosses into WebAssembly, so the tree is copied once. */
export class SyntaxNode {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
  type: string;
  /** False for a keyword or punctuation. */
  named = true;
  /** Its role in its parent. */
  field: string | undefined = undefined;
  parent: SyntaxNode | undefined = undefined;
  children: SyntaxNode[] = [];
  /** Its span with the wrappers, such as casts and parentheses, that were taken off it. */
  outer: Span | undefined = undefined;
  parenthesized = false;
  /** Its tokens, once they have been spelled. */
  tokens: Tokens | undefined = undefined;

  constructor(source: Source, type: string, start: number, end: number) {
    this.source = source;
    this.type = type;
    this.start = start;
    this.end = end;
  }

  get text(): string {
    return this.source.text.slice(this.start, this.end);
  }

  get span(): Span {
    return [this.start, this.end];
  }

  get line(): number {
    return this.source.lineAt(this.start);
  }

  /** Its children, less keywords and punctuation. */
  get parts(): SyntaxNode[] {
    return this.children.filter((child) => child.named);
  }

  child(field: string): SyntaxNode | undefined {
    return this.children.find((child) => child.field === field);
  }

  /** The text of the child in a field. Empty where there is none. */
  textOf(field: string): string {
    return this.child(field)?.text ?? '';
  }

  /** The parts of the child in a field, such as the statements of a `body`. */
  partsOf(field: string): SyntaxNode[] {
    return this.child(field)?.parts ?? [];
  }

  is(...types: string[]): boolean {
    return types.includes(this.type);
  }

  childOfType(type: string): SyntaxNode | undefined {
    return this.children.find((child) => child.type === type);
  }

  holds(other: SyntaxNode): boolean {
    return this.start <= other.start && other.end <= this.end;
  }

  adopt(children: SyntaxNode[]): this {
    this.children = children;
    for (const child of children) child.parent = this;
    return this;
  }

  /** A new node with the same span and no children. */
  twin(type: string, field?: string): SyntaxNode {
    return Object.assign(new SyntaxNode(this.source, type, this.start, this.end), { field });
  }
}
