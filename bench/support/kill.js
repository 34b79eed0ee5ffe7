// One kill of tdd, and all that must hold after it. The tests and the benchmark share it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { execa } from 'execa';
import { TDD } from './bench.js';
import { belongings } from './victim.js';

export const WAYS = ['SIGKILL', 'SIGTERM', 'SIGINT'].flatMap((signal) =>
  [true, false].map((group) => ({ signal, group })),
);

/**
 * Kills a scene after `milliseconds`, alone or with its process group, and then runs it again. Resolves to the faults
 * that this shows. A command that reaches its end first was not killed, so it is tried again with less time.
 */
export async function killOnce(victim, scene, { signal, group, milliseconds }) {
  victim.setUp(scene);
  const before = belongings(victim);
  const child = launch(victim, scene);
  const family = await Promise.race([child.then(() => undefined), moment(child, milliseconds)]);
  if (family) send(group ? -child.pid : family.find(isTdd).pid, signal);
  const { exitCode } = await child;
  if (family && exitCode !== 0) return aftermath(victim, scene, { before, family, signal });
  if (milliseconds < 1) return ['it ends with 0 however soon it is killed'];
  return killOnce(victim, scene, { signal, group, milliseconds: milliseconds * 0.7 });
}

/** Runs a scene to its end. Resolves to the exit code, then the answer. */
export async function answerOf(victim, scene) {
  const { exitCode, stdout, stderr } = await launch(victim, scene);
  return exitCode === 2 ? [exitCode, stderr] : [exitCode, ...scene.answer(victim, stdout)];
}

async function aftermath(victim, scene, { before, family, signal }) {
  const faults = (await survivors(victim, family)).map(({ args }) => `a process is left: ${args}`);
  const after = belongings(victim);
  for (const part of Object.keys(before)) {
    if (!isDeepStrictEqual(before[part], after[part])) faults.push(`${part} changed: ${JSON.stringify(after[part])}`);
  }
  const scratch = () => fs.readdirSync(victim.temp).map((name) => `${name} is left in the temp folder`);
  if (signal !== 'SIGKILL') faults.push(...scratch());

  const answer = await answerOf(victim, scene);
  if (!isDeepStrictEqual(answer, scene.right)) faults.push(`the next answer was ${JSON.stringify(answer)}`);
  return [...faults, ...scratch().map((fault) => `after the next command, ${fault}`)];
}

function launch(victim, scene) {
  const [program, ...args] = scene.command(victim);
  const options = { cwd: victim.root, env: victim.env, extendEnv: false, stdin: 'ignore' };
  return execa(program, args, { ...options, detached: true, reject: false });
}

/** Waits, then until tdd runs: git starts it a little later. Resolves to `child` and all below it, while it lives. */
async function moment(child, milliseconds) {
  await sleep(milliseconds, undefined, { ref: false });
  for (; child.exitCode === null; await sleep(10)) {
    const all = processes();
    const family = all.filter(({ pid }) => pid === child.pid);
    for (const parent of family) family.push(...all.filter(({ ppid }) => ppid === parent.pid));
    if (family.some(isTdd)) return family;
  }
  return undefined;
}

/** The processes of the family, and any that name the victim's folder, which do not end within half a minute. */
async function survivors({ folder }, family) {
  const isOurs = ({ pid, args }) => args.includes(folder) || family.some((one) => one.pid === pid && one.args === args);
  for (let waits = 0; ; waits++, await sleep(200)) {
    const left = processes().filter(isOurs);
    if (left.length === 0 || waits === 150) return left;
  }
}

/** A zombie has ended, and only waits for a parent to notice. */
function processes() {
  const columns = ['pid=', 'ppid=', 'stat=', 'args='].flatMap((column) => ['-o', column]);
  const listing = execFileSync('ps', ['-A', '-ww', ...columns], { encoding: 'utf8', maxBuffer: Infinity });
  const rows = [...listing.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.*)$/gm)];
  return rows.map(([, pid, ppid, args]) => ({ pid: Number(pid), ppid: Number(ppid), args }));
}

function isTdd({ args }) {
  return args.includes(TDD);
}

function send(pid, signal) {
  try {
    process.kill(pid, signal);
  } catch {
    // It has just ended by itself.
  }
}
