import { doubled } from '../io/byte-table';

/** Longer lists are copied out once: a mask that every layer reads is asked for its users by each. */
const MAX_UNCACHED = 16;

/** A list of ids for each row of a table, as offsets into one array. */
export class IdLists {
  private cached: Map<number, readonly number[]> | undefined;

  /** Row `i` is `items` from `starts[i]` up to `starts[i + 1]`. Both may have spare room at the end. */
  constructor(
    public starts: Int32Array = new Int32Array(64),
    public items: Int32Array = new Int32Array(64),
    public rows = 0,
    private size = starts[rows],
  ) {}

  static withRoom(rows: number, items: number): IdLists {
    return new IdLists(new Int32Array(rows + 1), new Int32Array(items + 1));
  }

  /** Puts each item in the row that `rowOfEach` gives at its position. */
  static grouping(items: ArrayLike<number>, rowOfEach: ArrayLike<number>, rows: number): IdLists {
    const starts = new Int32Array(rows + 1);
    for (let i = 0; i < items.length; i++) starts[rowOfEach[i] + 1]++;
    for (let row = 0; row < rows; row++) starts[row + 1] += starts[row];
    const next = starts.slice();
    const grouped = new Int32Array(items.length);
    for (let i = 0; i < items.length; i++) grouped[next[rowOfEach[i]]++] = items[i];
    return new IdLists(starts, grouped, rows);
  }

  /** Adds to the row that the next `endRow` closes. */
  push(item: number): void {
    if (this.size === this.items.length) this.items = doubled(this.items);
    this.items[this.size++] = item;
  }

  endRow(): void {
    if (++this.rows === this.starts.length) this.starts = doubled(this.starts);
    this.starts[this.rows] = this.size;
  }

  addRow(items: readonly number[]): void {
    for (let i = 0; i < items.length; i++) this.push(items[i]);
    this.endRow();
  }

  lengthOf(row: number): number {
    return this.starts[row + 1] - this.starts[row];
  }

  /** -1 if the row is empty. */
  firstOf(row: number): number {
    return this.lengthOf(row) > 0 ? this.items[this.starts[row]] : -1;
  }

  /** A row's ids, without copying. */
  view(row: number): Int32Array {
    return this.items.subarray(this.starts[row], this.starts[row + 1]);
  }

  of(row: number): readonly number[] {
    const { items } = this;
    const start = this.starts[row];
    const length = this.starts[row + 1] - start;
    if (length === 1) return [items[start]];
    if (length === 2) return [items[start], items[start + 1]];
    const known = length > MAX_UNCACHED && this.cached?.get(row);
    if (known) return known;
    const list = [];
    for (let i = 0; i < length; i++) list.push(items[start + i]);
    if (length > MAX_UNCACHED) (this.cached ??= new Map()).set(row, list);
    return list;
  }

  /** For each id below `count`, the rows that list it, each once and in order. */
  inverted(count: number): IdLists {
    const { starts, items, rows } = this;
    const latest = new Int32Array(count).fill(-1);
    const ends = new Int32Array(count + 1);
    for (let row = 0; row < rows; row++) {
      for (let at = starts[row]; at < starts[row + 1]; at++) {
        const id = items[at];
        if (id < 0 || latest[id] === row) continue;
        latest[id] = row;
        ends[id + 1]++;
      }
    }
    for (let id = 0; id < count; id++) ends[id + 1] += ends[id];

    const inverse = new Int32Array(ends[count]);
    const next = ends.slice();
    for (let row = 0; row < rows; row++) {
      for (let at = starts[row]; at < starts[row + 1]; at++) {
        const id = items[at];
        if (id >= 0 && (next[id] === ends[id] || inverse[next[id] - 1] !== row))
          inverse[next[id]++] = row;
      }
    }
    return new IdLists(ends, inverse, count);
  }
}
