import type { ListItem, Page, Range } from '../../contract/document-api';
import { printable } from '../../contract/wording';
import { formatAttribute, type AttributeValue } from '../../model/attribute';
import type { Model } from '../../model/model';
import { pageOf } from './lists';

/** No row has room for more. */
const LONGEST_ITEM = 500;

/** The lists among a model's properties, a stretch at a time. The latest is kept. */
export class LongLists {
  private read: { list: number; items: readonly string[] } | undefined;
  private found: { filter: string; indexes: number[] } | undefined;

  constructor(private readonly model: Model) {}

  items(list: number, filter: string, range: Range): Page<ListItem> {
    if (this.read?.list !== list) {
      this.read = { list, items: this.model.lists?.[list].read().map(textOf) ?? [] };
      this.found = undefined;
    }
    const { items } = this.read;
    if (this.found?.filter !== filter) this.found = { filter, indexes: matching(items, filter) };
    return pageOf(this.found.indexes, range, (index) => ({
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
