import fs from 'node:fs';
import path from 'node:path';
import { readInside, writeInside } from '../../sandbox/files.ts';
import { failureAt, inTree, placesIn } from '../cold/failure.ts';
import type { Launch } from '../cold/session.ts';
import { compilerCrashed, runnerCrashed, runnerMissing } from '../failures.ts';
import { cleanMessage } from '../messages.ts';
import type { Failure } from '../result-types.ts';
import type { Project, Workspace } from '../types.ts';

export const INSTALL = 'Install CMake 3.21 or later, Make and a compiler, and put them on PATH.';

const NO_TOOLCHAIN =
  /No CMAKE_\w+_COMPILER could be found|CMAKE_MAKE_PROGRAM is not set|Could NOT find|Could not find a package/;
const ERROR = /^.*(?:\berror: |undefined reference to |Undefined symbols).*$/gm;
const MISSING =
  /not declared|not been declared|undeclared|no (member|type) named|is not a member of|does not name a type|unknown type name|No such file|file not found|undefined reference|Undefined symbols|implicit declaration|no matching (function|constructor)|too (many|few) arguments|Cannot find source file/;
const CRASH =
  /internal compiler error|signal terminated program|terminated with signal|failed (due to signal|with exit code 1[34]\d)|PLEASE submit a bug report|out of memory allocating|virtual memory exhausted|No space left/;
const SYNTAX = /error: (expected|missing terminating|stray|unterminated)/;

export interface Program {
  /** Absolute. It does not exist where it did not build. */
  readonly path: string;
  readonly sources: readonly string[];
  readonly failure?: Failure;
}

interface Target {
  readonly type: string;
  readonly artifacts?: readonly { path: string }[];
  readonly sources: readonly { path: string }[];
}

/** Builds what can be built. A failure in place of the programs: a source file that the build names is missing. */
export async function build(
  folder: string,
  launch: Launch,
  project: Project,
  workspace: Workspace,
): Promise<Program[] | Failure> {
  const env = { ...workspace.env, LC_ALL: 'C' };
  const query = path.join(folder, '.cmake/api/v1/query');
  fs.mkdirSync(query, { recursive: true });
  writeInside(path.join(query, 'codemodel-v2'), '');
  const configured = await launch(['cmake', '-S', '.', '-B', folder, '-G', 'Unix Makefiles'], env);
  if (configured.code !== 0) {
    const output = cleanMessage(configured.output, workspace.root);
    if (NO_TOOLCHAIN.test(output))
      throw runnerMissing(project, `${INSTALL} Install the libraries that the project finds too.`, output);
    if (!MISSING.test(output)) throw runnerCrashed(project, output);
    return { kind: 'missing', message: output.slice(output.indexOf('CMake Error')) };
  }

  const programs = programsIn(folder, project, workspace);
  const make = ['cmake', '--build', folder, '--parallel', '2', '--', '--keep-going'];
  if ((await launch(make, env)).code === 0) return programs;
  // A program that no longer builds is still there from an earlier tree.
  for (const program of programs) fs.rmSync(program.path, { force: true });
  const { code, output } = await launch(make, env);
  if (code === 0) return programs;
  const errors = output.match(ERROR) ?? [];
  if (CRASH.test(output)) throw compilerCrashed(project, cleanMessage(output, workspace.root));
  if (errors.length === 0) throw runnerCrashed(project, cleanMessage(output, workspace.root));
  return programs.map((program) =>
    fs.existsSync(program.path)
      ? program
      : { ...program, failure: compileFailure(errors, program, project, workspace) },
  );
}

/** The errors in the program's own files, or else all: it may need a library that failed. */
function compileFailure(
  errors: readonly string[],
  { sources }: Program,
  project: Project,
  workspace: Workspace,
): Failure {
  const own = errors.filter((line) => placesIn(line, project, workspace).some(({ file }) => sources.includes(file)));
  const lines = (own.length > 0 ? own : errors).slice(0, 10);
  // One error leads to others, so the first decides.
  const [first = ''] = lines;
  return failureAt(kindOf(first), lines.join('\n'), '', project, workspace);
}

function kindOf(error: string): Failure['kind'] {
  if (MISSING.test(error)) return 'missing';
  return SYNTAX.test(error) ? 'syntax' : 'exception';
}

/** From the answer of CMake's file API, which holds a file for each target. */
function programsIn(folder: string, project: Project, workspace: Workspace): Program[] {
  const reply = path.join(folder, '.cmake/api/v1/reply');
  return fs
    .readdirSync(reply)
    .filter((name) => name.startsWith('target-'))
    .map((name) => JSON.parse(readInside(path.join(reply, name)) ?? '{}') as Target)
    .filter(({ type }) => type === 'EXECUTABLE')
    .map(({ artifacts, sources }) => ({
      path: path.resolve(folder, artifacts?.[0]?.path ?? ''),
      sources: sources.flatMap((source) => inTree(source.path, project, workspace) ?? []),
    }));
}
