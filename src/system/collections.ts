interface Store<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** The value under `key`, made on first use. */
export function remember<K, V>(store: Store<K, V>, key: K, make: () => V): V {
  if (!store.has(key)) store.set(key, make());
  return store.get(key) as V;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) remember(groups, keyOf(item), () => []).push(item);
  return groups;
}

export function unique<T>(items: Iterable<T>): T[] {
  return [...new Set(items)];
}

/** `items` less one occurrence for each of `others`. */
export function subtract<T>(items: readonly T[], others: readonly T[]): T[] {
  const spare = groupBy(others, (item) => item);
  return items.filter((item) => spare.get(item)?.splice(-1).length !== 1);
}

/** At most `count` of the items, taken at equal steps from the first. */
export function evenlySpread<T>(items: readonly T[], count: number): T[] {
  const stride = Math.max(1, Math.ceil(items.length / count));
  return items.filter((_, index) => index % stride === 0);
}

/** The first of each list, then the second of each, and so on. No item comes twice. */
export function interleaved<T>(lists: readonly (readonly T[])[]): T[] {
  const placed = lists.flatMap((list) => list.map((item, place) => ({ item, place })));
  return unique(placed.sort((a, b) => a.place - b.place).map(({ item }) => item));
}
