import { readData } from '../git/data.ts';
import type { Tree } from '../git/tree.ts';

// An excuse is what lets a command that runs tests succeed although they fail.

const RUNS_SCRIPTS =
  /^\.(?:github\/(?:workflows|actions)|circleci|gitlab|ci)\/|^\.(?:gitlab-ci|travis)\.yml$|(?:^|\/)(?:[^/]+\.(?:ba)?sh|package\.json|[Mm]akefile|[Jj]ustfile|tox\.ini|pom\.xml|build\.gradle(?:\.kts)?)$/;
const RUNS_TESTS =
  /(?<![\w-])(?:tests?(?![\w-]| -| ")|pytest|unittest|vitest|jest|mocha|tox|nox|rspec|phpunit|nextest|ctest|--test|verify)\b/;
/** A command that may name the tests' folder or runner, and runs no test. */
const ONLY_READS = /\b(?:eslint|prettier|biome|ruff|flake8|pylint|mypy|pyright|black|isort|rm|install)\s[^&;|]*/g;
const IN_COMMAND = /\|\|\s*(?:true\b|:(?=\s|$)|exit 0\b|echo\b(?!.*exit [1-9]))|;\s*(?:true|exit 0)\s*$/m;
const IN_SETTINGS =
  /<testFailureIgnore>\s*true|maven\.test\.failure\.ignore(?!=false)|ignoreFailures\s*=?\s*true|ignore_outcome\s*=\s*true|^\.IGNORE:(?=\s*$)/im;
/** Make and tox ignore the exit code of a command that starts with a dash. */
const DASHED = /^(?:\t[@+]*| +|commands\s*=\s*)(-(?!-).*)/;
const IN_JOB = /^(?:(?:continue-on-error|allow_failure): (?:\$\{\{ *)?true|if: (?:\$\{\{ *)?false|when: never)\b/;

/** A command that runs tests, and what lets it fail unnoticed. */
export interface TestCommand {
  readonly excuse: string | undefined;
}

export function mayRunTests(file: string): boolean {
  return RUNS_SCRIPTS.test(file);
}

/** The commands that run tests in a script, a manifest or a workflow. */
export async function testCommandsIn(tree: Tree, file: string): Promise<TestCommand[]> {
  const text = (await tree.text(file)) ?? '';
  // Each of tox's environments has its own settings.
  if (file.endsWith('tox.ini'))
    return text.split(/^(?=\[)/m).flatMap((part) => withSetting(inScript(part, true), part));
  // A file that does not parse runs nothing.
  const data = /\.(?:json|ya?ml)$/.test(file) ? await readData(tree, file).catch(() => ({})) : undefined;
  const commands = data
    ? inData('scripts' in data ? data.scripts : data, 'scripts' in data)
    : inScript(text, /(?:make|just)file$/i.test(file));
  // A build tool runs tests unasked.
  return withSetting([{ excuse: undefined }, ...commands], text);
}

/** One setting may excuse all the commands of a text. */
function withSetting(commands: readonly TestCommand[], text: string): TestCommand[] {
  const setting = IN_SETTINGS.exec(text)?.[0];
  return commands.map(({ excuse }) => ({ excuse: excuse ?? setting }));
}

function inScript(script: string, dashExcuses = false): TestCommand[] {
  return script.split(/(?<!\\)\r?\n/).flatMap((line) => {
    const code = line.replaceAll(ONLY_READS, '');
    if (!RUNS_TESTS.test(code) || code.trim().startsWith('#')) return [];
    const dashed = dashExcuses ? DASHED.exec(line)?.[1] : undefined;
    return { excuse: dashed ?? IN_COMMAND.exec(code.slice(code.search(RUNS_TESTS)))?.[0].trim() };
  });
}

/** A job's or a step's excuse holds for every command in it. Its name is no command. */
function inData(value: unknown, isCommand: boolean): TestCommand[] {
  if (typeof value === 'string') return isCommand ? inScript(value) : [];
  if (typeof value !== 'object' || value === null) return [];
  const entries = Object.entries(value);
  const shared = entries
    .map(([key, one]) => (typeof one === 'object' ? key : `${key}: ${one}`))
    .find((line) => IN_JOB.test(line));
  const commands = entries.flatMap(([key, one]) => inData(one, isCommand || /^(?:run|script|command)$/.test(key)));
  return commands.map(({ excuse }) => ({ excuse: excuse ?? shared }));
}
