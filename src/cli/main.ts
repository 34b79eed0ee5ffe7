import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { closest } from 'fastest-levenshtein';
import { errorReport } from '../model/report.ts';
import { renderError, toJson } from '../system/terminal.ts';
import { TddError } from '../system/errors.ts';
import { version } from '../system/package.ts';
import { parseArguments } from './arguments.ts';
import type { CliCommand } from './command.ts';
import { renderHelp, renderOverview } from './help.ts';

const files = import.meta.glob<CliCommand>('./commands/*.ts', { import: 'command' });
const commands = new Map(Object.entries(files).map(([file, load]) => [path.basename(file, '.ts'), load]));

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
  if (/--format[ =]json\b/i.test(argv.join(' '))) console.log(toJson(report));
  console.error(renderError(report.error));
  process.exitCode = 2;
}

async function main(): Promise<number> {
  const [first = '--help', ...rest] = argv;
  if (first === '--version' || first === '-v') return print(version);
  const asksHelp = ['--help', '-h', 'help'].includes(first);
  const name = asksHelp ? rest[0] : first;
  if (name === undefined) {
    const all = await Promise.all([...commands].map(async ([one, load]) => [one, await load()] as const));
    return print(renderOverview(all));
  }

  const command = await commands.get(name)?.();
  if (!command) {
    const nearest = closest(name, [...commands.keys()]);
    throw new TddError(
      `There is no command "${name}".`,
      `The nearest is \`tdd ${nearest}\`; \`tdd --help\` lists them all.`,
    );
  }
  const given = asksHelp ? undefined : parseArguments(name, command, rest);
  return given ? command.run(given.operands, given.flags) : print(renderHelp(name, command));
}

function print(text: string): number {
  console.log(text);
  return 0;
}
