import type { Histogram } from '../../contract/weights-api';

const FINE_BINS = 1024;
const MIN_BINS = 24;
const MAX_BINS = 96;

/**
 * An exact histogram in one pass, although the range is not known beforehand. Bins are as wide as a
 * power of two and start at multiples of that, so that when the range grows, whole bins merge.
 */
export class GrowingHistogram {
  /** Whoever adds a number makes sure with `cover` that it has a bin, and counts it here. */
  counts = new Float64Array(FINE_BINS);
  /** The first bin starts at `first` times `width`. */
  first = 0;
  width: number;

  constructor(private readonly isOfIntegers: boolean) {
    this.width = isOfIntegers ? 1 : 2 ** -1000;
  }

  /** A small tensor gets few bins, or most would be empty. */
  finish(min: number, max: number, count: number): Histogram {
    // Zeros alone never widen the bins.
    if (min === 0 && max === 0)
      return { start: 0, width: 1, counts: [count], isOfIntegers: this.isOfIntegers };
    this.cover(min, max, Math.min(Math.max(3 * Math.sqrt(count), MIN_BINS), MAX_BINS));
    const { first, width, isOfIntegers } = this;
    const counts = [...this.counts.subarray(0, Math.floor(max / width) - first + 1)];
    return { start: first * width, width, counts, isOfIntegers };
  }

  cover(min: number, max: number, bins = FINE_BINS): void {
    // Narrower bins would have numbers that a double cannot tell apart.
    const narrowest = 2 ** (Math.ceil(Math.log2(Math.max(-min, max))) - 50);
    let width = Math.max(this.width, narrowest);
    while (Math.floor(max / width) - Math.floor(min / width) >= bins) width *= 2;
    const first = Math.floor(min / width);
    if (width === this.width && first === this.first) return;

    const counts = new Float64Array(FINE_BINS);
    this.counts.forEach((count, bin) => {
      if (count > 0) counts[Math.floor((this.first + bin) * (this.width / width)) - first] += count;
    });
    [this.counts, this.first, this.width] = [counts, first, width];
  }
}
