// Finds a weight in its quantized twin by a few of its values, where names and wiring do not tell.
import { sum } from 'd3';
import { unlessRefused } from '../../io/input-error';
import { groupBy } from '../../model/group-by';
import { readNumbers } from '../../model/tensor/derived';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import type { ValueWithData } from '../weights/stored';
import { AFTER, BEFORE, both, type Both } from './both';
import type { Side } from './side';

const SAMPLE_SIZE = 32;
/** Fewer values may well be close by chance. */
const MIN_SAMPLE_SIZE = 8;
/** The squared error, as a share of the signal, up to which one sample is the other one rounded. */
const MAX_NOISE = 0.05;
/** How many times greater the squared error of every other weight must be. */
const MIN_LEAD = 4;
/** Each weight is held against every other of its size, so more of one size are left alone. */
const MAX_RIVALS = 1000;

/** Reads a few elements. Throws an `InputError` if it cannot. */
type Sampler = (tensor: Tensor) => Float64Array;

export const firstValues: Sampler = (tensor) =>
  readNumbers(tensor, 0, Math.min(elementCount(tensor.shape), SAMPLE_SIZE));

/** A matrix has the same diagonal as its transpose. */
export const diagonal: Sampler = (tensor) => {
  if (tensor.shape.length !== 2) return firstValues(tensor);
  const [rows, columns] = tensor.shape;
  const length = Math.min(rows, columns, SAMPLE_SIZE);
  return Float64Array.from({ length }, (_, i) => readNumbers(tensor, i * columns + i, 1)[0]);
};

/** How a weight's elements are stored. */
export function encodingOf({ tensor }: ValueWithData): string {
  return `${tensor.elementType} ${tensor.compression?.method}`;
}

/** Among weights with equal keys, pairs those of different encodings that are clearly the closest. */
export function pairByValues(
  sides: Both<Side>,
  weights: Both<readonly ValueWithData[]>,
  keyOf: (weight: ValueWithData, side: Side) => unknown,
  sampleOf: Sampler,
): Both<ValueWithData>[] {
  const groups = both((side) => groupBy(weights[side], (each) => keyOf(each, sides[side])));
  return [...groups[BEFORE].keys()].flatMap((key) => {
    const rivals = both((side) => groups[side].get(key) ?? []);
    if (rivals.some(({ length }) => length === 0 || length > MAX_RIVALS)) return [];
    if (new Set(rivals.flat().map(encodingOf)).size === 1) return [];
    const samples = both((side) =>
      rivals[side].map((each) => unlessRefused(() => sampleOf(sides[side].realTensorOf(each)))),
    );
    const pairs = rivals[BEFORE].flatMap((weight, index): Both<ValueWithData>[] => {
      const twin = rivals[AFTER][closestTo(samples[BEFORE][index], samples[AFTER])];
      return twin && encodingOf(twin) !== encodingOf(weight) ? [[weight, twin]] : [];
    });
    const claims = [...groupBy(pairs, (pair) => pair[AFTER]).values()];
    return claims.filter(({ length }) => length === 1).flat(1);
  });
}

/** The index of the sample that is this one with some noise, or -1. */
function closestTo(
  sample: Float64Array | undefined,
  others: readonly (Float64Array | undefined)[],
): number {
  if (!sample || sample.length < MIN_SAMPLE_SIZE) return -1;
  const noises = others.map((other) =>
    other?.length === sample.length ? sum(sample, (value, i) => (value - other[i]) ** 2) : Infinity,
  );
  const least = Math.min(...noises);
  const isClose = least < MAX_NOISE * sum(sample, (value) => value ** 2);
  const isAlone = noises.filter((noise) => noise <= MIN_LEAD * least).length === 1;
  return isClose && isAlone ? noises.indexOf(least) : -1;
}
