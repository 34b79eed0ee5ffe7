import * as z from 'zod/mini';
import english from 'zod/v4/locales/en.js';
import type { Json } from '../system/json.ts';

/** The JSON Schema to give with a turn. Claude Code refuses a `$schema` key of a later draft. */
export function answerSchema(schema: z.ZodMiniType): object {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: 'output', target: 'draft-7' });
  return rest;
}

/** Reads the last JSON object in `text` that has `key`. Prose and code fences may surround it. */
export function readAnswer<T extends z.ZodMiniType>(
  text: string,
  key: string,
  schema: T,
): { value: z.output<T> } | { problem: string } {
  const found = objectsIn(text).findLast((object) => key in object);
  if (!found) return { problem: `The answer holds no JSON object with the key "${key}".` };
  const result = schema.safeParse(found, { error: english().localeError });
  if (result.success) return { value: result.data };
  const issues = result.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`.replace(/^: /, ''));
  return { problem: `The answer is invalid: ${issues.join('; ')}.` };
}

/** Any role may say that its task is wrong, by ending its answer with `{ "stop": "<reason>" }`. */
export function reasonToStop(text: string): string | undefined {
  const stop = objectsIn(text).at(-1)?.['stop'];
  return typeof stop === 'string' ? stop.trim() : undefined;
}

/** The outermost JSON objects in a text, in order. A key whose value is null counts as left out. */
export function objectsIn<T = Json>(text: string): T[] {
  const objects: T[] = [];
  const opening = /\{\s*"/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = endOfObject(text, match.index);
    try {
      objects.push(JSON.parse(text.slice(match.index, end), (_, value: unknown) => value ?? undefined) as T);
    } catch {
      // It only looked like JSON, or it was cut short. What it holds is no answer either.
    }
    opening.lastIndex = Math.max(end, opening.lastIndex);
  }
  return objects;
}

/** Where the braces balance, or where the text stops being JSON. */
function endOfObject(text: string, start: number): number {
  const token = /"(?:[^"\\\n]|\\.)*"|[\s\d:,[\].+eE-]+|true|false|null|[{}]/y;
  let [depth, end] = [0, start];
  token.lastIndex = start;
  for (let match = token.exec(text); match; match = token.exec(text)) {
    end = token.lastIndex;
    if (match[0] === '{') depth += 1;
    if (match[0] === '}' && --depth === 0) break;
  }
  return end;
}
