import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { shellLine } from '../../system/text.ts';
import { TddError } from '../../system/errors.ts';
import type { Guarded } from './guards.ts';
import skill from './SKILL.md?raw';

const MAP_FILE = '.tdd-map.txt';
const SKILL_FILE = '.claude/skills/tdd-map/SKILL.md';

/** Both files say so, which is how they are told from a file of the user's own. */
const SIGNATURE = 'Written by `tdd map --write`';

/** Saves the map, and the skill that tells an agent how to read it. Resolves to their paths. */
export async function writeMap(root: string, map: readonly Guarded[]): Promise<string[]> {
  const lines = map.map(({ file, guards }) =>
    `${shellLine([file])}: ${shellLine(guards.map(({ test }) => test))}`.trim(),
  );
  const header = `# ${SIGNATURE}. Each line is a source file and the tests that guard it, the most direct first.`;
  const files = { [MAP_FILE]: [header, ...lines, ''].join('\n'), [SKILL_FILE]: skill };
  for (const file of Object.keys(files)) {
    const present = await readFile(path.join(root, file), 'utf8').catch(() => SIGNATURE);
    if (!present.includes(SIGNATURE)) {
      throw new TddError(`${file} exists, and tdd did not write it.`, 'Move it out of the way, and run this again.');
    }
  }
  for (const [file, text] of Object.entries(files)) {
    await mkdir(path.dirname(path.join(root, file)), { recursive: true });
    await writeFile(path.join(root, file), text);
  }
  return Object.keys(files);
}
