import fs from 'node:fs';
import path from 'node:path';
import * as z from 'zod/mini';
import { AGENT_KINDS, REVIEWERS, ROLES } from '../config/loop-schema.ts';
import { type PlannedStep, STATUSES, stepSchema } from '../config/plan.ts';
import { findingSchema } from '../explore/findings.ts';
import { writeWhole } from '../system/disk.ts';
import { TddError } from '../system/errors.ts';
import { FINDING_KINDS } from './events.ts';
import { migrate } from './migrate.ts';

export const STATE_FILE = '.tdd-state.json';
const VERSION = 2;

const role = z.enum(ROLES);
const reviewer = z.enum(REVIEWERS);
const text = z.optional(z.string());
const finding = z.object({ kind: z.enum(FINDING_KINDS), message: z.string() });
const log = z.object({ layer: z.enum(['app', 'runner', 'browser', 'agent']), file: z.string() });

const commit = z.object({
  sha: z.string(),
  subject: z.string(),
  body: text,
  /** A person's commit has none. */
  role: z.optional(role),
  /** It adds the held-out tests, once they pass. */
  heldOut: z.optional(z.boolean()),
});

const step = z.extend(stepSchema, {
  status: z.enum(STATUSES),
  /** The stage that is due. */
  next: z.enum(['tester', 'approval', 'implementer', 'revision', 'refactorer', 'review', 'explorer', 'landing']),
  /** The commit that its work began on. */
  start: text,
  commits: z.array(commit),
  /** The text of each test file that the implementer may not see. As git objects, its checkout could read them. */
  heldOut: z._default(z.record(z.string(), z.string()), {}),
  /** Why the tester must look at its red again. */
  objection: z.optional(z.object({ kind: z.enum(['contradiction', 'held-out']), message: z.string() })),
  /** The turns that each role has begun. */
  attempts: z.partialRecord(role, z.int()),
  /** The turns that the stage that is due has used up. */
  tries: z.int(),
  /** How often the step was sent back to an earlier role. */
  rounds: z.int(),
  /** For the next turn: why the last one was rejected. */
  feedback: text,
  /** What the last review wants mended. */
  findings: z.array(finding),
  reviews: z.array(z.object({ role: reviewer, approved: z.boolean(), findings: z.array(finding) })),
  /** The reviewers who have answered in the review that is under way. */
  reviewedBy: z._default(z.array(reviewer), []),
  coachFindings: z.array(finding),
  exploratoryFindings: z.array(findingSchema),
  /** 1 for a planned step, and one more than its parent's for a step that the explorer added. */
  generation: z.int(),
  /** Its red awaits a person, who was not there to ask. */
  paused: z.optional(z.boolean()),
  /** Why it is rejected. */
  reason: text,
  logs: z.array(log),
});

const repo = z.object({
  /** What a step calls it. */
  name: z.string(),
  /** From the folder that holds the state file. */
  path: z.string(),
  base: z.string(),
  branch: z.string(),
  /** The last commit of the result. */
  tip: z.string(),
  /** The documenter's commit. Null where it made none, and left out until it has had its turn. */
  docs: z.optional(z.nullable(z.object({ sha: z.string(), files: z.array(z.string()) }))),
  /** The last audit of the result, and the last run of its whole suite. */
  final: z.optional(
    z.object({
      verdict: z.enum(['pass', 'fail', 'review', 'error']),
      passed: z.int(),
      failed: z.int(),
      unexpected: z.array(z.string()),
    }),
  ),
});

