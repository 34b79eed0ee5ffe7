import fs from 'node:fs';
import path from 'node:path';
import { unique } from '../../system/collections.ts';
import { isWithin } from '../../system/folders.ts';
import { coverageFrom, offsetsIn } from '../regions.ts';
import type { Coverage, Trace } from '../result-types.ts';
import type { Workspace } from '../types.ts';
import type { Package } from './packages.ts';

/** A package that imports none of these opens no file. A dot marks another module's package. */
const MAY_OPEN =
  /^(?:os|io\/(?:fs|ioutil)|path\/filepath|\w+\/template|C)$|^(?!github\.com\/(?:stretchr\/testify|google\/go-cmp)\/)[^/]+\./;
/** The test log starts with the first test, so it misses what this code does. */
const RUNS_EARLY = /^(?:func (?:init|TestMain)\(|var\b)/m;
const BLOCK = /^(.+):(\d+)\.(\d+),(\d+)\.(\d+) \d+ (\d+)$/gm;

/** What a run of the tests of `packages[0]` depends on. `log` is the test log, in which Go records what they opened. */
export async function traceOf(packages: readonly Package[], log: string, { root, tree }: Workspace): Promise<Trace> {
  const [tested, ...others] = packages;
  const own = [...(tested?.files ?? []), ...(tested?.testFiles ?? [])];
  const imported = others.flatMap(({ files }) => files).filter((file) => !file.endsWith('_test.go'));
  const { opened, seen } = readLog(log, path.join(root, tested?.dir ?? '.'));
  const local = (files: string[]): string[] =>
    files.flatMap((file) => (isWithin(root, file) ? path.relative(root, file) || '.' : []));

  const isLocal = (name: string): boolean => packages.some(({ importPath }) => importPath === name);
  const importsOf = (one: Package): string[] =>
    [...one.imports, ...(one === tested ? one.testImports : [])].filter((name) => !isLocal(name));
  const openers = packages.filter((one) => importsOf(one).some((name) => MAY_OPEN.test(name)));
  const sources = openers.flatMap((one) => (one === tested ? own : one.files)).filter((file) => file.endsWith('.go'));
  const opensEarly = (await Promise.all(sources.map((file) => tree.text(file)))).some((text) =>
    RUNS_EARLY.test(text ?? ''),
  );
  const spawns = tested?.testImports.includes('os/exec') || opened.some(isProgram);
  return {
    // `go vet` reads every function of the package under test, entered or not.
    reads: unique([...own, ...imported.filter((file) => !file.endsWith('.go')), ...local([...opened, ...seen])]),
    loads: [...own, ...imported].filter((file) => file.endsWith('.go')),
    lists: unique([
      ...packages.flatMap(({ dir, embeds }) => (embeds ? dir : [])),
      ...local(opened).filter((file) => !tree.has(file)),
    ]),
    beyond: spawns ? 'subprocess' : opensEarly ? 'data' : 'nothing',
  };
}

/** The coverage of each of `cover` that a profile tells of. */
export async function coverageOf(
  profile: string,
  packages: readonly Package[],
  cover: ReadonlySet<string>,
  { tree }: Workspace,
): Promise<Record<string, Coverage>> {
  const blocks = Array.from(profile.matchAll(BLOCK), ([, file, ...numbers]) => ({
    file,
    numbers: numbers.map(Number),
  }));
  const coverage: Record<string, Coverage> = {};
  for (const { files, importPath } of packages) {
    for (const file of files.filter((one) => cover.has(one) && one.endsWith('.go'))) {
      const text = (await tree.text(file)) ?? '';
      const at = offsetsIn(text);
      const own = blocks.filter((block) => block.file === `${importPath}/${path.basename(file)}`);
      const regions = own.map(({ numbers: [line = 1, column = 1, endLine = 1, endColumn = 1, count] }) => ({
        span: [at(line, column - 1), at(endLine, endColumn - 1)] as const,
        ran: count !== 0,
      }));
      coverage[file] = coverageFrom(text, regions);
    }
  }
  return coverage;
}

function readLog(log: string, start: string): { opened: string[]; seen: string[] } {
  const found = { opened: [] as string[], seen: [] as string[] };
  let cwd = start;
  for (const [, action, name = ''] of log.matchAll(/^(open|stat|chdir) (.*)$/gm)) {
    const file = path.resolve(cwd, name);
    if (action === 'chdir') cwd = file;
    found[action === 'open' ? 'opened' : 'seen'].push(file);
  }
  return found;
}

/** The log tells of a new process as an opening of its program. */
function isProgram(file: string): boolean {
  try {
    const stats = fs.statSync(file);
    return stats.isFile() && (stats.mode & 0o111) !== 0;
  } catch {
    return false;
  }
}
