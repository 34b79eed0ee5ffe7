import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { cac } from 'cac';
import { closest } from 'fastest-levenshtein';
import { errorReport } from '../audit/report.ts';
import { renderError } from '../report/terminal.ts';
import { TddError } from '../system/errors.ts';
import { version } from '../system/package.ts';
import type { CliCommand } from './command.ts';

type AnyCommand = CliCommand<Record<string, unknown>>;

const files = import.meta.glob<AnyCommand>('./commands/*.ts', { import: 'command' });
const commands = new Map(Object.entries(files).map(([file, load]) => [path.basename(file, '.ts'), load]));

// cac turns whatever looks like a number into one, which would corrupt a commit id such as 0123e45.
const GUARD = '\0';
const guard = (word: string): string =>
  word.replace(/^(--[^=]+=)?(-$|[^-].*|$)/s, (all, flag = '', value: string) =>
    value === '-' || Number.isFinite(Number(value)) ? `${flag}${GUARD}${value}` : all,
  );
const unguard = (word: string): string => word.replace(GUARD, '');

// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

// Optimising the parser's WebAssembly costs more than it saves, even on 600 files.
setFlagsFromString('--no-wasm-dynamic-tiering --no-wasm-tier-up');

const argv = process.argv.slice(2);
try {
  process.exitCode = await main();
} catch (thrown) {
  const report = errorReport(thrown);
  if (/--format[ =]json\b/i.test(argv.join(' '))) console.log(JSON.stringify(report, null, 2));
  console.error(renderError(report.error));
  process.exitCode = 2;
}

async function main(): Promise<number> {
  const [name = '--help'] = argv;
  if (name === '--version' || name === '-v') return print(version);
  if (['--help', '-h', 'help'].includes(name)) return print(await overview());
  const command = await commands.get(name)?.();
  if (!command) {
    const nearest = closest(name, [...commands.keys()]);
    throw new TddError(
      `There is no command "${name}".`,
      `The nearest is \`tdd ${nearest}\`; \`tdd --help\` lists them all.`,
    );
  }

  const cli = cac('tdd').help();
  const parser = cli.command(`${name} ${command.operands ?? ''}`.trim(), command.summary);
  for (const [flag, description] of Object.entries(command.flags ?? {})) parser.option(flag, description);
  const { args, options } = cli.parse(['node', 'tdd', ...argv.map(guard)], { run: false });
  if (options['help']) return 0;
  try {
    parser.action(() => {});
    cli.runMatchedCommand();
  } catch (error) {
    throw new TddError(`${unguard((error as Error).message)}.`, `See \`tdd ${name} --help\`.`);
  }

  const flags = Object.entries(options).map(([flag, value]): [string, unknown] => {
    const values = [value].flat().map((one: unknown) => (typeof one === 'string' ? unguard(one) : one));
    return [flag, command.repeatable?.includes(flag) ? values : values.at(-1)];
  });
  return command.run([...args, ...(options['--'] as string[])].map(unguard), Object.fromEntries(flags));
}

async function overview(): Promise<string> {
  const rows = await Promise.all([...commands].map(async ([name, load]) => ({ name, ...(await load()) })));
  return [
    'tdd proves that a test failed, then passed unchanged.\n\nUsage: tdd <command> [options]\n',
    ...rows.filter((row) => !row.hidden).map((row) => `  ${row.name.padEnd(11)}${row.summary}`),
    '\n`tdd <command> --help` gives the options of each.',
  ].join('\n');
}

function print(text: string): number {
  console.log(text);
  return 0;
}
