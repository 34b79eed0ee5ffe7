import { closest } from 'fastest-levenshtein';
import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import { TddError } from '../system/errors.ts';
import { INPUT_LIMIT, requireUtf8 } from '../system/input.ts';
import { type Policy, policySchema } from './schema.ts';

export const POLICY_FILE = '.tdd.config.json';

interface JsonSchema {
  properties?: Record<string, JsonSchema>;
  propertyNames?: { enum?: string[] };
  items?: JsonSchema;
}

export function defaultPolicy(): Policy {
  return policySchema.parse({});
}

/** Reads a policy. `source` says where the text came from, for the error. */
export function parsePolicy(text: string, source: string): Policy {
  return parseDocument(policySchema, text, source);
}

/** Reads JSON, with comments allowed, against a schema. Errors name the line or the key, and the nearest known key. */
export function parseDocument<T extends z.ZodMiniType>(schema: T, text: string, source: string): z.output<T> {
  if (text.length > INPUT_LIMIT) throw new TddError(`${source} is over 1 MB.`, 'Make it smaller.');

  if (text.trim() === '') throw new TddError(`${source} is empty.`, 'Write its JSON, or remove it.');

  const errors: ParseError[] = [];
  const value: unknown = parse(requireUtf8(text, source), errors, { allowTrailingComma: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    const cause = printParseErrorCode(errors[0].error)
      .replaceAll(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    const quote = text.split('\n')[line - 1]?.trim().slice(0, 60);
    throw new TddError(
      `${source} is not valid JSON: ${cause} on line ${line}${quote ? `, "${quote}"` : ''}.`,
      'Correct that line.',
    );
  }

  return validate(schema, value, source);
}

export function validate<T extends z.ZodMiniType>(schema: T, value: unknown, source: string): z.output<T> {
  const result = schema.safeParse(value, { error: english().localeError, reportInput: true });
  if (result.success) return result.data;
  const problems = result.error.issues.flatMap((issue) => describe(issue, toJsonSchema(schema)));
  throw new TddError(`${source} is invalid: ${problems.join('; ')}.`, 'Correct it, as the manual in docs/ describes.');
}

export function toJsonSchema(schema: z.ZodMiniType): JsonSchema {
  return z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }) as JsonSchema;
}

function describe(issue: z.core.$ZodIssue, root: JsonSchema): string[] {
  const place = (path: PropertyKey[]): string => `"${path.map(String).join('.')}"`;
  if (issue.input === undefined) return [`${place(issue.path)}: is missing`];
  if (issue.code !== 'unrecognized_keys')
    return [`${issue.path.length > 0 ? `${place(issue.path)}: ` : ''}${issue.message}`];
  const holder = issue.path.reduce<JsonSchema | undefined>(
    (at, key) => at?.items ?? at?.properties?.[String(key)],
    root,
  );
  const known = holder?.propertyNames?.enum ?? Object.keys(holder?.properties ?? {});
  return issue.keys.map(
    (key) => `unknown key ${place([...issue.path, key])} (the nearest is "${closest(key, known)}")`,
  );
}
