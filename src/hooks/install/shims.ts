import fs from 'node:fs';
import path from 'node:path';
import { packageFile } from '../../system/package.ts';
import { shellLine } from '../../system/text.ts';

export const HOOKS: readonly string[] = ['pre-commit', 'commit-msg', 'post-commit', 'pre-push'];

/** In the common git directory: git's own folder, and the one used where `core.hooksPath` is taken. */
export const GIT_FOLDER = 'hooks';
export const OWN_FOLDER = 'hooks-tdd';

const MARK = '# tdd-audit hook: ';

/** Where the hooks that a folder's shims replaced are kept. Beside it and under their own names, `$0` means the same. */
export function asideOf(folder: string): string {
  return `${folder}-before-tdd`;
}

/** The script for a hook. One that tdd has no use for only calls the earlier hook of that name. */
export function shimText(folder: string, name: string): string {
  const settings = {
    name,
    aside: path.basename(asideOf(folder)),
    redirected: path.basename(folder) === OWN_FOLDER ? 'yes' : '',
    recorded_node: process.execPath,
    recorded_cli: packageFile('bin', 'tdd.js'),
  };
  const part = (file: string): string => fs.readFileSync(packageFile('hooks', `${file}.sh`), 'utf8');
  return [
    '#!/bin/sh',
    `${MARK}${name}`,
    '# Written by `tdd install`, which replaces it. `tdd uninstall` removes it, and TDD=0 skips it.',
    ...Object.entries(settings).map(([key, value]) => `${key}=${shellLine([value])}`),
    part('common'),
    part(HOOKS.includes(name) ? name : 'forward'),
  ].join('\n');
}

/** The hook that a file is tdd's shim for, whatever another manager has renamed it to. */
export function shimName(file: string): string | undefined {
  const line = readHook(file)?.split('\n', 2)[1];
  return line?.startsWith(MARK) ? line.slice(MARK.length) : undefined;
}

export function readHook(file: string): string | undefined {
  return fs.statSync(file, { throwIfNoEntry: false })?.isFile() ? fs.readFileSync(file, 'latin1') : undefined;
}

/** Unlike `existsSync`, this sees a link whose target is gone. */
export function isThere(file: string): boolean {
  return fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined;
}

export function entriesOf(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    // `core.hooksPath` may name anything, such as /dev/null.
    return [];
  }
}
