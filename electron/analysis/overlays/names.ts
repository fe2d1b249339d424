/** Everything that bears each name. Names are empty or repeated in real files. */
export function byName<Named>(
  items: readonly Named[],
  nameOf: (item: Named) => string,
): Map<string, Named[]> {
  const index = new Map<string, Named[]>();
  for (const item of items) {
    const name = nameOf(item);
    if (name !== '' && !index.get(name)?.push(item)) index.set(name, [item]);
  }
  return index;
}
