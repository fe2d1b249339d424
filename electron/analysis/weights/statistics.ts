import type { Job } from '../../contract/job';
import type { Statistics } from '../../contract/weights-api';
import { ELEMENT_TYPES } from '../../model/element-type';
import { eachChunk, realsOf } from '../../model/tensor/chunks';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { GrowingHistogram } from './histogram';

/** Reads a tensor once. Throws an `InputError` if that fails. */
export function* statisticsOf(tensor: Tensor): Job<Statistics> {
  const family = tensor.elementType && ELEMENT_TYPES[tensor.elementType].family;
  const histogram = new GrowingHistogram(family !== 'float' && family !== 'complex');
  const moments = new Moments();
  const exact = new ExactExtremes();

  yield* eachChunk(tensor, (elements) => {
    const numbers = realsOf(tensor, elements);
    moments.add(numbers);
    if (moments.finite > 0) histogram.add(numbers, moments.min, moments.max);
    if (elements instanceof BigInt64Array || elements instanceof BigUint64Array)
      exact.add(elements);
  });

  const { finite, zeros, nans, infinities, min, max, mean, squares } = moments;
  const counts = { count: elementCount(tensor.shape), zeros, nans, infinities };
  if (finite === 0) return { ...counts, distribution: null };
  const distribution = {
    min: exact.min ?? min,
    max: exact.max ?? max,
    mean: finiteOrNull(mean),
    deviation: finiteOrNull(Math.sqrt(squares / finite)),
    histogram: histogram.finish(min, max, finite),
  };
  return { ...counts, distribution };
}

function finiteOrNull(number: number): number | null {
  return Number.isFinite(number) ? number : null;
}

class Moments {
  finite = 0;
  zeros = 0;
  nans = 0;
  infinities = 0;
  min = Infinity;
  max = -Infinity;
  mean = 0;
  /** The sum of the squared distances from the mean. */
  squares = 0;

  /** Sums are taken about a value near the mean, or a small spread would drown in rounding. */
  add(numbers: Float64Array): void {
    const centre = this.finite > 0 ? this.mean : (numbers.find(Number.isFinite) ?? 0);
    let { min, max } = this;
    let [sum, squares, zeros, nans, infinities] = [0, 0, 0, 0, 0];
    for (let i = 0; i < numbers.length; i++) {
      const number = numbers[i];
      // Few numbers lie outside the range so far, and all that are not finite do.
      if (!(number >= min && number <= max)) {
        if (Number.isNaN(number)) nans++;
        else if (!Number.isFinite(number)) infinities++;
        if (!Number.isFinite(number)) continue;
        if (number < min) min = number;
        if (number > max) max = number;
      }
      const distance = number - centre;
      sum += distance;
      squares += distance * distance;
      zeros += Number(number === 0);
    }

    this.finite += numbers.length - nans - infinities;
    this.zeros += zeros;
    this.nans += nans;
    this.infinities += infinities;
    [this.min, this.max] = [min, max];
    if (this.finite === 0) return;
    this.mean = centre + sum / this.finite;
    this.squares = Math.max(this.squares + squares - (sum * sum) / this.finite, 0);
  }
}

/** A double holds only 53 of an integer's 64 bits. */
class ExactExtremes {
  min: bigint | undefined;
  max: bigint | undefined;

  add(integers: Iterable<bigint>): void {
    for (const integer of integers) {
      if (this.min === undefined || integer < this.min) this.min = integer;
      if (this.max === undefined || integer > this.max) this.max = integer;
    }
  }
}
