import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import type { Writable } from 'node:stream';
import { remember } from './collections.ts';

// No handler runs when this process gets SIGKILL, but its pipes close. A shell that reads one then tidies up.

/** The process groups are those on the last line that it was sent. */
const KILL = 'while read -r line; do groups=$line; done; [ -z "$groups" ] || kill -s KILL -- $groups';
/** A dying child may still be writing at the first try. */
const REMOVE = 'read -r line; rm -rf "$0"* || { sleep 1; rm -rf "$0"*; }';

const groups = new Set<number>();
const removers = new Map<string, ChildProcess>();
let reaper: ChildProcess | undefined;

/** Has a process group killed however this process ends. Returns a function that withdraws it. */
export function reapAtDeath(group: number | undefined): () => void {
  if (group === undefined) return () => {};
  groups.add(group);
  tell();
  return () => {
    groups.delete(group);
    tell();
  };
}

/** Has every path that starts with `prefix` removed however this process ends. */
export function removeAtDeath(prefix: string): void {
  remember(removers, prefix, () => watcher(REMOVE, prefix));
}

/** For the `stdio` of a process that needs those paths after this one has died. They are removed once it has ended too. */
export function pipesThatDelayRemoval(): Writable[] {
  return [...removers.values()].flatMap(({ stdin }) => (stdin?.writable ? [stdin] : []));
}

function tell(): void {
  reaper ??= watcher(KILL);
  reaper.stdin?.write(`${[...groups].map((group) => -group).join(' ')}\n`);
}

function watcher(script: string, ...args: string[]): ChildProcess {
  const shell = spawn('/bin/sh', ['-c', script, ...args], {
    cwd: '/',
    env: { PATH: process.env['PATH'] },
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  shell.on('error', () => {}).unref();
  (shell.stdin as Socket | null)?.on('error', () => {}).unref();
  return shell;
}
