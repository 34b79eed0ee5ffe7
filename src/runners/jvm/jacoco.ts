import fs from 'node:fs';
import path from 'node:path';
import type { Tree } from '../../git/tree.ts';
import { readInside } from '../../sandbox/files.ts';
import { outlineOf } from '../../syntax/index.ts';
import { overlaps } from '../../syntax/spans.ts';
import type { Span } from '../../syntax/types.ts';
import { unique } from '../../system/collections.ts';
import { parseXml, select } from '../reports/xml.ts';
import type { Coverage } from '../result-types.ts';
import type { Workspace } from '../types.ts';
import { packageOf } from './results.ts';

export interface Jacoco {
  readonly agent: string;
  /** Runs its `report` command, and gives whether that succeeded. */
  report(args: readonly string[]): Promise<boolean>;
}

/** What a run measures. Paths are from the root of the repository. */
export interface Measured {
  /** Where the tests ran. */
  readonly dir: string;
  readonly classFolders: readonly string[];
  readonly sources: readonly string[];
  readonly tests: readonly string[];
}

const COUNTS = 'tdd-jacoco.exec';

/** The option that makes a JVM count what runs in the packages of these files, in its working folder. */
export async function agentOption({ agent }: Jacoco, tree: Tree, sources: readonly string[]): Promise<string> {
  const packages = unique(await Promise.all(sources.map(async (file) => packageOf((await tree.text(file)) ?? ''))));
  return `-javaagent:${agent}=destfile=${COUNTS},includes=${packages.map((name) => (name === '' ? '*' : `${name}.*`)).join(':')}`;
}

/** Undefined where nothing was counted, or JaCoCo cannot read the classes. */
export async function readCoverage(
  jacoco: Jacoco,
  workspace: Workspace,
  measured: Measured,
): Promise<Record<string, Coverage> | undefined> {
  const { root, temp, tree } = workspace;
  const [counts, report] = [path.join(root, measured.dir, COUNTS), path.join(temp, 'jacoco.xml')];
  if (!fs.existsSync(counts)) return undefined;
  const classes = measured.classFolders
    .map((folder) => path.join(root, folder))
    .flatMap((folder) => (fs.existsSync(folder) ? ['--classfiles', folder] : []));
  if (!(await jacoco.report([counts, ...classes, '--xml', report]))) return undefined;

  const lines = linesIn(readInside(report) ?? '');
  const tests = await Promise.all(measured.tests.map(async (file) => (await tree.text(file)) ?? ''));
  const catching = tests.filter((text) => /Throw|\bexpected\s*=|\bcatch\b|ExceptionOfType/.test(text)).join('\n');
  const coverageOf = async (file: string): Promise<[string, Coverage]> => {
    const text = (await tree.text(file)) ?? '';
    const counted = lines.get(path.posix.join(packageOf(text).replaceAll('.', '/'), path.posix.basename(file)));
    const spans = Array.from(text.matchAll(/(?<=^|\n)([ \t]*)[^\n]*/g), ({ 0: line, 1: indent = '', index }): Span => [
      index + indent.length,
      index + line.length,
    ]);
    // JaCoCo does not count a line that an exception passed through, so a function that may have thrown is unknown.
    const thrown =
      (await outlineOf(tree, file))?.functions.filter(
        ({ name }) => name !== '' && catching.includes(`${calledAs(name)}(`),
      ) ?? [];
    const unrun = spans.filter(
      (span, at) => counted?.get(at + 1) === false && !thrown.some(({ body }) => overlaps(body, span)),
    );
    return [file, { ran: spans.filter((_, at) => counted?.get(at + 1)), unrun }];
  };
  return Object.fromEntries(await Promise.all(measured.sources.map(coverageOf)));
}

function calledAs(name: string): string {
  return (
    name
      .replace(/\.constructor$/, '')
      .split('.')
      .at(-1) ?? ''
  );
}

/** For each `package/File.java`: whether any instruction of each line ran. */
function linesIn(report: string): Map<string, Map<number, boolean>> {
  const files = new Map<string, Map<number, boolean>>();
  for (const folder of select(parseXml(report), 'package')) {
    for (const file of select(folder, 'sourcefile')) {
      const lines = select(file, 'line').map(({ attributes: { nr, ci } }) => [Number(nr), ci !== '0'] as const);
      files.set(path.posix.join(folder.attributes.name ?? '', file.attributes.name ?? ''), new Map(lines));
    }
  }
  return files;
}
