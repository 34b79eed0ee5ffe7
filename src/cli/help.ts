import type { CliCommand } from './command.ts';

export function renderOverview(commands: readonly (readonly [name: string, command: CliCommand])[]): string {
  return [
    'tdd proves that a test failed, then passed unchanged.',
    'Usage: tdd <command> [options]',
    columns(commands.filter(([, { hidden }]) => !hidden).map(([name, { summary }]) => [name, summary])),
    '`tdd <command> --help` gives the options of each.',
  ].join('\n\n');
}

export function renderHelp(name: string, { summary, operands, flags }: CliCommand): string {
  const usage = ['Usage: tdd', name, operands, flags && '[options]'].filter(Boolean).join(' ');
  return [`${summary}.`, usage, ...(flags ? [columns(Object.entries(flags))] : [])].join('\n\n');
}

function columns(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([term]) => term.length));
  return rows.map(([term, meaning]) => `  ${term.padEnd(width)}  ${meaning}`).join('\n');
}
