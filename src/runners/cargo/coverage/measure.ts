import fs from 'node:fs';
import path from 'node:path';
import { outlineOf } from '../../../syntax/index.ts';
import { overlaps } from '../../../syntax/spans.ts';
import type { Span } from '../../../syntax/types.ts';
import { groupBy, unique } from '../../../system/collections.ts';
import { offsetsIn } from '../../regions.ts';
import type { Coverage } from '../../result-types.ts';
import type { Workspace } from '../../types.ts';
import { functionsIn, type Region } from './mapping.ts';
import { othersRun, readProfile, sumOf } from './profile.ts';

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
  folder: string,
  binaries: readonly string[],
  files: readonly string[],
): Promise<Record<string, Coverage> | undefined> {
  const read = fs.readdirSync(folder).map((name) => readProfile(fs.readFileSync(path.join(folder, name))));
  if (!read.every((profile) => profile !== undefined)) return undefined;
  if (files.length === 0) return {};
  const counts = sumOf(read);
  const mapped = binaries.flatMap((binary) => functionsIn(fs.readFileSync(binary), counts));
  const regions = groupBy(
    mapped.flatMap((one) => one.regions),
    ({ file }) => path.relative(root, file),
  );
  // A generic or inlined function is compiled into each doc test that calls it, and rustdoc deletes those programs.
  const keys = new Set(mapped.map(({ key }) => key));
  const unmapped = unique(read.flatMap((profile) => othersRun(profile, keys)));

  const coverageOf = async (file: string): Promise<[string, Coverage]> => {
    const offset = offsetsIn((await tree.text(file)) ?? '');
    const spanOf = ({ from, to }: Region): Span => [offset(from[0], from[1] - 1), offset(to[0], to[1] - 1)];
    const spans = (ran: boolean): Span[] => (regions.get(file) ?? []).filter((one) => one.ran === ran).map(spanOf);
    const functions = (await outlineOf(tree, file))?.functions.filter(({ name }) => name !== '') ?? [];
    const isAmongUnmapped = (names: string[]): boolean =>
      unmapped.some((symbol) => names.every((name) => spells(symbol, name)));
    const entered = functions.filter(({ name }) => isAmongUnmapped(name.split('.')));
    // A `const fn` may have run in the compiler.
    const unknown = functions.filter(
      ({ name, tokens }) => tokens[0] === 'const' || isAmongUnmapped(name.split('.').slice(-1)),
    );
    const ran = merged([...spans(true), ...entered.map(({ body: [start] }): Span => [start, start + 1])]);
    const excused = [...ran, ...unknown.map(({ span }) => span)];
    return [
      file,
      { ran, unrun: merged(spans(false)).filter((span) => !excused.some((other) => overlaps(span, other))) },
    ];
  };
  return Object.fromEntries(await Promise.all(files.map(coverageOf)));
}

/** A mangled symbol gives each name after its length, with a `_` between where the name starts with one. */
function spells(symbol: string, name: string): boolean {
  return symbol.includes(`${name.length}${name}`) || symbol.includes(`${name.length}_${name}`);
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
