// Long lists, of which the window asks for a range at a time.
import type { ListItem } from '../../contract/document-api';
import type { Page, Range } from '../../contract/lists';
import { printable } from '../../contract/wording';
import { formatAttribute, type AttributeValue } from '../../model/attribute';
import { memoizeLatest } from '../../model/memoize';
import type { Model } from '../../model/model';
import { compareNaturally } from '../../model/natural-order';

/** Null comes last, whichever way a list is sorted. */
export type SortKey<Item> = (item: Item) => number | string | null;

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
      return sign * (areNumbers ? a - b : compareNaturally(String(a), String(b)));
    })
    .map(({ item }) => item);
}

/** No row has room for more. */
const MAX_ITEM_LENGTH = 500;

/** Gives the lists among a model's properties, a range at a time. The latest is kept. */
export function longListsOf(
  model: Model,
): (list: number, filter: string, range: Range) => Page<ListItem> {
  const itemsOf = memoizeLatest((list: number) => model.lists?.[list].read().map(textOf) ?? []);
  const found = memoizeLatest((list: number, filter: string) => matching(itemsOf(list), filter));
  return (list, filter, range) =>
    pageOf(found(list, filter), range, (index) => ({
      index,
      text: printable(itemsOf(list)[index].slice(0, MAX_ITEM_LENGTH)),
    }));
}

/** The item that a number is the index of, then those that equal the text, then those that hold it. */
function matching(items: readonly string[], filter: string): number[] {
  const all = [...items.keys()];
  if (filter === '') return all;
  const wanted = filter.toLowerCase();
  const holding = all.filter((index) => items[index].toLowerCase().includes(wanted));
  const atIndex = /^\d+$/.test(filter) && Number(filter) < items.length ? [Number(filter)] : [];
  const equal = holding.filter((index) => items[index] === filter);
  return [...new Set([...atIndex, ...equal, ...holding])];
}

function textOf(item: AttributeValue): string {
  return typeof item === 'string'
    ? item
    : formatAttribute({ name: '', value: item }, MAX_ITEM_LENGTH);
}
