import picomatch from 'picomatch';
import { joinFolder } from '../../../system/folders.ts';
import { type Json, stringsIn } from '../../../system/json.ts';
import { shellLine } from '../../../system/text.ts';
import { CHECK_SCRIPT, isNeedless, isRunner } from './programs.ts';
import { readStatement, splitScript } from './shell.ts';
import { type Call, endOfOptions, unwrap } from './wrappers.ts';

/** One program that a script runs, once calls of other scripts are followed. */
export interface ScriptStep extends Call {
  /** `delegate`: it runs the test scripts of other packages. `needless`: see `isNeedless`. */
  readonly kind: 'runner' | 'delegate' | 'needless' | 'build';
  /** Where it runs, from the package's folder. */
  readonly cwd: string;
  /** For the shell, with the variables that it inherits from the scripts around it. */
  readonly line: string;
  /** The scripts that led to it. */
  readonly scripts: readonly string[];
}

type Scripts = ReadonlyMap<string, string>;
type Context = Omit<ScriptStep, 'kind' | 'line' | 'argv'>;

/** The scripts that may run the tests, the likeliest first. */
export const TEST_SCRIPTS = ['test', 'test:unit', 'test:run', 'test:ci', 'test-unit', 'unit', 'tests'];

const START: Context = { cwd: '.', env: {}, envFiles: [], nodeArgs: [], scripts: [] };
const MANAGER = /^(npm|pnpm|yarn|bun)$/;
const ELSEWHERE = /^(-[rwCF]|-ws|--(recursive|workspaces?|ws|filter|prefix|cwd|dir)(=.*)?|workspaces?|recursive)$/;
const ORCHESTRATOR = /^(turbo|lerna|nx|rush|wsrun|ultra|moon|lage)$/;

/** The steps of `npm run NAME`. */
export function scriptSteps(manifest: Json, name: string): ScriptStep[] {
  return followScript(stringsIn(manifest.scripts), name, [], START);
}

/** The steps of a command that runs in a package's folder. */
export function commandSteps(manifest: Json, line: string): ScriptStep[] {
  return followLine(stringsIn(manifest.scripts), line, START);
}

/** The scripts that decide which tests run, and how. */
export function testScriptNames(manifest: Json): string[] {
  const steps = TEST_SCRIPTS.map((name) => scriptSteps(manifest, name)).find((found) => found.some(runsTests)) ?? [];
  return ['test', 'pretest', ...steps.filter(runsTests).flatMap(({ scripts }) => scripts)];
}

export function runsTests({ kind }: ScriptStep): boolean {
  return kind === 'runner' || kind === 'delegate';
}

function followScript(scripts: Scripts, name: string, args: readonly string[], context: Context): ScriptStep[] {
  if (!scripts.has(name) || context.scripts.includes(name)) return [];
  return [`pre${name}`, name, `post${name}`].flatMap((part) => {
    const line = `${scripts.get(part) ?? ''} ${part === name ? shellLine(args) : ''}`;
    return context.scripts.includes(part)
      ? []
      : followLine(scripts, line, { ...context, scripts: [...context.scripts, part] });
  });
}

function followLine(scripts: Scripts, script: string, outer: Context): ScriptStep[] {
  let context = outer;
  return splitScript(script).flatMap((line) => {
    const group = /^\((.*)\)$/s.exec(line)?.[1];
    if (group !== undefined) return followLine(scripts, group, context);
    const { words } = readStatement(line, context.env);
    const call = unwrap({ ...context, argv: /^(export|set)$/.test(words[0] ?? '') ? words.slice(1) : words });
    if (words[0] === 'cd') context = { ...context, cwd: joinFolder(context.cwd, words[1] ?? '.') };
    else if (words[0] === 'set' || (call.argv[0] === '' && words.length > 0)) context = { ...context, env: call.env };
    else return followCall(scripts, call, line, context);
    return [];
  });
}

