// Long lists, of which the window asks for a stretch at a time.
import type { Page, Range } from '../../contract/lists';

/** Null comes last, whichever way a list is sorted. */
export type SortKey<Item> = (item: Item) => number | string | null;

/** `layers.2` comes before `layers.10`. */
const NAMES = new Intl.Collator('en', { numeric: true });

export function pageOf<Item, Row>(
  items: readonly Item[],
  { start, count }: Range,
  toRow: (item: Item) => Row,
): Page<Row> {
  return { total: items.length, rows: items.slice(start, start + count).map(toRow) };
}

/** Equal items keep their order. */
export function sortedBy<Item>(
  items: readonly Item[],
  keyOf: SortKey<Item>,
  isDescending: boolean,
): Item[] {
  const sign = isDescending ? -1 : 1;
  return items
    .map((item) => ({ item, key: keyOf(item) }))
    .sort(({ key: a }, { key: b }) => {
      if (a === null || b === null) return Number(a === null) - Number(b === null);
      const areNumbers = typeof a === 'number' && typeof b === 'number';
      return sign * (areNumbers ? a - b : NAMES.compare(String(a), String(b)));
    })
    .map(({ item }) => item);
}
