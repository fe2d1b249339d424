// What is kept of each value of a run. It has no histogram, which would double the time.
import { ELEMENT_TYPES, type ElementType } from '../../model/element-type';
import type { Job } from '../../model/job';
import { BlockReader, eachChunk, realsOf } from '../../model/tensor/chunks';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { statisticsOf } from '../weights/statistics';

/** Attention masks are made of numbers below this, and of -Inf. */
export const MASK_LEVEL = -1e4;

const SAMPLE_SIZE = 32;
const SAMPLE_BLOCK = 128;
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

export interface Summary {
  readonly elementType: ElementType | undefined;
  readonly shape: readonly number[];
  /** Of the finite elements; null if there are none. */
  readonly range: {
    readonly min: number | bigint;
    readonly max: number | bigint;
    readonly mean: number;
  } | null;
  readonly nans: number;
  readonly positiveInfinities: number;
  readonly negativeInfinities: number;
  /** A few elements, at places that depend only on how many there are. */
  readonly sample: Float64Array;
}

export function* summarize(tensor: Tensor): Job<Summary> {
  const { elementType, shape } = tensor;
  const sums = new Sums();
  yield* eachChunk(tensor, (elements) => sums.add(realsOf(tensor, elements)));
  const { min, max, total, finite, nans, positiveInfinities, negativeInfinities } = sums;
  const isRounded = !isFloat(tensor) && Math.max(-min, max) > Number.MAX_SAFE_INTEGER;
  const exact = isRounded ? (yield* statisticsOf(tensor)).distribution : null;
  const range =
    finite > 0 ? { min: exact?.min ?? min, max: exact?.max ?? max, mean: total / finite } : null;
  const sample = sampleOf(tensor);
  return { elementType, shape, range, nans, positiveInfinities, negativeInfinities, sample };
}

export function isFloat({ elementType }: Pick<Summary, 'elementType'>): boolean {
  return elementType !== undefined && ELEMENT_TYPES[elementType].family === 'float';
}

export function infinitiesIn({ positiveInfinities, negativeInfinities }: Summary): number {
  return positiveInfinities + negativeInfinities;
}

export function nonFiniteIn(summary: Summary): number {
  return summary.nans + infinitiesIn(summary);
}

/** The largest absolute value: NaN if any element is, and undefined if there are no numbers. */
export function magnitudeOf(summary: Summary): number | undefined {
  const { range, nans } = summary;
  if (nans > 0) return NaN;
  if (infinitiesIn(summary) > 0) return Infinity;
  return range ? Math.max(-Number(range.min), Number(range.max)) : undefined;
}

/** Steps of the golden ratio fall into line with no axis. */
function sampleOf(tensor: Tensor): Float64Array {
  const count = tensor.elementType === 'string' ? 0 : elementCount(tensor.shape);
  const reader = new BlockReader(tensor, SAMPLE_BLOCK, (elements) => realsOf(tensor, elements));
  return new Float64Array(Math.min(count, SAMPLE_SIZE))
    .map((_, i) => (count > SAMPLE_SIZE ? Math.floor(((i * GOLDEN_RATIO) % 1) * count) : i))
    .sort()
    .map((offset) => reader.at(offset));
}

class Sums {
  min = Infinity;
  max = -Infinity;
  total = 0;
  finite = 0;
  nans = 0;
  positiveInfinities = 0;
  negativeInfinities = 0;

  add(numbers: Float64Array): void {
    let { min, max, total, finite } = this;
    for (let i = 0; i < numbers.length; i++) {
      const number = numbers[i];
      if (!(number >= min && number <= max)) {
        if (!Number.isFinite(number)) {
          this.addNotFinite(number);
          continue;
        }
        min = Math.min(min, number);
        max = Math.max(max, number);
      }
      total += number;
      finite++;
    }
    Object.assign(this, { min, max, total, finite });
  }

  private addNotFinite(number: number): void {
    if (number > 0) this.positiveInfinities++;
    else if (number < 0) this.negativeInfinities++;
    else this.nans++;
  }
}
