// How far paired weights are apart, and which of them count as changed.
import type { Job } from '../../contract/job';
import { InputError } from '../../io/input-error';
import { ELEMENT_TYPES } from '../../model/element-type';
import { mapJobs } from '../../model/job';
import { isComplex } from '../../model/tensor/chunks';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { transposedTensor } from '../../model/tensor/transposed';
import { BEFORE, both } from './both';
import { distanceBetween } from './distance';
import type { Pairing } from './pairing';
import { encodingOf } from './samples';
import type { WeightPair } from './weights';

/** Reads every pair, and gives it with its `distance` or `error`. */
export function compareWeights(pairing: Pairing, pairs: readonly WeightPair[]): Job<WeightPair[]> {
  const sizeOf = ({ values }: WeightPair): number => elementCount(values[BEFORE].tensor.shape) + 1;
  return mapJobs(pairs, sizeOf, (pair) => comparePair(pairing, pair));
}

function* comparePair(pairing: Pairing, pair: WeightPair): Job<WeightPair> {
  if (pair.error) return pair;
  try {
    const [before, stored] = both((side) => pairing.sides[side].realTensorOf(pair.values[side]));
    if (isCodes(before) !== isCodes(stored) && [before, stored].some(isFloat)) {
      return { ...pair, error: 'the real numbers that its codes stand for are not known' };
    }
    const after = pair.arrangement === 'transposed' ? transposedTensor(stored) : stored;
    const areAligned =
      pair.arrangement === 'flat'
        ? elementCount(before.shape) === elementCount(after.shape)
        : before.shape.join() === after.shape.join();
    if (!areAligned || isComplex(before) !== isComplex(after)) return { ...pair, areUnlike: true };
    return { ...pair, distance: yield* distanceBetween([before, after]) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...pair, error: error.message };
  }
}

function isFloat({ elementType }: Tensor): boolean {
  return elementType !== undefined && ELEMENT_TYPES[elementType].family === 'float';
}

function isCodes({ elementType }: Tensor): boolean {
  return !!elementType?.includes('int') && ELEMENT_TYPES[elementType].bits <= 8;
}

/** Whether a weight is stored in another element type, or is compressed in another way. */
export function isRetyped({ values: [before, after] }: WeightPair): boolean {
  return encodingOf(before) !== encodingOf(after);
}

/** With a tolerance, another element type counts only by the error that it brings. */
export function isChanged(pair: WeightPair, tolerance: number): boolean {
  const { values, arrangement, distance, areUnlike = false } = pair;
  const [before, after] = both((side) => values[side].tensor);
  if (distance && tolerance > 0) return distance.largest > tolerance;
  return (
    before.elementType !== after.elementType ||
    (arrangement === 'same' && before.shape.join() !== after.shape.join()) ||
    areUnlike ||
    (distance !== undefined && distance.changed > 0)
  );
}

/** The largest error first: unlike shapes, then by the ratio of signal to noise. */
export function byError(a: WeightPair, b: WeightPair): number {
  const quality = ({ distance }: WeightPair): number => {
    if (!distance || distance.largest === Infinity) return -Number.MAX_VALUE;
    if (distance.changed === 0) return Number.MAX_VALUE;
    return distance.signalToNoise ?? -Number.MAX_VALUE;
  };
  return quality(a) - quality(b);
}
