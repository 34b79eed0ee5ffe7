import fs from 'node:fs';
import path from 'node:path';
import type { Repository } from '../git/repository.ts';
import { atExit, isAlive } from '../system/cleanup.ts';
import { requireRoom } from '../system/disk.ts';
import { TddError } from '../system/errors.ts';

/**
 * One working tree has one state file, so it has one run at a time. The lock names its process, so that a resume
 * straight after a kill need not wait for it to go stale. Returns a function that unlocks.
 */
export function lockRuns({ gitDir }: Repository): () => void {
  const file = path.join(gitDir, 'tdd', 'run.lock');
  requireRoom(gitDir);
  fs.mkdirSync(path.dirname(file), { recursive: true });
  if (fs.existsSync(file)) {
    const pid = Number(fs.readFileSync(file, 'utf8'));
    if (pid > 0 && pid !== process.pid && isAlive(pid)) {
      throw new TddError(
        `Another run, process ${pid}, is at work here.`,
        `Wait for it to end. If it has, delete ${file}.`,
      );
    }
    fs.rmSync(file, { force: true });
  }
  fs.writeFileSync(file, String(process.pid), { flag: 'wx' });
  const remove = (): void => fs.rmSync(file, { force: true });
  const withdraw = atExit(remove);
  return () => {
    withdraw();
    remove();
  };
}
