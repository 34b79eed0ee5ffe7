import fs from 'node:fs';
import os from 'node:os';
import { type Exit, type Invocation, NOT_STARTED } from '../system/process.ts';
import type { Backend } from './backend.ts';
import { FIXED_PLACE } from './sandbox.ts';
import type { Mount, View } from './view.ts';

// The network is shared, for databases on loopback. When the command ends, the kernel kills its whole pid namespace.
const ISOLATION = ['--unshare-pid', '--unshare-ipc', '--die-with-parent'];

const OWN_KERNEL_FOLDERS = ['--proc', '/proc', '--dev', '/dev'];

/** What root needs to act as root among its own files. Any more, and it could undo the mounts. */
const ROOT_CAPABILITIES = ['CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'SETUID', 'SETGID', 'KILL', 'NET_BIND_SERVICE'];

/** A branch can set variables, and these would load its code into bubblewrap itself, before anything is confined. */
const LOADER_VARIABLE = /^(LD_|MALLOC_|GLIBC_TUNABLES$|GCONV_PATH$|LOCPATH$|NLSPATH$)/;

const { SIGABRT, SIGKILL, SIGSEGV, SIGTERM } = os.constants.signals;
/** Like a shell, bubblewrap exits with 128 and the number of the signal that ended its program. */
const KILLED = new Set([SIGABRT, SIGKILL, SIGSEGV, SIGTERM].map((signal) => 128 + signal));

export const bubblewrap: Backend = {
  name: 'bubblewrap',
  program: 'bwrap',
  howToInstall: 'Install bubblewrap, as with `apt install bubblewrap` or `dnf install bubblewrap`.',
  howToMend:
    'Allow user namespaces. On Ubuntu 24.04 or later, give bwrap an AppArmor profile, or run ' +
    '`sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`. Most containers forbid them.',
  wrap,
  readExit,
  askToStop,
};

function wrap(program: string, { command, cwd, env }: Invocation, view: View): Invocation {
  const variables = Object.entries(env).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const forLoader = variables.filter(([name]) => LOADER_VARIABLE.test(name));
  const options = [
    ...ISOLATION,
    ...capabilityOptions(),
    ...viewOptions(view),
    ...forLoader.flatMap((variable) => ['--setenv', ...variable]),
  ];
  return {
    command: [
      program,
      ...options,
      '--chdir',
      view.fixed === undefined ? cwd : cwd.replace(view.fixed, FIXED_PLACE),
      '--',
      ...command,
    ],
    cwd,
    // The rest stay out of the arguments, which every user of the machine can read.
    env: Object.fromEntries(variables.filter((variable) => !forLoader.includes(variable))),
  };
}

function capabilityOptions(): string[] {
  if (process.getuid?.() !== 0) return [];
  return ['--cap-drop', 'ALL', ...ROOT_CAPABILITIES.flatMap((name) => ['--cap-add', `CAP_${name}`])];
}

function viewOptions({ mounts, links, fixed }: View): string[] {
  const root = mounts.filter(({ path }) => path === '/');
  const others = mounts.filter(({ path }) => path !== '/');
  const hiddenFolders = others.filter(({ mode, isFolder }) => mode === 'hidden' && isFolder).map(({ path }) => path);
  // A write to a hidden path must fail, and not seem to work. These stay writable until all below them is mounted.
  const sealed = root.length === 0 ? ['/', ...hiddenFolders] : hiddenFolders;
  return [
    ...root.flatMap(mountOptions),
    ...OWN_KERNEL_FOLDERS,
    ...others.flatMap(mountOptions),
    ...(fixed === undefined ? [] : ['--bind', fixed, FIXED_PLACE]),
    ...links.flatMap(({ path, target }) => ['--symlink', target, path]),
    ...sealed.flatMap((path) => ['--remount-ro', path]),
  ];
}

function mountOptions({ path, mode, isFolder }: Mount): string[] {
  if (mode === 'read') return ['--ro-bind-try', path, path];
  if (mode === 'write') return [path.startsWith('/dev/') ? '--dev-bind-try' : '--bind-try', path, path];
  // A hidden file reads as empty. Git stops at a config file that it may not open.
  return isFolder ? ['--tmpfs', path] : ['--dev-bind', '/dev/null', path];
}

function readExit(exit: Exit): Exit {
  const couldNotStart = exit.code === 1 && /^bwrap: .*\n$/.test(exit.output);
  if (couldNotStart && exit.output.startsWith('bwrap: execvp ')) return NOT_STARTED;
  // Neither is the program's own exit code, so neither may count as a test that failed.
  return couldNotStart || KILLED.has(exit.code ?? 0) ? { ...exit, code: undefined } : exit;
}

/** A signal to the whole group would end bubblewrap first, and the kernel would then kill the rest at once. */
function askToStop(pid: number): void {
  for (const child of childrenOf(pid)) {
    askToStop(child);
    try {
      process.kill(child, 'SIGTERM');
    } catch {
      // It has already ended.
    }
  }
}

function childrenOf(pid: number): number[] {
  try {
    const threads = fs.readdirSync(`/proc/${pid}/task`);
    const lists = threads.map((thread) => fs.readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8'));
    return lists.join(' ').split(' ').filter(Boolean).map(Number);
  } catch {
    return [];
  }
}