const stateSchema = z.object({
  version: z.literal(VERSION),
  id: z.string(),
  mode: z.enum(['spec', 'plan', 'tests', 'cover', 'watch']),
  /** `running` is also what a killed run leaves. */
  status: z.enum(['running', 'paused', 'failed', 'done']),
  /** A digest of what was asked for, to know the same request again. */
  request: z.string(),
  title: z.string(),
  spec: text,
  /** The flags that a resumed run keeps. */
  options: z.object({
    config: text,
    agent: z.optional(z.enum(AGENT_KINDS)),
    budget: z.optional(z.number()),
    design: z.optional(z.boolean()),
    skipFailed: z.optional(z.boolean()),
    reviewTests: z.optional(z.boolean()),
  }),
  /** The policy of the first one says how the run works. */
  repos: z.tuple([repo], repo),
  next: z.enum(['designer', 'planner', 'confirmation', 'research', 'steps']),
  /** Under `--tests`: the paths whose uncommitted files became the red. */
  adopted: z.optional(z.array(z.string())),
  design: text,
  research: text,
  /** The stages that were left out, and why. */
  skipped: z.record(z.string(), z.string()),
  steps: z.array(step),
  attempts: z.partialRecord(role, z.int()),
  /** `unpriced` counts the turns whose cost the agent did not give. */
  spent: z.partialRecord(role, z.object({ turns: z.int(), seconds: z.number(), cost: z.number(), unpriced: z.int() })),
  logs: z.array(log),
});

/** All that a resumed run needs and that its commits do not hold. */
export type State = z.output<typeof stateSchema>;
export type RepoState = z.output<typeof repo>;
/** One step of the plan, and how far it has come. The parts of its cycle are called stages. */
export type Step = z.output<typeof step>;
export type StepCommit = z.output<typeof commit>;
export type Log = z.output<typeof log>;
export type Reviewer = (typeof REVIEWERS)[number];

export function newState(
  given: Pick<State, 'mode' | 'request' | 'title' | 'spec' | 'options' | 'repos' | 'next' | 'steps'>,
): State {
  const id = `${new Date().toISOString().replaceAll(/[-:]|\.\d+Z/g, '')}-${crypto.randomUUID().slice(0, 4)}`;
  const empty = { skipped: {}, attempts: {}, spent: {}, logs: [] };
  return { version: VERSION, id, status: 'running', ...given, ...empty };
}

export function newStep(planned: PlannedStep, generation = 1): Step {
  const work = { commits: [], heldOut: {}, tries: 0, rounds: 0, findings: [], reviewedBy: [] };
  const history = { attempts: {}, reviews: [], coachFindings: [], exploratoryFindings: [], logs: [] };
  return { ...planned, status: 'pending', next: 'tester', generation, ...work, ...history };
}

/** Whether the work is finished, and only a person's review stands between it and a pass. */
export function onlyNeedsReview({ steps, repos }: State): boolean {
  const verdicts = repos.flatMap(({ final }) => final?.verdict ?? []);
  const isSound = verdicts.every((verdict) => verdict === 'pass' || verdict === 'review');
  return steps.every(({ status }) => status === 'done') && isSound && verdicts.includes('review');
}

/** Whether the steps come from a plan, and not from a person's tests or from `--cover`. */
export function isPlanned({ mode }: Pick<State, 'mode'>): boolean {
  return mode === 'spec' || mode === 'plan';
}

export function hasResult({ tip, base }: RepoState): boolean {
  return tip !== base;
}

export function costOf({ spent }: State): number {
  return Object.values(spent).reduce((sum, { cost }) => sum + cost, 0);
}

export function loadState(home: string): State | undefined {
  const file = path.join(home, STATE_FILE);
  if (!fs.existsSync(file)) return undefined;
  try {
    return stateSchema.parse(migrate(JSON.parse(fs.readFileSync(file, 'utf8')), home));
  } catch {
    throw new TddError(
      `${STATE_FILE} is damaged, or comes from a later version of tdd.`,
      'Start anew with --restart. The steps that were finished stay on their branch.',
    );
  }
}

export function saveState(home: string, state: State): void {
  writeWhole(path.join(home, STATE_FILE), `${JSON.stringify(state, null, 2)}\n`, { sole: true });
}
