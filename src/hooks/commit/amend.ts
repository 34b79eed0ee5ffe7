import { readFile } from 'node:fs/promises';
import type { HeadCommit } from '../../git/staged.ts';
import { run, UNCONFINED } from '../../system/process.ts';
import { commitOptions } from '../git-arguments.ts';

/**
 * Whether the commit under way replaces `HEAD`. Git does not tell its hooks, so this reads its arguments. Where those
 * cannot be had word for word, the other sign counts too: an amend keeps the author date.
 */
export async function isAmend(gitPid: string, head: HeadCommit): Promise<boolean> {
  const keepsDate = Number(/^@(\d+)/.exec(process.env['GIT_AUTHOR_DATE'] ?? '')?.[1]) === head.authored;
  const exact = await readFile(`/proc/${gitPid}/cmdline`, 'utf8').catch(() => undefined);
  const words = exact?.split('\0') ?? (await listedArguments(gitPid));
  // Our parent is another hook manager, not git. The date alone is no proof: commits in one second share it.
  if (!words.includes('commit')) return keepsDate && Date.now() / 1000 - head.authored > 5;

  const options = commitOptions(words.slice(words.indexOf('commit') + 1));
  const amends = options.findLast((option) => /^--(no-)?am(e|en|end)?$/.test(option))?.startsWith('--am') ?? false;
  return amends && (exact !== undefined || keepsDate || options.some((option) => /^--(reset-a|date)/.test(option)));
}

/** `ps` joins the arguments with spaces, so the words of a message look like options. */
async function listedArguments(pid: string): Promise<string[]> {
  const env = { PATH: `${process.env['PATH']}:/bin:/usr/bin` };
  const options = { sandbox: UNCONFINED, cwd: '.', env, timeoutSeconds: 10 };
  const { output } = await run(['ps', '-ww', '-o', 'args=', '-p', pid], options);
  return output.split(/\s+/).filter((word) => word !== '--');
}
