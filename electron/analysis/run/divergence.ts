// Compares two traces value by value, and finds the operation at which they part.
import { greatest } from 'd3';
import { allReadBy } from '../../model/captures';
import { executionOrder } from '../../model/execution-order';
import { subJob, type Job } from '../../model/job';
import { NONE, innerGraphs } from '../../model/model';
import type { Model, Operation, OperationId, Value, ValueId } from '../../model/model';
import { compareValues, type ComparedValue } from './compared-values';
import { AGREEMENT, pairValues, type ValuePair } from './pairing';
import { ceilingOf } from './precision';
import { isFloat } from './summary';
import type { Trace } from './trace';

/** A healthy quantized layer loses less than this, in dB. */
const MIN_DROP = 10;
/** With an output under this, the largest drop is blamed however small it is. */
const MIN_AT_OUTPUTS = 10;
/** A smaller drop would show as 0.0 dB. */
const MIN_LISTED_DROP = 0.05;
/** A drop has been made up for if what follows it has lost less than this share of it. */
const MIN_LASTING_SHARE = 0.1;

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
  /** The values that ought to agree with a counterpart, but have another shape. */
  readonly mismatches: readonly ValuePair[];
  /** The inputs that differ by more than rounding, and so spoil all that follows. */
  readonly differingInputs: readonly ComparedValue[];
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
  const comparable = pairs.filter(({ alignments }) => alignments.length > 0);
  const mismatches = pairs.filter(({ alignments }) => alignments.length === 0);
  const values = yield* subJob(compareValues(trace, reference, comparable), 0.1, 1);
  const { inputs, outputs } = model.graphs[model.mainGraph];
  const differingInputs = inputs
    .flatMap((id) => values.get(id) ?? [])
    .filter(({ ratio }) => ratio < ceiling - MIN_DROP);
  const drops = dropsOf(model, values, ceiling).sort((a, b) => b.decibels - a.decibels);
  const ends = outputs.flatMap((id) => values.get(id)?.ratio ?? []);
  const atOutputs = ends.length > 0 ? Math.min(...ends) : undefined;
  const isSpoilt = atOutputs !== undefined && atOutputs < MIN_AT_OUTPUTS;
  // A dump may be padded or cropped, but two models whose outputs differ in shape do differ.
  const misshapen = model === reference.model ? [] : mismatches.map(({ ours }) => ours.value);
  const found =
    ceiling === AGREEMENT
      ? firstDisagreement(trace, values, misshapen)
      : drops.find(({ decibels }) => decibels >= MIN_DROP || isSpoilt);
  const [atEnd] = misshapen.map(({ id, producer }) => ({ operation: producer, value: id }));
  const divergence: Divergence | undefined = found ?? atEnd;
  return { reference, values, mismatches, differingInputs, ceiling, drops, divergence, atOutputs };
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
      if (decibels < MIN_LISTED_DROP || lasting < MIN_LASTING_SHARE * decibels) return [];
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

/**
 * The first result that disagrees, and from which nothing that agrees is computed. Where something
 * is, the result is only a step that the other model does not take, as in a fused operator.
 */
function firstDisagreement(
  trace: Trace,
  compared: ReadonlyMap<ValueId, ComparedValue>,
  misshapen: readonly Value[],
): Divergence | undefined {
  const { model, observations } = trace;
  const agrees = (id: ValueId): boolean => {
    const { ratio = 0, ours } = compared.get(id) ?? {};
    const { range } = ours?.observation ?? {};
    // Zeros agree with zeros, whatever they were made from.
    return ratio >= AGREEMENT && ours?.isReal === true && range?.min !== range?.max;
  };
  const differs = (id: ValueId): boolean => (compared.get(id)?.ratio ?? Infinity) < AGREEMENT;
  const isWrong = (id: ValueId): boolean =>
    (differs(id) && compared.get(id)?.isNamed === true) || misshapen.some((is) => is.id === id);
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
