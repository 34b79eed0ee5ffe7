import { asCheckedOut } from '../git/attributes.ts';
import type { Tree } from '../git/tree.ts';
import type { Coverage, UnitResult } from '../runners/result-types.ts';
import type { Span } from '../syntax/types.ts';
import { unique } from '../system/collections.ts';
import { decode } from '../system/text.ts';

type Convert = (coverage: Coverage) => Coverage;

/** Moves coverage that was measured in the files on disk to the tree's text, where `.gitattributes` makes them differ. */
export async function inTreeOffsets(results: UnitResult[], tree: Tree): Promise<UnitResult[]> {
  const covered = unique(results.flatMap(({ coverage }) => Object.keys(coverage ?? {})));
  const converters = new Map<string, Convert>();
  for (const [file, bytes] of await asCheckedOut(tree, covered)) {
    converters.set(file, converter(decode(bytes), (await tree.text(file)) ?? ''));
  }
  if (converters.size === 0) return results;
  return results.map((result) => {
    if (!result.coverage) return result;
    const files = Object.entries(result.coverage).map(([file, own]) => [file, converters.get(file)?.(own) ?? own]);
    return { ...result, coverage: Object.fromEntries(files) };
  });
}

function converter(onDisk: string, stored: string): Convert {
  if (onDisk === stored) return (coverage) => coverage;
  const differsInLineEnds = onDisk.replaceAll('\r\n', '\n') === stored;
  if (!differsInLineEnds) return () => ({ ran: [], unrun: [] });

  const added = Array.from(onDisk.matchAll(/\r\n/g), ({ index }) => index);
  const move = (offset: number): number => offset - (added.findLastIndex((at) => at < offset) + 1);
  const moveAll = (spans: readonly Span[]): Span[] =>
    spans.map(([start, end]): Span => [move(start), move(end)]).filter(([start, end]) => start < end);
  return ({ ran, unrun }) => ({ ran: moveAll(ran), unrun: moveAll(unrun) });
}
