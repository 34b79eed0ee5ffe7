import * as z from 'zod/mini';

/** A line for the shell, or a program and its arguments. */
export const command = z.union(
  [z.string().check(z.minLength(1)), z.array(z.string()).check(z.minLength(1))],
  'must be a line for the shell, or a list of arguments',
);

/** The description becomes part of the published JSON Schema. */
export function described<T extends z.ZodMiniType>(description: string, schema: T): T {
  z.globalRegistry.add(schema, { description });
  return schema;
}

export function optional<T extends z.ZodMiniType>(description: string, schema: T): z.ZodMiniOptional<T> {
  return described(description, z.optional(schema));
}

export function flag(description: string, fallback: boolean): z.ZodMiniDefault<z.ZodMiniBoolean> {
  return described(description, z._default(z.boolean(), fallback));
}

export function list<T extends z.ZodMiniType>(description: string, item: T): z.ZodMiniDefault<z.ZodMiniArray<T>> {
  return described(description, z._default(z.array(item), []));
}

export function atLeast(description: string, minimum: number, fallback: number): z.ZodMiniDefault<z.ZodMiniNumber> {
  return described(description, z._default(z.int().check(z.minimum(minimum)), fallback));
}

/** A time limit. Node fires a timer of over 24 days at once, so a longer limit is read as about 11 days. */
export function seconds(description: string, fallback: number): z.ZodMiniDefault<z.ZodMiniNumber> {
  const shorten = z.overwrite((given: number) => Math.min(given, 1_000_000));
  return described(description, z._default(z.int().check(z.minimum(1), shorten), fallback));
}

/** An object that may be left out, because each of its keys may. */
export function section<T extends z.core.$ZodShape>(
  description: string,
  shape: T,
): z.ZodMiniPrefault<z.ZodMiniObject<T, z.core.$strict>> {
  return described(description, z.prefault(z.strictObject(shape), {} as never));
}
