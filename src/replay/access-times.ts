import fs from 'node:fs';
import path from 'node:path';

// No tracer runs inside a build, native code or a child process. But the file system notes when each file was last read,
// and when each folder was last listed. With that time set to zero beforehand, it shows what any program looked at.

/** Whether the file system of this folder notes reads. One that is mounted `noatime` does not, nor one that clones files. */
export function notesReads(folder: string): boolean {
  if (process.platform !== 'linux') return false;
  const trial = fs.mkdtempSync(path.join(folder, 'reads-'));
  const [read, copied] = [path.join(trial, 'read'), path.join(trial, 'copied')];
  for (const file of [read, copied]) fs.writeFileSync(file, 'text');
  for (const place of [read, copied, trial]) markUnread(place);
  fs.readFileSync(read);
  fs.copyFileSync(copied, path.join(trial, 'copy'), fs.constants.COPYFILE_FICLONE);
  fs.readdirSync(trial);
  const areNoted = [read, copied, trial].every(wasRead);
  fs.rmSync(trial, { recursive: true });
  return areNoted;
}

export function markUnread(place: string): void {
  const stats = fs.lstatSync(place, { throwIfNoEntry: false });
  if (stats && stats.atimeMs !== 0) fs.lutimesSync(place, 0, stats.mtimeMs / 1000);
}

/** What is gone counts as read. */
export function wasRead(place: string): boolean {
  return fs.lstatSync(place, { throwIfNoEntry: false })?.atimeMs !== 0;
}
