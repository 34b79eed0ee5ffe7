import { stripVTControlCharacters } from 'node:util';
import type { Nodes, PhrasingContent, Table } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';

/** The checksum that `tdd evidence` puts on a row or an output, and where its digits start in the text. */
export interface Seal {
  readonly value: string;
  readonly offset: number;
}

export type Block =
  | { readonly kind: 'line'; readonly text: string; readonly seal?: Seal | undefined }
  | { readonly kind: 'row'; readonly head: string[]; readonly cells: string[]; readonly seal?: Seal | undefined }
  | { readonly kind: 'code'; readonly text: string };

const SEAL = /^(<!--\s*tdd:)(\w+)\s*-->$/;
const COMMENT = /<!--.*?(-->|$)/gs;
const ENTITIES: Record<string, string> = { lt: '<', gt: '>', amp: '&', quot: '"', '#39': "'", nbsp: ' ' };

/** What a reader of the rendered text sees, in order. Comments are not seen. */
export function blocksOf(markdown: string): Block[] {
  // Editors put no-break spaces where Markdown needs plain ones.
  const text = stripVTControlCharacters(markdown).replaceAll(/[\u00a0\u202f]/g, ' ');
  return flatten(fromMarkdown(text, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] }));
}

function flatten(node: Nodes): Block[] {
  switch (node.type) {
    case 'code':
      return [{ kind: 'code', text: node.value }];
    case 'table':
      return rowsOf(node);
    case 'html':
      return insideHtml(node.value);
    case 'heading':
    case 'paragraph': {
      const lines = inlineText(node.children).split(/\r\n?|\n/);
      return lines.map((text, index) => ({
        kind: 'line',
        text,
        seal: index === 0 ? sealIn(node.children) : undefined,
      }));
    }
    default:
      return 'children' in node ? node.children.flatMap(flatten) : [];
  }
}

function rowsOf({ children: [first, ...rows] }: Table): Block[] {
  const head = first?.children.map((cell) => inlineText(cell.children)) ?? [];
  return rows.map(({ children }) => ({
    kind: 'row',
    head,
    cells: children.map((cell) => inlineText(cell.children)),
    seal: sealIn(children.flatMap((cell) => cell.children)),
  }));
}

/** People fold output into `<details>` and `<pre>`, often without the blank line that would end the HTML. */
function insideHtml(html: string): Block[] {
  const parts = html.replaceAll(COMMENT, '').split(/<pre\b[^>]*>(.*?)(?:<\/pre>|$)/is);
  return parts.flatMap((part, index): Block[] => {
    if (index % 2 === 1) return [{ kind: 'code', text: unescape(part.replaceAll(/<\/?(code|span|b)\b[^>]*>/gi, '')) }];
    const bare = part.replaceAll(/<\/?[a-z][^<>]*>/gi, '').replaceAll(/^[ \t]*</gm, '\\<');
    return bare.trim() === '' || bare === html ? [] : blocksOf(bare);
  });
}

function unescape(html: string): string {
  return html.replaceAll(/&(#?\w+);/g, (entity, name: string) => ENTITIES[name] ?? entity);
}

function inlineText(nodes: readonly PhrasingContent[]): string {
  const texts = nodes.map((node) => {
    if (node.type === 'break' || (node.type === 'html' && /^<br\b/i.test(node.value))) return '\n';
    // Struck-out text is withdrawn.
    if (node.type === 'html' || node.type === 'delete') return '';
    return 'children' in node ? inlineText(node.children) : 'value' in node ? node.value : '';
  });
  return texts.join('');
}

function sealIn(nodes: readonly PhrasingContent[]): Seal | undefined {
  for (const node of nodes) {
    const [, start, value] = (node.type === 'html' && SEAL.exec(node.value)) || [];
    if (start && value) return { value, offset: (node.position?.start.offset ?? 0) + start.length };
  }
  return undefined;
}
