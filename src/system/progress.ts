import kleur from 'kleur';
import { plain } from './terminal.ts';
import { atExit } from './cleanup.ts';

export interface Progress {
  /** What is being done, in a few words. */
  activity: string;
  /** Trees replayed, and trees asked for so far. */
  done: number;
  total: number;
}

export const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';

export function canAnimate(): boolean {
  return process.stderr.isTTY && process.env['TERM'] !== 'dumb';
}

/** Shows progress on one line of a terminal's standard error while `work` runs. In a pipe it shows nothing. */
export async function withProgress<T>(work: (onProgress: (progress: Progress) => void) => Promise<T>): Promise<T> {
  const { stderr } = process;
  const withdraw = atExit(() => {
    stderr.write(
      `${stderr.isTTY ? '\n' : ''}Interrupted, so there is no verdict. The repository is as it was: run the command again.\n`,
    );
  });
  return (canAnimate() ? animate(work) : work(() => {})).finally(withdraw);
}

async function animate<T>(work: (onProgress: (progress: Progress) => void) => Promise<T>): Promise<T> {
  const { stderr } = process;
  const started = Date.now();
  let latest: Progress = { activity: 'starting', done: 0, total: 0 };
  let frame = 0;
  const clear = '\r\u001b[2K';
  const timer = setInterval(() => {
    const share = latest.done < latest.total ? ` ${latest.done}/${latest.total}` : '';
    const line = `${SPINNER[frame++ % SPINNER.length]} ${plain(latest.activity)}${share}  ${Math.round((Date.now() - started) / 1000)} s`;
    stderr.write(clear + kleur.dim(line.slice(0, (stderr.columns || 80) - 1)));
  }, 100);
  try {
    return await work((progress) => (latest = progress));
  } finally {
    clearInterval(timer);
    if (frame > 0) stderr.write(clear);
  }
}
