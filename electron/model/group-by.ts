/** The items with each key, in the order in which the keys first occur. Undefined is no key. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key | undefined,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined) addTo(groups, key, item);
  }
  return groups;
}

export function addTo<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!groups.get(key)?.push(item)) groups.set(key, [item]);
}

export function countBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const item of items) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  return counts;
}

/** The items that pass a test, and the others. */
export function partition<Item>(
  items: readonly Item[],
  test: (item: Item) => boolean | undefined,
): [passed: Item[], others: Item[]] {
  const groups = groupBy(items, (item) => test(item) ?? false);
  return [groups.get(true) ?? [], groups.get(false) ?? []];
}
