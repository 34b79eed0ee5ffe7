import * as z from 'zod/mini';
import type { AuditOptions } from '../audit/options.ts';
import { validate } from './parse.ts';
import { ruleLevels } from './schema.ts';

const schema = z.object({
  rules: z.optional(ruleLevels),
  jobs: z.optional(z.int().check(z.minimum(1))),
  pullRequest: z.optional(z.object({ text: z.string() })),
  acceptWaivers: z.optional(z.boolean()),
});

/** A caller in plain JavaScript has no types, and a misspelt level must not turn an error into a pass. */
export function checkOptions({ rules = {}, ...others }: AuditOptions): void {
  const given = Object.entries(rules).filter(([, level]) => level !== undefined);
  validate(schema, { ...others, rules: Object.fromEntries(given) }, 'The argument of audit()');
}