function followCall(scripts: Scripts, call: Call, line: string, context: Context): ScriptStep[] {
  const [program = '', ...args] = call.argv;
  const inner = { ...context, ...call };
  const step = (kind: ScriptStep['kind']): ScriptStep[] => {
    const exported = Object.entries(context.env).map(([name, value]) => `export ${name}=${shellLine([value])}; `);
    return [{ ...inner, kind, line: exported.join('') + line }];
  };

  if (isNeedless(call.argv, line)) return step('needless');
  if (isRunner(call.argv)) return step('runner');
  if (/^(sh|bash)$/.test(program) && args[0] === '-c') return followLine(scripts, args[1] ?? '', inner);
  if (/^(run-[sp]|npm-run-all2?)$/.test(program)) {
    return args.flatMap((task) => followTasks(scripts, task, inner));
  }
  if (program === 'concurrently') {
    const tasks = args.filter(
      (arg, at) => !arg.startsWith('-') && !/^(-[ncpms]|--(names|prefix\S*|success))$/.test(args[at - 1] ?? ''),
    );
    return tasks.flatMap((task) =>
      /^\w+:/.test(task) ? followTasks(scripts, task.replace(/^\w+:/, ''), inner) : followLine(scripts, task, inner),
    );
  }

  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  const task = /^(?:node --run|(npm|pnpm|yarn|bun))( |$)/.test(call.argv.join(' ')) ? taskOf(program, args) : undefined;
  const options = program === 'npm' ? own : own.slice(0, own.length - (task?.args.length ?? 0));
  if (ORCHESTRATOR.test(program) || (task && (context.cwd !== '.' || options.some((arg) => ELSEWHERE.test(arg))))) {
    if (own.some((arg) => /(^|=)(t|tests?|test[:-].*|vitest|jest|mocha)$/.test(arg))) return step('delegate');
    return step(own.some((arg) => CHECK_SCRIPT.test(arg)) ? 'needless' : 'build');
  }
  if (task && scripts.has(task.name)) return followScript(scripts, task.name, task.args, inner);
  if (task && program === 'pnpm' && /^\/.+\/$/.test(task.name)) {
    return scriptsMatching(scripts, task.name.slice(1, -1)).flatMap((name) =>
      followScript(scripts, name, task.args, inner),
    );
  }
  if (task && MANAGER.test(program) && program !== 'npm') {
    // These also run a package's program by its name.
    return followLine(scripts, shellLine([task.name, ...task.args]), inner);
  }
  const checks = context.scripts.some((name) => CHECK_SCRIPT.test(name));
  return step(checks || (task && args.includes('--if-present')) ? 'needless' : 'build');
}

/** The script or program that a package manager is asked to run, and the arguments that it hands on. */
function taskOf(manager: string, args: readonly string[]): { name: string; args: string[] } {
  const [name = '', ...rest] = args.slice(endOfOptions(args, /^--loglevel$/));
  if (/^run(-script)?$/.test(name)) return taskOf(manager, rest);
  const dashes = rest.indexOf('--');
  const passed = manager === 'npm' && dashes < 0 ? rest.filter((arg) => !arg.startsWith('-')) : rest.slice(dashes + 1);
  return { name: name === 't' ? 'test' : name, args: passed };
}

/** `pnpm run /^test:/` runs every script that a regular expression matches. */
function scriptsMatching(scripts: Scripts, source: string): string[] {
  try {
    const pattern = new RegExp(source);
    return [...scripts.keys()].filter((name) => pattern.test(name));
  } catch {
    return [];
  }
}

/** Follows a task of npm-run-all, where `*` stops at a colon. */
function followTasks(scripts: Scripts, task: string, context: Context): ScriptStep[] {
  const [pattern = '', ...args] = task.split(' ').filter((word) => word && word !== '--');
  if (!/^[^-]/.test(pattern)) return [];
  const matches = picomatch(pattern.replaceAll(':', '/'));
  const names = [...scripts.keys()].filter((name) => matches(name.replaceAll(':', '/')));
  return names.flatMap((name) => followScript(scripts, name, args, context));
}
