import type { Tree } from '../git/tree.ts';
import github from './templates/github.yml?raw';
import gitlab from './templates/gitlab.yml?raw';

const DEFAULT_NODE = 24;

/** Steps for what GitHub's image lacks, by the file that calls for each. */
const TOOLCHAINS: [name: RegExp, step: (file: string) => string][] = [
  [/^bun\.lockb?$/, () => '- uses: oven-sh/setup-bun@v2'],
  [/^uv\.lock$/, () => '- run: pipx install uv'],
  [/^poetry\.lock$/, () => '- run: pipx install poetry'],
  [/^go\.mod$/, (file) => `- uses: actions/setup-go@v6\n  with:\n    go-version-file: ${JSON.stringify(file)}`],
];

/** The files that make the forge run the gate. They install the tarball that `packTdd` makes. */
export async function workflowFiles(
  tree: Tree,
  remoteUrl: string | undefined,
): Promise<{ path: string; text: string }[]> {
  const node = String(await nodeVersion(tree));
  if (forgeFolder(tree, remoteUrl) === '.github') {
    const text = github.replace('NODE_VERSION', node).replace(/^ *# TOOLCHAINS\n/m, () => toolchainSteps(tree));
    return [{ path: '.github/workflows/tdd.yml', text }];
  }
  const job = { path: '.gitlab/tdd.yml', text: gitlab.replace('NODE_VERSION', node) };
  const pipeline = { path: '.gitlab-ci.yml', text: `include:\n  - local: ${job.path}\n` };
  return tree.has(pipeline.path) ? [job] : [job, pipeline];
}

/** The remote's host decides. A host with a name of its own is known by the CI files in the tree. */
export function forgeFolder(tree: Tree, remoteUrl: string | undefined): '.github' | '.gitlab' {
  const host = remoteUrl?.match(/^(?:\w+:\/\/)?(?:[^@/]+@)?([^:/]+)/)?.[1] ?? '';
  if (/github/i.test(host)) return '.github';
  return /gitlab/i.test(host) || tree.has('.gitlab-ci.yml') ? '.gitlab' : '.github';
}

/** The project's own major version, where tdd runs on it. */
async function nodeVersion(tree: Tree): Promise<number> {
  const pinned = (await tree.text('.nvmrc')) ?? (await tree.text('.node-version'));
  const major = Number(pinned?.match(/^\s*v?(\d+)/)?.[1]);
  return major >= 20 ? major : DEFAULT_NODE;
}

function toolchainSteps(tree: Tree): string {
  const steps = TOOLCHAINS.flatMap(([name, step]) => {
    const [file] = tree.find(name).toSorted((a, b) => a.length - b.length);
    return file === undefined ? [] : step(file).split('\n');
  });
  return steps.map((line) => `      ${line}\n`).join('');
}
