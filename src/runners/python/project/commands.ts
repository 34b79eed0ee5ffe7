import { posix } from 'node:path';
import type { Tree } from '../../../git/tree.ts';
import { wordsOf } from '../../compiled/settings.ts';
import type { Framework, PythonProject } from '../types.ts';

/** A command that runs unittest or Django, as `PythonProject.settings` holds it. */
export interface SuiteCommand {
  readonly runner: Exclude<Framework, 'pytest'>;
  readonly settings: PythonProject['settings'];
}

const RUN_SCRIPT = /(?:^|\/)(?:run_?tests|tests?)\.py$/;
const STARTS_TESTS = /main|Runner|TestProgram|\.run\(/;
const ASSIGNMENT = /^([A-Z_][A-Z\d_]*)=(.*)$/;
const LAUNCHER = /(?:^|\/)(?:python[\d.]*|coverage|uv|poetry|pipenv|pdm)$/;
/** `$(PYTHON)`, `${{ matrix.python }}`, `$@` and `{{ args }}`. */
const VARIABLE = /\$\{\{.*?\}\}|\{\{.*?\}\}|\$\(.*?\)|\$\{.*?\}|\$[\w@*]+/g;
const UNKNOWN = 'tdd_unknown';

/** The commands in some lines of a Makefile, a workflow or tox's config that run unittest or Django in `dir`. */
export async function suiteCommandsIn(lines: readonly string[], tree: Tree, dir: string): Promise<SuiteCommand[]> {
  const commands = lines
    .filter((line) => /test/.test(line))
    .flatMap((line) => line.replace(/^(?:[-@]\s*)?(?:(?:run|script|cmd):\s+)?/, '').split(/&&|;/))
    .map((command) => wordsOf(command.replaceAll(VARIABLE, UNKNOWN)) ?? [])
    // A variable that is a word by itself is the interpreter, or stands for arguments that a person may add.
    .map(([first = '', ...rest]) => [first === UNKNOWN ? 'python' : first, ...rest.filter((word) => word !== UNKNOWN)])
    .filter((words) => !words.some((word) => word.includes(UNKNOWN)));
  const found = await Promise.all(commands.map((words) => suiteCommand(words, tree, dir)));
  return found.filter((one) => one !== undefined);
}

/** Undefined where the words run something else. What starts Python, such as `uv run` or `coverage run`, is left out. */
export async function suiteCommand(
  written: readonly string[],
  tree: Tree,
  dir: string,
): Promise<SuiteCommand | undefined> {
  const words = written.flatMap((word) => /^(-m)(unittest|django)$/.exec(word)?.slice(1) ?? word);
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  const at = words.findIndex((_, index) => isEntry(words.slice(index)));
  if (at < 0 || (at > start && !LAUNCHER.test(words[start] ?? ''))) return undefined;
  const [entry = '', ...rest] = words.slice(at);
  const args = entry.includes('django-admin') ? ['-m', 'django', ...rest] : [entry, ...rest];
  const runner = args[0] === '-m' ? (args[1] as SuiteCommand['runner']) : await frameworkOfScript(tree, dir, entry);
  if (runner === undefined) return undefined;

  const before = words.slice(0, at);
  const warnings = before.flatMap(
    (word, index) => (word === '-W' ? before[index + 1] : /^-W(.+)/.exec(word)?.[1]) ?? [],
  );
  const env = { ...variablesIn(words), ...(warnings.length > 0 && { PYTHONWARNINGS: warnings.join(',') }) };
  return { runner, settings: { args, ...pythonIn(words), ...(Object.keys(env).length > 0 && { env }) } };
}

/** The assignments before a command. */
export function variablesIn(words: readonly string[]): Record<string, string> {
  const assignments = words.slice(
    0,
    words.findIndex((word) => !ASSIGNMENT.test(word)),
  );
  return Object.fromEntries(assignments.map((word) => ASSIGNMENT.exec(word)?.slice(1) ?? []));
}

/** The interpreter beside a program that the command names by its path, such as `.venv/bin/pytest`. */
export function pythonIn(words: readonly string[]): { python?: string } {
  const program = words.find((word) => !ASSIGNMENT.test(word)) ?? '';
  if (/\/python[\d.]*$/.test(program)) return { python: program };
  return /\/(?:py\.?test|django-admin|coverage)$/.test(program) ? { python: posix.join(program, '../python') } : {};
}

/** Undefined where the script is missing, only defines tests, or hands the tests to pytest or to another process. */
export async function frameworkOfScript(
  tree: Tree,
  dir: string,
  script: string,
): Promise<SuiteCommand['runner'] | undefined> {
  const text = await tree.text(posix.join(dir, script));
  if (text === undefined) return undefined;
  if (script.endsWith('manage.py')) return 'django';
  const imports = (name: string): boolean => new RegExp(`^\\s*(?:from ${name}|import .*\\b${name})\\b`, 'm').test(text);
  if (imports('pytest')) return undefined;
  if (imports('django')) return 'django';
  return imports('unittest') && STARTS_TESTS.test(text) ? 'unittest' : undefined;
}

function isEntry([first = '', second, third]: readonly string[]): boolean {
  if (first === '-m') return second === 'unittest' || (second === 'django' && third === 'test');
  return RUN_SCRIPT.test(first) || (/(?:^|\/)(?:manage\.py|django-admin(?:\.py)?)$/.test(first) && second === 'test');
}
