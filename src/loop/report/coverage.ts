import type { Judge, Judgement } from '../../audit/judge.ts';
import { reached } from '../../replay/narrow.ts';
import { code, tableHead, tableRow } from '../../report/markup.ts';
import { outlineOf } from '../../syntax/index.ts';
import type { Span } from '../../syntax/types.ts';
import { unique } from '../../system/collections.ts';

/** A table of the functions and branches that the suite runs, in the source files that were changed or are in `also`. */
export async function coverageOf({ replay }: Judge, { trail }: Judgement, also: readonly string[]): Promise<string[]> {
  const { tree } = trail.head;
  const changed = trail.commits.flatMap(({ edits }) =>
    edits.files.flatMap(({ path, kind }) => (kind === 'source' ? path : [])),
  );
  const files = unique([...changed, ...also]).filter((file) => tree.has(file));
  if (files.length === 0) return [];
  const { units } = await replay.outcomes(tree, { covering: files });

  const rowOf = async (file: string): Promise<string> => {
    const functions = (await outlineOf(tree, file))?.functions;
    const measured = units.flatMap(({ coverage }) => coverage?.[file] ?? []);
    const share = (spans: readonly Span[] | undefined): string => {
      if (!spans || units.every(({ coverage }) => !coverage)) return 'not measured';
      return `${spans.filter((span) => measured.some((one) => reached(one, span))).length} of ${spans.length}`;
    };
    const branches = functions?.flatMap((one) => one.branches.map(({ span }) => span));
    return tableRow([
      code(file),
      share(functions?.map(({ body }) => body).filter(([start, end]) => start < end)),
      share(branches),
    ]);
  };
  return [tableHead(['File', 'Functions run', 'Branches taken']), ...(await Promise.all(files.sort().map(rowOf)))];
}
