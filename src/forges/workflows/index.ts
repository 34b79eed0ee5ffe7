import type { Tree } from '../../git/tree.ts';
import { forgeOf } from '../detect.ts';
import { githubWorkflow } from './github.ts';
import { gitlabWorkflow } from './gitlab.ts';
import { packTdd } from './pack.ts';
import type { InstallSource } from './source.ts';

export interface Workflow {
  readonly files: readonly { path: string; content: string | Buffer }[];
  /** Where its job looks for a committed copy of tdd. */
  readonly tarball: string;
  /** What is left for the user to do or to know, a sentence or two each. */
  readonly notes: readonly string[];
}

/** The files that make the project's forge run the gate, with tdd itself among them where CI cannot fetch it. */
export async function workflowFor(tree: Tree, remoteUrl: string | undefined, source: InstallSource): Promise<Workflow> {
  const write = forgeOf(tree, remoteUrl) === 'github' ? githubWorkflow : gitlabWorkflow;
  const workflow = await write(tree, source);
  if (source.kind === 'committed') {
    return { ...workflow, files: [...workflow.files, { path: workflow.tarball, content: await packTdd() }] };
  }
  const notes = source.kind === 'url' ? [`CI installs tdd from ${source.url}, so it must be able to read that.`] : [];
  return { ...workflow, notes: [...workflow.notes, ...notes] };
}
