import type { Job } from '../../contract/job';
import { InputError } from '../../io/input-error';
import { isConstantOperand } from '../../model/hash';
import { mapJobs } from '../../model/job';
import type { Operation, Value } from '../../model/model';
import { isComplex } from '../../model/tensor/chunks';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { formsOf, hasData, type ValueWithData } from '../weights/stored';
import { argumentsOf, nameOfArgument } from './arguments';
import { AFTER, BEFORE, both, pairBy, type Both, type SideIndex } from './both';
import { distanceBetween, type Distance } from './distance';
import type { Pairing } from './pairing';

/** The suffix that quantizers add to the name of a weight. */
const QUANTIZED_SUFFIX = /[._](quantized|quant|q|int8)$/i;
const NO_READERS = [undefined, undefined] as const;

/** Two weights that are read in the same place. */
export interface WeightPair {
  readonly values: Both<ValueWithData>;
  /** The first operations that read them, and as which argument. */
  readonly readers: Both<Operation | undefined>;
  readonly argument: string;
  /** Set once they are compared, unless their shapes differ, just one is complex, or there is a `error`. */
  readonly distance?: Distance;
  readonly error?: string;
}

export interface PairedWeights {
  readonly pairs: readonly WeightPair[];
  /** The weights that only one model has and that no operation reads. */
  readonly loose: Both<readonly ValueWithData[]>;
}

export function pairWeights(pairing: Pairing): PairedWeights {
  const pairs = new Map<string, WeightPair>();
  const add = (pair: WeightPair): void => {
    const key = pair.values.map(({ id }) => id).join();
    if (!pairs.has(key)) pairs.set(key, pair);
  };

  for (const readers of pairing.inOrder()) {
    for (const argument of argumentsOf(pairing, readers)) {
      const values = asWeights(pairing, argument.values);
      if (!values) continue;
      const name = nameOfArgument(readers, argument);
      add({ values, readers, argument: name });
    }
  }
  for (const ends of pairing.outputs) {
    const values = asWeights(pairing, pairing.sourcesOf(ends));
    if (values) add({ values, readers: NO_READERS, argument: '' });
  }

  const { named, rest } = pairLeftovers(pairing, [...pairs.values()]);
  for (const values of named) {
    const readers = both((side) => pairing.model(side).operations[values[side].users[0]]);
    add({ values, readers, argument: '' });
  }
  const loose = both((side) =>
    rest[side].filter(({ users, origin }) => origin === 'weight' && users.length === 0),
  );
  return { pairs: [...pairs.values()], loose };
}

/** Two arguments as weights. A small constant that both models have counts as an attribute. */
function asWeights(
  pairing: Pairing,
  [before, after]: Both<Value | undefined>,
): Both<ValueWithData> | undefined {
  if (!before || !after || !hasData(before) || !hasData(after)) return undefined;
  const isKept = before.origin === 'result' && pairing.successorOf(before) === after.id;
  return isKept && isConstantOperand(before) && isConstantOperand(after)
    ? undefined
    : [before, after];
}

/** Weights that nothing reads, and those whose operator was replaced, as Conv by QLinearConv. */
function pairLeftovers(
  pairing: Pairing,
  pairs: readonly WeightPair[],
): { named: Both<ValueWithData>[]; rest: Both<ValueWithData[]> } {
  const leftovers = both((side) => {
    const paired = new Set(pairs.map(({ values }) => values[side]));
    const stored = pairing.model(side).values.filter(hasData);
    return stored.filter(
      (value) => !paired.has(value) && (value.origin === 'weight' || !isConstantOperand(value)),
    );
  });
  const { pairs: constants, rest: unplaced } = pairBy(leftovers, ({ producer }, side) =>
    pairing.operations.has(side, producer) ? pairing.operations.keyOf(side, producer) : undefined,
  );
  const isUnread = ({ users }: Value): boolean => users.length === 0;
  const stems = new Set(unplaced.flat().map(({ name }) => name.replace(QUANTIZED_SUFFIX, '\n')));
  const { pairs: named, rest } = pairBy(unplaced, (value) => {
    if (isUnread(value)) return value.name;
    // Only the suffix is trusted: numbered names mean other weights in another export.
    const stem = value.name.replace(QUANTIZED_SUFFIX, '');
    return stems.has(`${stem}\n`) ? `${stem}\n${value.tensor.shape.join()}` : undefined;
  });
  // Weights that nothing reads may have been renamed too.
  const { pairs: alike, rest: loose } = pairBy(rest, (value) =>
    isUnread(value) ? `${value.tensor.elementType} ${value.tensor.shape.join()}` : undefined,
  );
  return { named: [...constants, ...named, ...alike], rest: loose };
}

/** The real numbers, where a weight is stored as codes for them. */
function realTensorOf(pairing: Pairing, side: SideIndex, value: ValueWithData): Tensor {
  return formsOf(pairing.model(side), value).dequantized ?? value.tensor;
}

/** Reads every pair, and gives it with its `distance` or `error`. */
export function compareWeights(pairing: Pairing, pairs: readonly WeightPair[]): Job<WeightPair[]> {
  const sizeOf = ({ values }: WeightPair): number => elementCount(values[BEFORE].tensor.shape) + 1;
  return mapJobs(pairs, sizeOf, (pair) => comparePair(pairing, pair));
}

function* comparePair(pairing: Pairing, pair: WeightPair): Job<WeightPair> {
  try {
    const tensors = both((side) => realTensorOf(pairing, side, pair.values[side]));
    if (tensors[BEFORE].shape.join() !== tensors[AFTER].shape.join()) return pair;
    if (isComplex(tensors[BEFORE]) !== isComplex(tensors[AFTER])) return pair;
    return { ...pair, distance: yield* distanceBetween(tensors) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...pair, error: error.message };
  }
}

/** With a tolerance, another element type counts only by the error that it brings. */
export function isChanged({ values, distance }: WeightPair, tolerance: number): boolean {
  const [before, after] = both((side) => values[side].tensor);
  if (distance && tolerance > 0) return distance.largest > tolerance;
  return (
    before.elementType !== after.elementType ||
    before.shape.join() !== after.shape.join() ||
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
