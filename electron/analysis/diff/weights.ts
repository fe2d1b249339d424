// Pairs the weights of two models.
import { isConstantOperand } from '../../model/hash';
import type { Operation, Value } from '../../model/model';
import { hasData, type ValueWithData } from '../weights/stored';
import { nameOfArgument, type Argument } from './arguments';
import { AFTER, BEFORE, both, pairBy, type Both } from './both';
import type { Distance } from './distance';
import { fusedBiases } from './fusions';
import type { Pairing } from './pairing';
import { firstValues, pairByValues } from './samples';
import {
  areKeptConstants,
  isReordered,
  haveEqualCounts,
  settingsAt,
  storedArgument,
} from './stored-arguments';
import type { Arrangement } from './stored-arguments';

const REORDERED = 'its elements were reordered into blocks for a processor';
const NO_READERS = [undefined, undefined] as const;

/** Two weights that are read in the same place. */
export interface WeightPair {
  readonly values: Both<ValueWithData>;
  readonly arrangement: Arrangement;
  /** The first operations that read them, and as which argument. */
  readonly readers: Both<Operation | undefined>;
  readonly argument: string;
  /** Set once they are compared, unless they are unlike or there is an `error`. */
  readonly distance?: Distance;
  /** They turned out to have different shapes, or just one is complex. */
  readonly areUnlike?: boolean;
  readonly error?: string;
}

export interface PairedWeights {
  readonly pairs: readonly WeightPair[];
  /** The weights that only one model has and that no operation reads. */
  readonly loose: Both<readonly ValueWithData[]>;
}

/** The weights of two paired operations, with the biases that only one has fused into it. */
export function weightsOf(
  pairing: Pairing,
  readers: Both<Operation>,
  args: readonly Argument[],
): WeightPair[] {
  const own = args.flatMap((argument) => {
    const stored = storedArgument(pairing, readers, argument);
    if (!stored || settingsAt(pairing, readers, argument)) return [];
    const { values, arrangement } = stored;
    const isDirect = values.every((value, side) => value === argument.values[side]);
    if (isDirect && areKeptConstants(pairing, values)) return [];
    const error = isReordered(pairing, readers, argument) ? REORDERED : undefined;
    return { values, arrangement, readers, argument: nameOfArgument(readers, argument), error };
  });
  const fused = pairing.fusions.get(readers[AFTER].id);
  if (!fused) return own;
  const biases = fusedBiases(pairing.sides, readers, fused).flatMap((found) => {
    const values = withData(found);
    if (!values || !haveEqualCounts(values)) return [];
    return { values, arrangement: 'flat', readers, argument: 'bias' } as const;
  });
  return [...own, ...biases];
}

/** Adds the weights that no paired operation reads to those that some do, and lists each pair once. */
export function pairWeights(pairing: Pairing, read: readonly WeightPair[]): PairedWeights {
  const pairs = new Map<string, WeightPair>();
  const add = (pair: WeightPair): void => {
    const key = `${pair.values[BEFORE].id} ${pair.values[AFTER].id} ${pair.arrangement}`;
    if (!pairs.has(key)) pairs.set(key, pair);
  };
  read.forEach(add);
  for (const ends of pairing.outputs) {
    const values = withData(pairing.sourcesOf(ends));
    if (!values || areKeptConstants(pairing, values)) continue;
    add({ values, arrangement: 'same', readers: NO_READERS, argument: '' });
  }

  const { found, rest } = pairLeftovers(pairing, [...pairs.values()]);
  for (const values of found) {
    const readers = both((side) => pairing.model(side).operations[values[side].users[0]]);
    add({ values, arrangement: 'same', readers, argument: '' });
  }
  const loose = both((side) =>
    rest[side].filter((value) => value.origin === 'weight' && isUnread(value)),
  );
  return { pairs: [...pairs.values()], loose };
}

function withData([before, after]: Both<Value | undefined>): Both<ValueWithData> | undefined {
  return before && after && hasData(before) && hasData(after) ? [before, after] : undefined;
}

const isUnread = ({ users }: Value): boolean => users.length === 0;

/** Weights that nothing reads, and those of operations that were replaced. */
function pairLeftovers(
  pairing: Pairing,
  pairs: readonly WeightPair[],
): { found: Both<ValueWithData>[]; rest: Both<ValueWithData[]> } {
  const leftovers = both((side) => {
    const paired = new Set(pairs.map(({ values }) => values[side]));
    const stored = pairing.model(side).values.filter(hasData);
    return stored.filter(
      (value) =>
        !paired.has(value) &&
        (!isConstantOperand(value) || (value.origin === 'weight' && isUnread(value))),
    );
  });
  const { pairs: constants, rest: unplaced } = pairBy(leftovers, (value, side) => {
    const { operations } = pairing;
    return operations.has(side, value.producer)
      ? operations.keyOf(side, value.producer)
      : undefined;
  });
  // A file of weights alone has no readers to go by, so its partner's go by name too.
  const lacksGraph = pairing.sides.some(({ model }) => model.isWeightsOnly);
  const { pairs: named, rest: unnamed } = pairBy(unplaced, (value) =>
    lacksGraph || isUnread(value) ? value.name : undefined,
  );
  const { pairs: keyed, rest } = pairBy(unnamed, ({ tensor }) =>
    lacksGraph ? tensor.key : undefined,
  );
  // Weights that nothing reads may have been renamed too.
  const { pairs: alike, rest: loose } = pairBy(rest, (value) =>
    isUnread(value) ? `${value.tensor.elementType} ${value.tensor.shape.join()}` : undefined,
  );
  const read = both((side) => loose[side].filter((value) => !isUnread(value)));
  const converted = pairByValues(
    pairing.sides,
    read,
    ({ tensor }) => tensor.shape.join(),
    firstValues,
  );
  return { found: [...constants, ...named, ...keyed, ...alike, ...converted], rest: loose };
}
