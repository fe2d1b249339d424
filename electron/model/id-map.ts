import { NONE } from './ids';

/** Below this size a `Map` is quick enough, and the array would be mostly empty. */
const MIN_DENSE = 1000;
const MAX_SLOTS_PER_ENTRY = 16;

/** A map from ids to ids, which turns into an array once it holds a good share of all ids. */
export class IdMap {
  private readonly sparse = new Map<number, number>();
  private dense = new Int32Array(0);
  private size = 0;

  /** A key's id; `NONE` if the map has no such key. */
  get(key: number): number {
    const isDense = key >= 0 && key < this.dense.length;
    return isDense ? this.dense[key] : (this.sparse.get(key) ?? NONE);
  }

  set(key: number, value: number): void {
    this.size++;
    const isDense = this.size >= MIN_DENSE && key < MAX_SLOTS_PER_ENTRY * this.size;
    if (key >= this.dense.length && isDense) this.growTo(2 * key + 1);
    if (key < this.dense.length) this.dense[key] = value;
    else this.sparse.set(key, value);
  }

  private growTo(length: number): void {
    const { dense, sparse } = this;
    this.dense = new Int32Array(length).fill(NONE, dense.length);
    this.dense.set(dense);
    for (const [key, value] of sparse) {
      if (key >= length) continue;
      this.dense[key] = value;
      sparse.delete(key);
    }
  }
}
