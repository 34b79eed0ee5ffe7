import type { Workspace } from '../../types.ts';
import { workspaceRoot } from '../packages.ts';
import type { JavaScriptProject } from '../types.ts';
import { linkModules, modulePaths } from './link.ts';
import { needsOf } from './needs.ts';

const linked = new Set<string>();

export async function provide(project: JavaScriptProject, workspace: Workspace, _runner?: string): Promise<void> {
  const needs = await needsOf(workspace.tree, await workspaceRoot(workspace.tree, project.dir));
  for (const modules of modulePaths(needs, workspace)) workspace.keep(modules);
  const key = JSON.stringify([workspace.root, needs]);
  if (!linked.has(key)) linkModules(needs, workspace.userRoot, workspace);
  linked.add(key);
}
