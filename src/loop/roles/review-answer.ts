import * as z from 'zod/mini';
import { FINDING_KINDS, type Review, type ReviewFinding } from '../events.ts';
import type { Reviewer } from '../state.ts';

type Kind = ReviewFinding['kind'];

const KIND_KEYS = ['kind', 'type', 'category'];
/** For a finding whose kind is missing, or is given in other words. */
const SIGNS: [Kind, RegExp][] = [
  ['test', /^tests?$|weak|assert|mutant|characteri[sz]/i],
  ['behaviour', /behaviou?r|missing|edge.?case|\bbug|defect/i],
  ['design', /design|refactor|complex|coupl|duplicat|naming|rename/i],
];

/** The verdict must be a boolean. A finding may be a sentence, or an object in the reviewer's own words. */
export function reviewSchema(role: Reviewer): z.ZodMiniType<Review> {
  const finding = z.pipe(
    z.transform((given: unknown) => tidy(given, role === 'coach' ? 'design' : 'behaviour')),
    z.object({ kind: z.enum(FINDING_KINDS), message: z.string().check(z.minLength(1)) }),
  );
  return z.object({ approved: z.boolean(), findings: z._default(z.array(finding), []) });
}

function tidy(given: unknown, usual: Kind): ReviewFinding {
  const fields = typeof given === 'object' && given !== null ? Object.entries(given) : [['message', given] as const];
  const words = (isKind: boolean): string =>
    fields
      .filter(([key, value]) => KIND_KEYS.includes(key) === isKind && value !== undefined)
      .map(([, value]) => (typeof value === 'string' ? value : JSON.stringify(value)))
      .join(' ')
      .trim();
  const [label, message] = [words(true), words(false)];
  const [kind = usual] = [label, message].flatMap((text) => SIGNS.find(([, sign]) => sign.test(text))?.[0] ?? []);
  return { kind, message: message || label };
}
