import fs from 'node:fs';
import path from 'node:path';
import { outlineOf } from '../../../syntax/index.ts';
import { overlaps } from '../../../syntax/spans.ts';
import type { Span } from '../../../syntax/types.ts';
import { groupBy } from '../../../system/collections.ts';
import { offsetsIn } from '../../regions.ts';
import type { Coverage, Workspace } from '../../types.ts';
import { type Region, regionsIn } from './mapping.ts';
import { addProfile, type Counts } from './profile.ts';

/** Whether the toolchain, whose standard library is in this folder, can instrument code. */
export function canMeasure(libraries: string): boolean {
  return fs.existsSync(libraries) && fs.readdirSync(libraries).some((name) => name.includes('profiler_builtins'));
}

/** An empty folder for what instrumented programs count, and the variables that send it there. */
export function emptyProfiles({ temp }: Workspace): { folder: string; env: Record<string, string> } {
  const folder = path.join(temp, 'profiles');
  fs.rmSync(folder, { recursive: true, force: true });
  fs.mkdirSync(folder);
  return { folder, env: { LLVM_PROFILE_FILE: path.join(folder, '%p-%m.profraw') } };
}

/** What ran of `files`, by the profiles in a folder. Undefined where those cannot be read. */
export async function readCoverage(
  { root, tree }: Workspace,
  profiles: string,
  binaries: readonly string[],
  files: readonly string[],
): Promise<Record<string, Coverage> | undefined> {
  const counts: Counts = new Map();
  if (!fs.readdirSync(profiles).every((name) => addProfile(counts, fs.readFileSync(path.join(profiles, name)))))
    return undefined;
  const regions = groupBy(
    binaries.flatMap((binary) => regionsIn(fs.readFileSync(binary), counts)),
    ({ file }) => path.relative(root, file),
  );
  const coverageOf = async (file: string): Promise<[string, Coverage]> => {
    const offset = offsetsIn((await tree.text(file)) ?? '');
    const spanOf = ({ from, to }: Region): Span => [offset(from[0], from[1] - 1), offset(to[0], to[1] - 1)];
    const spans = (ran: boolean): Span[] =>
      merged((regions.get(file) ?? []).filter((one) => one.ran === ran).map(spanOf));
    const ran = spans(true);
    // A `const fn` may have run in the compiler.
    const constant = (await outlineOf(tree, file))?.functions.filter(({ tokens }) => tokens[0] === 'const') ?? [];
    const excused = [...ran, ...constant.map(({ span }) => span)];
    return [file, { ran, unrun: spans(false).filter((span) => !excused.some((other) => overlaps(span, other))) }];
  };
  return Object.fromEntries(await Promise.all(files.map(coverageOf)));
}

/** Sorted, with those that overlap made one. */
function merged(spans: Span[]): Span[] {
  const result: [number, number][] = [];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}
