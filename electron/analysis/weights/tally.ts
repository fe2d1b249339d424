import { GrowingHistogram } from './histogram';

/** V8 compiles a loop best if its function is called often, and so not for long at a time. */
const RUN = 1024;

/** Running figures of numbers. Its inner loop sets the speed of all statistics. */
export class Tally {
  finite = 0;
  zeros = 0;
  nans = 0;
  infinities = 0;
  min = Infinity;
  max = -Infinity;
  mean = NaN;
  /** The sum of the squared distances from the mean. */
  squares = 0;
  readonly histogram: GrowingHistogram;

  constructor(isOfIntegers: boolean) {
    this.histogram = new GrowingHistogram(isOfIntegers);
  }

  add(numbers: Float64Array): void {
    for (let start = 0; start < numbers.length;) {
      const end = Math.min(start + RUN, numbers.length);
      const number = numbers[start];
      if (number >= this.min && number <= this.max)
        start = this.addWhileInRange(numbers, start, end);
      else if (Number.isFinite(number)) this.widen(numbers.subarray(start, end));
      else this.addNotFinite(numbers[start++]);
    }
  }

  /** Gives where it stopped. Sums are taken about the mean, or a small spread would drown in rounding. */
  private addWhileInRange(numbers: Float64Array, start: number, end: number): number {
    const { min, max, mean } = this;
    const { counts, first, width } = this.histogram;
    const scale = 1 / width;
    let sum = 0;
    let squares = 0;
    let zeros = 0;
    let at = start;
    for (; at < end; at++) {
      const number = numbers[at];
      if (!(number >= min && number <= max)) break;
      const distance = number - mean;
      sum += distance;
      squares += distance * distance;
      if (number === 0) zeros++;
      counts[(Math.floor(number * scale) - first) | 0]++;
    }

    this.finite += at - start;
    this.zeros += zeros;
    this.mean = mean + sum / this.finite;
    this.squares += Math.max(squares - (sum * sum) / this.finite, 0);
    return at;
  }

  /** Widens the range once for a run, since in a rising one each number is a new extreme. */
  private widen(numbers: Float64Array): void {
    if (this.finite === 0) this.mean = numbers[0];
    for (const number of numbers) {
      if (number < this.min && number > -Infinity) this.min = number;
      if (number > this.max && number < Infinity) this.max = number;
    }
    this.histogram.cover(this.min, this.max);
  }

  private addNotFinite(number: number): void {
    if (Number.isNaN(number)) this.nans++;
    else this.infinities++;
  }
}
