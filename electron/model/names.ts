// Looking names up among millions, by their hashes: a `Map` of them all would take gigabytes.
import { groupBy } from './group-by';
import { mixText } from './hash';
import { IdLists } from './id-lists';
import { mapping, type Job } from './job';

/** The sets of items that share a name, in the order of their first members. An empty name is none. */
export function* namesakesAmong<Item extends { readonly name: string }>(
  items: readonly Item[],
): Job<Item[][]> {
  const counts = new Uint8ClampedArray(32 * items.length);
  const slots = yield* mapping(items, ({ name }) => {
    const slot = mixText(0, name) % counts.length;
    if (name !== '') counts[slot]++;
    return slot;
  });
  const suspects = items.filter((_, i) => counts[slots[i]] > 1);
  const byName = groupBy(suspects, ({ name }) => name || undefined);
  return [...byName.values()].filter(({ length }) => length > 1);
}

/** Gives the few ids that may have a name, in their order. */
export function indexByName(
  ids: readonly number[],
  nameOf: (id: number) => string,
): (name: string) => readonly number[] {
  const rows = ids.length + 1;
  const rowOf = (name: string): number => mixText(0, name) % rows;
  const items = Int32Array.from(ids);
  const lists = IdLists.grouping(
    items,
    items.map((id) => rowOf(nameOf(id))),
    rows,
  );
  return (name) => lists.of(rowOf(name));
}
