import fs from 'node:fs';
import path from 'node:path';
import { loadPolicy } from '../config/load.ts';
import type { Policy } from '../config/schema.ts';
import type { Repository } from '../git/repository.ts';
import { readWorkingTree } from '../git/working-tree.ts';
import { openAgent } from '../agents/index.ts';
import type { Agent, AgentKind } from '../agents/types.ts';
import { tierFor } from '../agents/models.ts';
import { loadPrompts } from '../agents/prompts.ts';
import type { Ask } from './attempt.ts';
import type { Finding } from './findings.ts';
import { appOf, exploreStage } from './stage.ts';
import { stepsFromFindings } from './steps.ts';

export interface StandaloneOptions {
  focus: string;
  /** A commit to explore in place of the working tree. */
  head: string | undefined;
  config?: string;
  agent?: AgentKind;
  budget?: number;
  note(message: string): void;
}

export interface Explored {
  version: 1;
  findings: Finding[];
  /** The file with a step for each defect and edge case, if there are any. */
  plan: string | null;
  logs: Record<'app' | 'browser' | 'agent', string>;
  /** In US dollars. Null where the agent does not say. */
  cost: number | null;
}

/** `tdd explore`: the explorer's stage, outside any run. */
export async function exploreStandalone(repository: Repository, options: StandaloneOptions): Promise<Explored> {
  const { focus, head, note } = options;
  const own = await repository.headTree();
  const { policy } = await loadPolicy(repository, own, options.config);
  appOf(policy);
  const agent = openAgent(policy.agent, repository.root, options.agent);
  const prompts = await loadPrompts(repository.root, policy);
  const tree = await (head === undefined
    ? readWorkingTree(repository, (file) => !/(^|\/)node_modules\//.test(file))
    : repository.treeOf(await repository.resolveCommit(head)));

  const logDir = path.join(repository.gitDir, 'tdd', 'explorations', new Date().toISOString().replaceAll(/[-:.]/g, ''));
  const record = { log: path.join(logDir, 'agent.log'), cost: null as number | null };
  const ask = askWithin(agent, policy, options, record);
  const exploration = await exploreStage({ repository, policy, tree, focus, known: [], logDir, ask, prompts, note });

  const steps = stepsFromFindings(exploration, []);
  const plan = steps.length > 0 ? path.join(logDir, 'plan.json') : null;
  if (plan !== null) fs.writeFileSync(plan, `${JSON.stringify({ steps }, null, 2)}\n`);
  const logs = { ...exploration.logs, agent: record.log };
  return { version: 1, findings: exploration.findings, plan, logs, cost: record.cost };
}

/** Turns within the policy's limits. Each adds to the log and the cost in `record`. */
function askWithin(
  agent: Agent,
  policy: Policy,
  { budget = policy.execution.budget, note }: StandaloneOptions,
  record: { log: string; cost: number | null },
): Ask {
  return async (turn) => {
    const left = budget === undefined ? undefined : budget - (record.cost ?? 0);
    if (left !== undefined && left <= 0) return { text: '', failure: { kind: 'over-budget', message: '' } };
    note(`exploring, attempt ${turn.attempt}`);
    const tier = tierFor(policy, turn.role, undefined, turn.attempt - 1);
    const result = await agent.take({ ...turn, tier, timeoutSeconds: policy.agent.timeoutSeconds, budget: left });
    if (result.cost !== undefined) record.cost = (record.cost ?? 0) + result.cost;
    fs.appendFileSync(record.log, `${turn.prompt}\n${result.output}\n`);
    return result;
  };
}
