import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';

// No handler runs when this process gets SIGKILL, but its pipes close. A shell that reads one then kills the process
// groups on the last line that it was sent.
const SCRIPT = 'while read -r line; do groups=$line; done; [ -z "$groups" ] || kill -s KILL -- $groups';

const groups = new Set<number>();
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

function tell(): void {
  if (!reaper) {
    reaper = spawn('/bin/sh', ['-c', SCRIPT], {
      cwd: '/',
      env: {},
      detached: true,
      stdio: ['pipe', 'ignore', 'ignore'],
    });
    reaper.on('error', () => {}).unref();
    (reaper.stdin as Socket | null)?.on('error', () => {}).unref();
  }
  reaper.stdin?.write(`${[...groups].map((group) => -group).join(' ')}\n`);
}
