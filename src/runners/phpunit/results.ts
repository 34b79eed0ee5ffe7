import { groupBy } from '../../system/collections.ts';
import { failureAt, inTree } from '../cold/failure.ts';
import { completed } from '../compiled/results.ts';
import type { ReportedCase } from '../reports/types.ts';
import type { Failure, FileResult, TestResult } from '../result-types.ts';
import type { Project, Workspace } from '../types.ts';

const MISSING =
  /Call to undefined (method|function)|(Class|Interface|Trait|Enum) .* (not found|does not exist)|Undefined (class )?constant|Failed opening required|Failed to open stream: No such file|Undefined property|contains \d+ abstract method/i;
const SYNTAX = /^ParseError|syntax error|^(Unclosed|Unmatched) '|^Cannot redeclare/;

export async function fileResults(
  cases: readonly ReportedCase[],
  files: readonly string[],
  project: Project,
  workspace: Workspace,
): Promise<FileResult[]> {
  // The report gives an inherited test the file of its parent class.
  const fileOf = (one: ReportedCase): string => {
    const namesakes = files.filter((file) => `/${file}`.endsWith(`/${nameOf(one)[0]}.php`));
    return (namesakes.length === 1 ? namesakes[0] : inTree(one.file, project, workspace)) ?? project.dir;
  };
  const results = [...groupBy(cases.filter(isTest), fileOf)].map(([file, own]) => {
    const tests = own.map((one) => resultOf(one, project, workspace));
    return completed(workspace.tree, file, tests, undefined);
  });
  return (await Promise.all(results)).flat();
}

/** `fatal`: it ended the process. */
export function kindOf(message: string, fatal: boolean): Failure['kind'] {
  if (MISSING.test(message)) return 'missing';
  const isFromParser = fatal || message.startsWith('ParseError');
  return isFromParser && SYNTAX.test(message) ? 'syntax' : 'exception';
}

/** PHPUnit 9 reports its own warnings, such as of a class without tests, as cases. */
function isTest({ className, suites }: ReportedCase): boolean {
  return className !== undefined || (suites.at(-1)?.includes('::') ?? false);
}

/** A data provider that throws gives one case, whose suite names the test. */
function nameOf({ className, suites, title = '' }: ReportedCase): string[] {
  const [owner = '', method = title] = className === undefined ? (suites.at(-1)?.split('::') ?? []) : [className];
  return [owner.split(/[.\\]/).at(-1) ?? '', method];
}

function resultOf(one: ReportedCase, project: Project, workspace: Workspace): TestResult {
  const { status, error } = one;
  const name = nameOf(one);
  // A risky test, such as one without an assertion, is reported as an error but fails no run.
  if (!error || error.type.endsWith('RiskyTestError')) return { name, status: error ? 'passed' : status };
  // The first line repeats the name, and the last ones are the stack.
  const message = error.text.replace(/^.*\n/, '').replace(/(\n+\S.*:\d+)+$/, '');
  const kind = error.presumed === 'assertion' ? 'assertion' : kindOf(message, false);
  return { name, status, failure: failureAt(kind, message, error.text, project, workspace) };
}
