import fs from 'node:fs';
import path from 'node:path';
import { isThere } from '../../hooks/install/shims.ts';

export interface NewFile {
  path: string;
  content: string | Buffer;
  /** How it joins a file of that name that the user has, and the `--agents` choice that permits this. */
  addition?: { agent: string; to(own: string): string };
}

export interface Planned {
  path: string;
  /** Undefined where the file is left as it is. */
  content: string | Buffer | undefined;
  /** Why it was left, unless it has all that it needs. */
  note?: string;
}

/** Decides on one file, and writes nothing. A file of the user's is only ever added to, and only with consent. */
export async function planFile(
  root: string,
  file: NewFile,
  mayAdd: (file: string) => Promise<boolean>,
): Promise<Planned> {
  const place = path.join(root, file.path);
  if (!isThere(place)) return file;
  const left = { path: file.path, content: undefined };
  // A link may lead out of the repository.
  const own = fs.lstatSync(place).isFile() ? fs.readFileSync(place) : undefined;
  if (own?.equals(Buffer.from(file.content))) return left;
  const text = own?.toString('utf8');
  if (!own || text === undefined || !file.addition || !own.equals(Buffer.from(text))) {
    return { ...left, note: `${file.path} is yours, and was left as it is.` };
  }
  const content = file.addition.to(text);
  if (content === text) return left;
  if (await mayAdd(file.path)) return { path: file.path, content };
  const command = `tdd init --yes --agents ${file.addition.agent}`;
  return { ...left, note: `${file.path} is yours, and was left as it is. \`${command}\` adds to it.` };
}

/** Returns the paths that it wrote. */
export function writeFiles(root: string, planned: readonly Planned[]): string[] {
  return planned.flatMap(({ path: file, content }) => {
    if (content === undefined) return [];
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), content);
    return [file];
  });
}
