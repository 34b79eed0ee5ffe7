import type { Tree } from '../../git/tree.ts';

const OLDEST_NODE = 20;
const DEFAULT_NODE = 24;
const LTS_NAMES: Record<string, number> = { gallium: 16, hydrogen: 18, iron: 20, jod: 22, krypton: 24 };

/** The project's own major version of Node, or the nearest on which tdd runs. */
export async function nodeVersion(tree: Tree): Promise<number> {
  const pin = await pinOf(tree, ['nodejs', 'node'], ['.nvmrc', '.node-version']);
  const major = LTS_NAMES[pin.toLowerCase().replace('lts/', '')] ?? Number.parseInt(pin.replace(/^v/, ''), 10);
  return Number.isNaN(major) ? DEFAULT_NODE : Math.max(major, OLDEST_NODE);
}

/** The number that a version manager's file gives a tool: `3.12.1`, or `21.0.2` for `temurin-21.0.2+13`. */
export async function pinnedVersion(tree: Tree, tool: string): Promise<string | undefined> {
  return /\d+(\.\d+){0,2}/.exec(await pinOf(tree, [tool], [`.${tool}-version`]))?.[0];
}

/** From a file that holds only the version, or from a line such as `python 3.12`, `java=21` or `go = "1.22"`. */
async function pinOf(tree: Tree, names: readonly string[], ownFiles: readonly string[]): Promise<string> {
  for (const file of ownFiles) {
    const [line] = await linesOf(tree, file);
    if (line) return line;
  }
  for (const file of ['.tool-versions', 'mise.toml', '.mise.toml', '.sdkmanrc']) {
    for (const line of await linesOf(tree, file)) {
      const [name = '', pin] = line.split(/[\s="'[]+/);
      if (pin && names.includes(name)) return pin;
    }
  }
  return '';
}

async function linesOf(tree: Tree, file: string): Promise<string[]> {
  const lines = (await tree.text(file))?.split('\n') ?? [];
  return lines.map((line) => line.replace(/#.*/, '').trim()).filter(Boolean);
}
