// Measures the signal-to-noise ratio of each pair of values.
import { mapJobs, subJob, type Job } from '../../model/job';
import { NONE } from '../../model/model';
import type { Model, Operation, OperationId, Value, ValueId } from '../../model/model';
import { elementCount, type Tensor } from '../../model/tensor/tensor';
import { sharedOperatorOf } from '../../semantics/roles';
import { aligned, type Alignment } from './alignment';
import { MIN_LIKENESS, type ValuePair } from './pairing';
import { scaledTensor } from './quantized';
import { signalToNoise } from './snr';
import type { Trace } from './trace';

export interface ComparedValue extends ValuePair {
  /** In decibels, with the reference as the signal. */
  readonly ratio: number;
  readonly alignment: Alignment;
  /** Its producer or, in a quantized model, the operation whose result it is once dequantized. */
  readonly operation: OperationId;
}

/** The two traces are read side by side, so that neither is ever all in memory. */
export function* compareValues(
  trace: Trace,
  reference: Trace,
  pairs: readonly ValuePair[],
): Job<Map<ValueId, ComparedValue>> {
  const ourReader = trace.readerOf(pairs.map(({ ours }) => ours.value.id));
  const theirReader = reference.readerOf(pairs.map(({ theirs }) => theirs.value.id));
  const paired = new Set(pairs.map(({ ours }) => ours.value.id));
  function* compare(pair: ValuePair): Job<[ValueId, ComparedValue]> {
    const { ours, theirs } = pair;
    const got = yield* subJob(ourReader.take(ours.value.id), 0, 0);
    const wanted = yield* subJob(theirReader.take(theirs.value.id), 0, 0);
    const match = yield* bestMatch(pair, got, wanted);
    const operation = startOfUnit(trace.model, ours.value, paired);
    return [ours.value.id, { ...pair, ...match, operation }];
  }
  try {
    const sizeOf = ({ ours }: ValuePair): number => elementCount(ours.observation.shape);
    return new Map(yield* mapJobs(pairs, sizeOf, compare));
  } finally {
    ourReader.close();
    theirReader.close();
  }
}

/** A shape such as 1×64×64×64 does not tell where its channels are, so the elements must. */
function* bestMatch(
  { ours, theirs, alignments }: ValuePair,
  got: Tensor,
  wanted: Tensor,
): Job<Pick<ComparedValue, 'ratio' | 'alignment'>> {
  const matches = [];
  for (const alignment of alignments) {
    const ratio = yield* signalToNoise(
      scaledTensor(aligned(wanted, alignment), theirs.scaling),
      scaledTensor(got, ours.scaling),
    );
    if (ratio >= MIN_LIKENESS) return { ratio, alignment };
    matches.push({ ratio, alignment });
  }
  return matches[0];
}

/** The operation that gives a value, but for the rescaling that follows it in a quantized model. */
function startOfUnit(model: Model, { producer }: Value, paired: ReadonlySet<ValueId>): OperationId {
  if (producer === NONE) return NONE;
  const operatorOf = (operation: Operation): string => sharedOperatorOf(model, operation) ?? '';
  const before = ({ inputs: [id = NONE] }: Operation): Operation | undefined =>
    id === NONE || paired.has(id) ? undefined : model.operations[model.values[id].producer];
  let operation = model.operations[producer];
  for (let earlier = before(operation); earlier; earlier = before(operation)) {
    const operator = operatorOf(operation);
    // An integer product is cast to float, and then multiplied by its scales.
    const rescales =
      ['quantize', 'dequantize', 'cast'].includes(operator) ||
      (operator === 'mul' && operatorOf(earlier) === 'cast');
    if (!rescales) break;
    operation = earlier;
  }
  return operation.id;
}
