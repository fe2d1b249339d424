import type { Job } from '../../contract/job';
import type { Statistics } from '../../contract/weights-api';
import { ELEMENT_TYPES } from '../../model/element-type';
import { eachChunk, realsOf } from '../../model/tensor/chunks';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { Tally } from './tally';

/** Reads a tensor once. Throws an `InputError` if that fails. */
export function* statisticsOf(tensor: Tensor): Job<Statistics> {
  const family = tensor.elementType && ELEMENT_TYPES[tensor.elementType].family;
  const tally = new Tally(family !== 'float' && family !== 'complex');
  const exact = new ExactExtremes();

  yield* eachChunk(tensor, (elements) => {
    tally.add(realsOf(tensor, elements));
    if (elements instanceof BigInt64Array || elements instanceof BigUint64Array)
      exact.add(elements);
  });

  const { finite, zeros, nans, infinities, min, max, mean, squares, histogram } = tally;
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
