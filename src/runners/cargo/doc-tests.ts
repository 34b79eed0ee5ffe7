import { posix } from 'node:path';
import type { Tree } from '../../git/tree.ts';
import { runnerCrashed } from '../failures.ts';
import { specOf } from './build.ts';
import type { CallOptions, Cargo } from './cargo.ts';
import { type Printed, readLibtest } from './libtest.ts';
import type { CargoUnit } from './types.ts';

/** A fence, or an indented block after a blank line, in a doc comment; or documentation from elsewhere. */
const EXAMPLE = /^\s*\/\/[/!].*(```|~~~)|^\s*\/\/[/!]\s*\n\s*\/\/[/!] {5}|\bdoc\s*=|\/\*[*!]/m;

export interface DocTest extends Printed {
  readonly file: string;
  /** The path of what it documents. */
  readonly item: string;
  readonly line: number;
}

/** Rustdoc is slow to start, so it is spared a library that has no examples. */
export async function hasExamples(tree: Tree, files: Iterable<string>): Promise<boolean> {
  return (await Promise.all(Array.from(files, (file) => tree.text(file)))).some((text) => EXAMPLE.test(text ?? ''));
}

export async function runDocTests(
  cargo: Cargo,
  { owner }: CargoUnit,
  options: CallOptions,
  measure: boolean,
): Promise<DocTest[]> {
  const { cargoArgs, testArgs } = cargo.project.settings;
  const flags = measure ? ['--config', 'build.rustdocflags=["-Cinstrument-coverage"]'] : [];
  const command = [
    'cargo',
    'test',
    '--doc',
    '--offline',
    `--package=${specOf(owner)}`,
    ...flags,
    ...cargoArgs,
    '--',
    ...testArgs,
  ];
  const { code, stdout, stderr } = await cargo.call(command, options);
  const printout = readLibtest(stdout);
  if (!printout && code !== 0) throw runnerCrashed(cargo.project, stderr);
  return (printout?.tests ?? []).map((test) => {
    const [, file = '', item = '', line] = /^(.*?) - ?(.*?) ?\(line (\d+)\)/.exec(test.name) ?? [];
    return { ...test, file: posix.join(cargo.project.dir, file), item, line: Number(line) };
  });
}
