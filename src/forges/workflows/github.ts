import type { Tree } from '../../git/tree.ts';
import template from './github.yml?raw';
import type { Workflow } from './index.ts';
import { installLines, type InstallSource } from './source.ts';
import { fillTemplate } from './template.ts';
import { setupsFor, usesLfs } from './toolchains.ts';
import { nodeVersion } from './versions.ts';

const TARBALL = '.github/tdd-audit.tgz';

export async function githubWorkflow(tree: Tree, source: InstallSource): Promise<Workflow> {
  const text = fillTemplate(template, {
    CHECKOUT: [
      ...(tree.has('.gitmodules') ? ['submodules: recursive'] : []),
      ...((await usesLfs(tree)) ? ['lfs: true'] : []),
    ],
    NODE: [`node-version: ${await nodeVersion(tree)}`],
    TOOLCHAINS: (await setupsFor(tree)).flatMap(({ steps }) => steps),
    INSTALL: installLines(source, TARBALL),
  });
  return { files: [{ path: '.github/workflows/tdd.yml', content: text }], tarball: TARBALL, notes: [] };
}
