import { groupBy } from '../../model/group-by';

/** One thing of each of the two models. */
export type Both<Item> = readonly [before: Item, after: Item];

export const BEFORE = 0;
export const AFTER = 1;

export type SideIndex = typeof BEFORE | typeof AFTER;

export function both<Item>(make: (side: SideIndex) => Item): Both<Item> {
  return [make(BEFORE), make(AFTER)];
}

export function zip<Item>([before, after]: Both<readonly Item[]>): Both<Item>[] {
  return before.slice(0, after.length).map((item, index) => [item, after[index]]);
}

type Paired<Item> = { pairs: Both<Item>[]; rest: Both<Item[]> };

/** Pairs the items that have equal keys, in order, and gives what is left of each list. */
export function pairBy<Item>(
  lists: Both<readonly Item[]>,
  keyOf: (item: Item, side: SideIndex) => unknown,
): Paired<Item> {
  const groups = both((side) => groupBy(lists[side], (item) => keyOf(item, side)));
  const pairs = [...groups[BEFORE]].flatMap(([key, items]) =>
    zip([items, groups[AFTER].get(key) ?? []]),
  );
  const rest = both((side) => {
    const paired = new Set(pairs.map((pair) => pair[side]));
    return lists[side].filter((item) => !paired.has(item));
  });
  return { pairs, rest };
}

/** The pairs, and then each item that is left, beside `absent`. */
export function withUnpaired<Item, Absent>(
  { pairs, rest }: Paired<Item>,
  absent: Absent,
): Both<Item | Absent>[] {
  return [
    ...pairs,
    ...rest[BEFORE].map((item) => [item, absent] as const),
    ...rest[AFTER].map((item) => [absent, item] as const),
  ];
}
