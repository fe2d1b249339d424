/** Random choices that follow from a number, so that any input can be made again. */
export class Random {
  constructor(private state: number) {}

  /** From 0 up to, but without, `end`. This is SplitMix32, whose neighbouring seeds are unrelated. */
  below(end: number) {
    let bits = (this.state = (this.state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return Math.floor((((bits ^ (bits >>> 15)) >>> 0) / 2 ** 32) * end);
  }

  oneIn(count: number) {
    return this.below(count) === 0;
  }

  pick<Item>(items: ArrayLike<Item>) {
    return items[this.below(items.length)];
  }
}
