// Compares two traces value by value, and finds the operation at which they part.
import { greatest } from 'd3';
import { allReadBy } from '../../model/captures';
import { executionOrder } from '../../model/execution-order';
import { mapJobs, subJob, type Job } from '../../model/job';
import { NONE, innerGraphs } from '../../model/model';
import type { Model, Operation, OperationId, Value, ValueId } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { sharedOperatorOf } from '../../semantics/roles';
import { AGREEMENT, pairValues, type ValuePair } from './pairing';
import { ceilingOf } from './precision';
import { scaledTensor } from './quantized';
import { signalToNoise } from './snr';
import { isFloat } from './summary';
import type { Trace } from './trace';

/** A healthy quantized layer loses less than this, in dB. */
const MIN_DROP = 10;
/** With an output under this, the largest drop is blamed however small it is. */
const MIN_AT_OUTPUTS = 10;
/** A drop has been made up for if what follows it has lost less than this share of it. */
const MIN_LASTING_SHARE = 0.1;

export interface ComparedValue extends ValuePair {
  /** In decibels, with the reference as the signal. */
  readonly ratio: number;
  /** Its producer or, in a quantized model, the operation whose result it is once dequantized. */
  readonly operation: OperationId;
}

export interface Divergence {
  readonly operation: OperationId;
  /** Its result or, in a quantized model, what that is once it has been dequantized. */
  readonly value: ValueId;
}

/** What an operation loses between its worst input and its result. */
export interface Drop extends Divergence {
  /** The two ratios as they are. */
  readonly before: number;
  readonly after: number;
  /** Their difference once both are held between 0 and the ceiling. */
  readonly decibels: number;
}

export interface TraceComparison {
  readonly reference: Trace;
  /** In running order. */
  readonly values: ReadonlyMap<ValueId, ComparedValue>;
  /** The highest ratio that counts. Without it, the first rounding would always lose the most. */
  readonly ceiling: number;
  /** The largest first, and of equal ones the earliest. */
  readonly drops: readonly Drop[];
  readonly divergence: Divergence | undefined;
  /** The lowest ratio among the model's outputs, if any of them were compared. */
  readonly atOutputs: number | undefined;
}

export function* compareTraces(trace: Trace, reference: Trace): Job<TraceComparison> {
  const { model } = trace;
  const ceiling = Math.min(ceilingOf(trace), ceilingOf(reference));
  const pairs = yield* subJob(pairValues(trace, reference), 0, 0.1);
  const values = yield* subJob(measure(trace, reference, pairs), 0.1, 1);
  const drops = dropsOf(model, values, ceiling).sort((a, b) => b.decibels - a.decibels);
  const ends = model.graphs[model.mainGraph].outputs.flatMap((id) => values.get(id)?.ratio ?? []);
  const atOutputs = ends.length > 0 ? Math.min(...ends) : undefined;
  const isSpoilt = atOutputs !== undefined && atOutputs < MIN_AT_OUTPUTS;
  const divergence =
    ceiling === AGREEMENT
      ? firstDisagreement(trace, values)
      : drops.find(({ decibels }) => decibels >= MIN_DROP || isSpoilt);
  return { reference, values, ceiling, drops, divergence, atOutputs };
}

/** The two traces are read side by side, so that neither is ever all in memory. */
function* measure(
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
    const ratio = yield* signalToNoise(
      scaledTensor(wanted, theirs.scaling),
      scaledTensor(got, ours.scaling),
    );
    const operation = startOfUnit(trace.model, ours.value, paired);
    return [ours.value.id, { ...pair, ratio, operation }];
  }
  try {
    const sizeOf = ({ ours }: ValuePair): number => elementCount(ours.observation.shape);
    return new Map(yield* mapJobs(pairs, sizeOf, compare));
  } finally {
    ourReader.close();
    theirReader.close();
  }
}

/** Each operation that runs, after those of the graphs that it runs. A function's come once. */
function runningOrder(model: Model): Operation[] {
  const seen = new Set<number>();
  const orderOf = (graph: number): Operation[] =>
    seen.has(graph) || !seen.add(graph)
      ? []
      : executionOrder(model, graph).flatMap((id) => {
          const operation = model.operations[id];
          return [...innerGraphs(operation).flatMap(orderOf), operation];
        });
  return [model.mainGraph, ...model.graphs.keys()].flatMap(orderOf);
}

