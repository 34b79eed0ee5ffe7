/** For work that is started early. If it fails, that is reported only to whoever waits for it later. */
export function inBackground<T>(work: Promise<T>): Promise<T> {
  work.catch(() => {});
  return work;
}

/** For `catch`: handles the errors of one class, and throws any other again. */
export function onError<E extends Error, T>(
  kind: new (...args: never[]) => E,
  handle: (error: E) => T,
): (error: unknown) => T {
  return (error) => {
    if (error instanceof kind) return handle(error);
    throw error;
  };
}

/** `filter`, with a test that takes time. All items are tested at once. */
export async function filterAsync<T>(items: readonly T[], test: (item: T) => Promise<boolean>): Promise<T[]> {
  const results = await Promise.all(items.map(test));
  return items.filter((_, index) => results[index]);
}

/** Nests a `withX(item, use)` call for each item, so that `use` gets what all of them lend. */
export function withEach<Item, Lent, T>(
  items: readonly Item[],
  withOne: (item: Item, use: (lent: Lent) => Promise<T>) => Promise<T>,
  use: (all: Lent[]) => Promise<T>,
): Promise<T> {
  const [first, ...others] = items;
  if (first === undefined) return use([]);
  return withOne(first, (lent) => withEach(others, withOne, (rest) => use([lent, ...rest])));
}
