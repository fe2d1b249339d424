import type { ListItem } from '../../contract/document-api';
import type { Page, Range } from '../../contract/lists';
import { printable } from '../../contract/wording';
import { formatAttribute, type AttributeValue } from '../../model/attribute';
import { memoizeLatest } from '../../model/memo';
import type { Model } from '../../model/model';
import { pageOf } from './lists';

/** No row has room for more. */
const LONGEST_ITEM = 500;

/** The lists among a model's properties, a stretch at a time. The latest is kept. */
export class LongLists {
  private readonly itemsOf = memoizeLatest(
    (list: number) => this.model.lists?.[list].read().map(textOf) ?? [],
  );
  private readonly matching = memoizeLatest((list: number, filter: string) =>
    matching(this.itemsOf(list), filter),
  );

  constructor(private readonly model: Model) {}

  items(list: number, filter: string, range: Range): Page<ListItem> {
    const items = this.itemsOf(list);
    return pageOf(this.matching(list, filter), range, (index) => ({
      index,
      text: printable(items[index].slice(0, LONGEST_ITEM)),
    }));
  }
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
  return typeof item === 'string' ? item : formatAttribute({ name: '', value: item }, LONGEST_ITEM);
}