/** The values whose elements an operation's results are made from. */
function dataReadBy(model: Model, operation: Operation): ValueId[] {
  if (operation.operator.trait === 'reads-shape') return [];
  const returned = innerGraphs(operation).flatMap((graph) => model.graphs[graph].outputs);
  return [...allReadBy(model, operation), ...returned].filter((id) => id !== NONE);
}

/**
 * A value that has no counterpart inherits the ratio of its worst input. A drop that the next results
 * do not show is left out, as that of a mean near 0, whose small error is a large share of it.
 */
function dropsOf(
  model: Model,
  compared: ReadonlyMap<ValueId, ComparedValue>,
  ceiling: number,
): Drop[] {
  const ratios = new Map([...compared].map(([id, { ratio }]) => [id, ratio]));
  const clamped = (ratio: number): number => Math.min(Math.max(ratio, 0), ceiling);
  const order = runningOrder(model);
  const next = nextRatios(model, order, compared);
  return order.flatMap((operation) => {
    const before = dataReadBy(model, operation).reduce(
      (worst, id) => Math.min(worst, ratios.get(id) ?? Infinity),
      Infinity,
    );
    const drops = operation.outputs.flatMap((value): Drop[] => {
      const own = compared.get(value);
      ratios.set(value, own?.ratio ?? before);
      if (!own) return [];
      const decibels = clamped(before) - clamped(own.ratio);
      const lasting = clamped(before) - clamped(next.get(value) ?? own.ratio);
      if (decibels <= 0 || lasting < MIN_LASTING_SHARE * decibels) return [];
      return [{ operation: own.operation, value, before, after: own.ratio, decibels }];
    });
    return greatest(drops, ({ decibels }) => decibels) ?? [];
  });
}

/** For each value, the worst ratio among the nearest compared results that are made from it. */
function nextRatios(
  model: Model,
  order: readonly Operation[],
  compared: ReadonlyMap<ValueId, ComparedValue>,
): Map<ValueId, number> {
  const { outputs } = model.graphs[model.mainGraph];
  const next = new Map(outputs.map((id) => [id, -Infinity]));
  for (const operation of order.toReversed()) {
    const ratios = operation.outputs.flatMap((id) => {
      const own = compared.get(id);
      return own?.ours.isReal ? own.ratio : (next.get(id) ?? []);
    });
    for (const id of ratios.length > 0 ? dataReadBy(model, operation) : [])
      next.set(id, Math.min(next.get(id) ?? Infinity, ...ratios));
  }
  return next;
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

/**
 * The first result that disagrees, and from which nothing that agrees is computed. Where something
 * is, the result is only a step that the other model does not take, as in a fused operator.
 */
function firstDisagreement(
  trace: Trace,
  compared: ReadonlyMap<ValueId, ComparedValue>,
): Divergence | undefined {
  const { model, observations } = trace;
  const agrees = (id: ValueId): boolean => {
    const { ratio = 0, ours } = compared.get(id) ?? {};
    const { range } = ours?.observation ?? {};
    // Zeros agree with zeros, whatever they were made from.
    return ratio >= AGREEMENT && ours?.isReal === true && range?.min !== range?.max;
  };
  const differs = (id: ValueId): boolean => (compared.get(id)?.ratio ?? Infinity) < AGREEMENT;
  const isWrong = (id: ValueId): boolean => differs(id) && compared.get(id)?.isNamed === true;
  const [harmless, harmful] = [agrees, isWrong].map((test) => ancestorsOf(trace, test));

  for (const operation of runningOrder(model)) {
    const value = operation.outputs.find((id) => {
      if (harmless.has(id) || !(harmful.has(id) || isWrong(id))) return false;
      if (compared.has(id)) return differs(id);
      return observations.get(id)?.passes === 1 && dataReadBy(model, operation).some(agrees);
    });
    if (value !== undefined) return { operation: operation.id, value };
  }
  return undefined;
}

/** The values that those which pass a test are computed from, other than by a choice such as ArgMax. */
function ancestorsOf({ model, observations }: Trace, test: (id: ValueId) => boolean): Set<ValueId> {
  const ancestors = new Set<ValueId>();
  const isReal = (id: ValueId): boolean =>
    isFloat(observations.get(id) ?? { elementType: 'float32' });
  for (const operation of runningOrder(model).reverse()) {
    const { outputs } = operation;
    const isChoice = !outputs.some(isReal) && !outputs.some(test);
    if (!outputs.some((id) => test(id) || ancestors.has(id))) continue;
    for (const id of dataReadBy(model, operation)) if (!isChoice || !isReal(id)) ancestors.add(id);
  }
  return ancestors;
}
