import * as z from 'zod/mini';
import { collapseSpace } from '../system/names.ts';

export const FINDING_KINDS = ['DEFECT', 'EDGE_CASE', 'UX_ISSUE', 'OBSERVATION'] as const;

/** Begins the id of a step that a finding made, and so the scope of its commits. */
export const FOUND_PREFIX = 'found-';

const line = z.string().check(z.overwrite(collapseSpace), z.minLength(1));
const kind = z.pipe(
  z.string().check(z.overwrite((text) => text.trim().toUpperCase().replaceAll(/[ -]/g, '_'))),
  z.enum(FINDING_KINDS),
);

export const findingSchema = z.object({
  kind,
  title: line,
  steps: z.array(line).check(z.minLength(1)),
  expected: line,
  actual: line,
  /** In an answer, the name of a file that the browser saved. Afterwards, the path of the kept copy. */
  screenshot: line,
});

export const explorerAnswer = z.object({
  findings: z.array(findingSchema),
  /** Why the app could not be explored. */
  stop: z.optional(z.string()),
});

export type Finding = z.output<typeof findingSchema>;

/** Whether a finding calls for a new red. The others are for a person to weigh. */
export function needsTest({ kind }: Finding): boolean {
  return kind === 'DEFECT' || kind === 'EDGE_CASE';
}

export function describeFinding({ steps, expected, actual }: Finding): string {
  const numbered = steps.map((step, index) => `${index + 1}. ${step}`);
  return [...numbered, `Expected: ${expected}`, `Actual: ${actual}`].join('\n');
}
