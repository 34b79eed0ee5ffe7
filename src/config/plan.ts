import path from 'node:path';
import * as z from 'zod/mini';
import { parseDocument } from './parse.ts';
import { TddError } from '../system/errors.ts';
import { collapseSpace } from '../system/names.ts';

/** Each step makes a few commits, and the result must fit in one audit. */
const MOST_STEPS = 200;
const TEST_LAYERS = ['unit', 'integration', 'contract', 'api', 'e2e'] as const;
export const STATUSES = ['pending', 'red', 'green', 'refactored', 'coached', 'explored', 'done', 'rejected'] as const;

export type Status = (typeof STATUSES)[number];

/** Text that goes into a commit's subject, where a second line could become a chainer. */
const line = z.string().check(z.overwrite(collapseSpace), z.minLength(1));
const id = z.pipe(
  z.transform((value: unknown) => (typeof value === 'number' ? String(value) : value)),
  line.check(z.refine((text) => /^[\p{L}\p{N}][\p{L}\p{M}\p{N} ._/-]{0,79}$/u.test(text), 'must be a short name')),
);
const file = z.string().check(
  z.overwrite((text) => path.posix.normalize(text.trim().replaceAll('\\', '/'))),
  z.refine((text) => !/^(\/|\.\.(\/|$))/.test(text), 'must be a path inside the repository'),
);
const listOf = <T extends z.ZodMiniType>(item: T): z.ZodMiniDefault<z.ZodMiniArray<T>> => z._default(z.array(item), []);

export const stepSchema = z.object({
  id,
  title: line,
  /** The contract: what must hold once the step is done. */
  context: z._default(z.string(), ''),
  /** In a run over several repositories: the one that the step changes. */
  repo: z.optional(z.string().check(z.trim())),
  testLayer: z._default(z.enum(TEST_LAYERS), 'unit'),
  dependsOn: listOf(id),
  testFiles: listOf(file),
  implementationFiles: listOf(file),
  /** Titles that the tester must use. */
  testTitles: listOf(line),
});

export type PlannedStep = z.output<typeof stepSchema>;

const steps = z.array(stepSchema).check(z.minLength(1), (context) => {
  for (const message of problemsIn(context.value))
    context.issues.push({ code: 'custom', message, input: context.value });
});
const planSchema = z.object({ steps });

/** The planner also names the feature, and writes the notes on the repository. */
export const plannerAnswer = z.object({
  title: z.optional(z.string().check(z.trim())),
  notes: z.optional(z.string().check(z.trim())),
  steps,
});

export type Plan = z.output<typeof planSchema>;

/** Reads a plan file. `source` names it, for the error. */
export function parsePlan(text: string, source: string): Plan {
  const bare = (key: string): string => key.replaceAll(/[\s_-]/g, '').toLowerCase();
  const plan = parseDocument(planSchema, text, source);
  // Keys of the user's own are allowed, but `depends_on` is not meant as one.
  const written = parseDocument(z.object({ steps: z.array(z.looseObject({})) }), text, source).steps;
  for (const key of written.flatMap(Object.keys)) {
    const meant = Object.keys(stepSchema.shape).find((known) => known !== key && bare(known) === bare(key));
    if (meant) throw new TddError(`${source} has the key "${key}".`, `Spell it "${meant}".`);
  }
  return plan;
}

function problemsIn(steps: readonly PlannedStep[]): string[] {
  if (steps.length > MOST_STEPS) return [`it has ${steps.length} steps, and a run takes at most ${MOST_STEPS}`];
  const ids = steps.map((step) => step.id);
  const problems = [
    ...ids.filter((one, index) => ids.indexOf(one) < index).map((one) => `duplicate id "${one}": ids must be unique`),
    ...steps.flatMap((step) =>
      step.dependsOn
        .filter((one) => !ids.includes(one))
        .map((one) => `"${step.id}" depends on an unknown step, "${one}"`),
    ),
  ];
  const cycle = problems.length > 0 ? undefined : findCycle(steps);
  return cycle ? [`the steps depend on each other in a cycle: ${cycle.join(' → ')}`] : problems;
}

function findCycle(steps: readonly PlannedStep[]): string[] | undefined {
  const needs = new Map(steps.map((step) => [step.id, step.dependsOn]));
  const cleared = new Set<string>();
  const visit = (one: string, chain: string[]): string[] | undefined => {
    if (chain.includes(one)) return [...chain.slice(chain.indexOf(one)), one];
    if (cleared.has(one)) return undefined;
    for (const next of needs.get(one) ?? []) {
      const cycle = visit(next, [...chain, one]);
      if (cycle) return cycle;
    }
    cleared.add(one);
    return undefined;
  };
  return steps.map((step) => visit(step.id, [])).find(Boolean);
}
