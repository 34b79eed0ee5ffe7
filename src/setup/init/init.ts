import path from 'node:path';
import kleur from 'kleur';
import { POLICY_FILE } from '../../config/parse.ts';
import { workflowFor } from '../../forges/workflows/index.ts';
import { findSource } from '../../forges/workflows/source.ts';
import { ignoredAmong } from '../../git/ignored.ts';
import { writeAll } from '../../git/own-files.ts';
import type { Repository } from '../../git/repository.ts';
import type { Tree } from '../../git/tree.ts';
import { remoteUrl } from '../../git/upstream.ts';
import { install } from '../../hooks/install/install.ts';
import { renderInstalled } from '../../hooks/install/wording.ts';
import { plain } from '../../system/terminal.ts';
import { subtract, unique } from '../../system/collections.ts';
import { shellLine } from '../../system/text.ts';
import { filesOnDisk } from '../projects.ts';
import { type AgentChoice, agentFiles, AGENTS } from './agent-files.ts';
import { draftPolicy } from './policy.ts';
import type { Questions } from './questions.ts';
import { type NewFile, type Planned, planFile } from './plan.ts';

export interface InitOptions {
  /** Named by the user, which also permits adding to their own files. */
  agents: AgentChoice[] | undefined;
  ci: boolean;
}

/** Sets a repository up. Every question comes before the first change. Resolves to the account of what was done. */
export async function init(repository: Repository, questions: Questions, options: InitOptions): Promise<string> {
  const { root } = repository;
  const tree = await filesOnDisk(repository);
  const policy = await draftPolicy(repository, tree, questions);
  const ci = options.ci && (await questions.confirm('Add a CI job that audits each pull request?', true));
  const agents = options.agents ?? (await questions.pick('Add files for coding agents?', AGENTS));
  const workflow = ci ? await workflowFor(tree, await remoteUrl(repository), await findSource()) : undefined;
  const files: NewFile[] = [
    ...(policy.text === undefined ? [] : [{ path: POLICY_FILE, content: policy.text }]),
    ...(workflow?.files ?? []),
    ...agentFiles(agents),
  ];
  const mayAdd = async (file: string): Promise<boolean> =>
    options.agents !== undefined || questions.confirm(`Add to your ${file}?`, questions.asked);
  const planned: Planned[] = [];
  for (const file of files) planned.push(await planFile(root, file, mayAdd));

  const writes = planned.flatMap((plan) => (plan.kind === 'write' ? [plan] : []));
  const installed = await install(repository);
  writeAll(root, writes);
  const written = writes.map((write) => write.path);
  const notes = [
    ...unique(planned.flatMap((plan) => (plan.kind === 'leave' ? [plan.note] : []))),
    ...(workflow?.notes ?? []),
  ];
  return [
    ...policy.notes.map((note) => `${kleur.green('✓')} ${plain(note)}`),
    renderInstalled(repository, installed),
    ...(written.length > 0 ? [`${kleur.green('✓')} Wrote:`, ...written.map((file) => `    ${file}`)] : []),
    ...notes.map((note) => `${kleur.yellow('!')} ${plain(note)}`),
    '',
    ...nextSteps(root, written, await ignoredAmong(repository, written), tree),
  ].join('\n');
}

function nextSteps(root: string, written: readonly string[], ignored: readonly string[], tree: Tree): string[] {
  // A folder is named whole only where it holds nothing of the user's.
  const tops = subtract(written, ignored).map((file) =>
    file.replace(/\/.*/, (rest, at: number) => (tree.hasFolder(file.slice(0, at)) ? rest : '')),
  );
  const adding = (files: readonly string[], ...flags: string[]): string[] =>
    files.length > 0
      ? [shellLine(['git', 'add', ...flags, ...files.map((file) => path.relative('.', path.join(root, file)))])]
      : [];
  // Node's usual .gitignore names `*.tgz`, and CI cannot do without this one.
  const forced = ignored.filter((file) => file.endsWith('.tgz'));
  const add = [...adding(unique(tops)), ...adding(forced, '--force')].join(' && ');
  const steps = [
    ...(add !== '' ? [`Commit the set-up: ${add} && git commit -m "chore: set up tdd"`] : []),
    'Check that the tests replay: tdd doctor',
    'On a branch, write a failing test and commit it. `tdd next` always says what is due.',
  ];
  return [
    'Next:',
    ...steps.map((step, index) => `  ${index + 1}. ${step}`),
    'Each clone needs `tdd install` once; a `prepare` script can run it.',
  ];
}
