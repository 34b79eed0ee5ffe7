import kleur from 'kleur';
import type { Judge } from '../../audit/judge.ts';
import { POLICY_FILE } from '../../config/parse.ts';
import type { Repository } from '../../git/repository.ts';
import type { Tree } from '../../git/tree.ts';
import { policyBase, withLocalJudge } from '../../cycle/local-judge.ts';
import { plain, quoted } from '../../system/terminal.ts';
import { toTddError } from '../../system/errors.ts';
import { count } from '../../system/text.ts';
import { describeProjects, filesOnDisk, noRunner } from '../projects.ts';
import { checkReplay } from './replay.ts';
import { ok, type Result, warning } from './result.ts';
import {
  checkAgent,
  checkApp,
  checkBrowser,
  checkCi,
  checkGit,
  checkHooks,
  checkSandbox,
  checkStore,
} from './machine.ts';

const NAMES = [
  'git',
  'sandbox',
  'store',
  'policy',
  'runner',
  'replay',
  'hooks',
  'ci',
  'agent',
  'browser',
  'app',
] as const;
const MARKS = { ok: kleur.green('✓'), warning: kleur.yellow('!'), failed: kleur.red('✗'), skipped: kleur.dim('-') };

/** What `tdd doctor --format json` prints. */
export interface Diagnosis {
  version: 1;
  /** No check failed. */
  ready: boolean;
  checks: (Result & { name: (typeof NAMES)[number] })[];
}

/** Tries each thing that tdd depends on. One that fails does not hide the rest. */
export async function diagnose(repository: Repository): Promise<Diagnosis> {
  const results = new Map<string, Result>();
  const check = async (name: (typeof NAMES)[number], attempt: () => Promise<Result>): Promise<boolean> => {
    const result = await attempt().catch(failure);
    results.set(name, result);
    return result.status === 'ok';
  };
  const head = await repository.headTree();
  const working = await filesOnDisk(repository);
  await check('git', () => checkGit(repository));
  await check('sandbox', checkSandbox);
  await check('store', checkStore);
  await check('hooks', () => checkHooks(repository));
  await check('ci', () => checkCi(working));
  await check('policy', async () =>
    withLocalJudge(repository, { base: await policyBase(repository) }, async (judge) => {
      if (await check('runner', () => checkRunner(judge, head, working))) {
        await check('replay', () => checkReplay(judge, head));
      }
      await check('agent', () => checkAgent(judge.policy, repository.root));
      await check('browser', () => checkBrowser(judge.policy));
      await check('app', () => checkApp(judge.policy, repository.root));
      const own = working.has(POLICY_FILE) || judge.base.tree.has(POLICY_FILE);
      return ok(own ? `${POLICY_FILE} is valid.` : 'The defaults apply.');
    }),
  );
  const skipped: Result = { status: 'skipped', message: 'It depends on a check above.' };
  const checks = NAMES.map((name) => ({ name, ...(results.get(name) ?? skipped) }));
  return { version: 1, ready: checks.every(({ status }) => status !== 'failed'), checks };
}

export function renderDiagnosis({ checks }: Diagnosis): string {
  const indent = ' '.repeat(11);
  const lines = checks.flatMap(({ name, status, message, output, remedy }) => [
    `${MARKS[status]} ${name.padEnd(9)}${plain(message)}`,
    ...(output ? [quoted(output.trim().split('\n').slice(-12).join('\n'), indent)] : []),
    ...(remedy ? [`${indent}${kleur.cyan('→')} ${plain(remedy)}`] : []),
  ]);
  const failed = checks.filter(({ status }) => status === 'failed').length;
  const verdict =
    failed > 0
      ? `${kleur.red().bold('Not ready')}: ${count(failed, 'check')} failed. Mend each as its → line says, then run this again.`
      : `${kleur.green().bold('Ready')}. \`tdd next\` says what is due.`;
  return [...lines, '', verdict].join('\n');
}

async function checkRunner({ replay }: Judge, head: Tree, working: Tree): Promise<Result> {
  const projects = await replay.projects(head);
  if (projects.length > 0) return ok(`${describeProjects(projects)}.`);
  const coming = await replay.projects(working);
  if (coming.length === 0) throw noRunner();
  return warning(
    `${describeProjects(coming)}, in files that are not committed.`,
    'Commit them: only commits are replayed.',
  );
}

function failure(error: unknown): Result {
  const { message, remedy, output } = toTddError(error);
  return { status: 'failed', message, remedy, output };
}
