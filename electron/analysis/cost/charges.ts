// Each stored value is charged to one operation, and an operation's amount includes its inner graphs'.
import { NONE, innerGraphs, type GraphId, type Model } from '../../model/model';
import type { Operation, OperationId, ValueId } from '../../model/model';
import { entryPoints } from './entry-points';
import type { Readers } from './readers';
import type { Runs } from './runs';

/**
 * The operations that apply constants to data, or give them as outputs: first those that the main
 * graph runs, then those that other entry points run, then the rest.
 */
export function chargingOrder(model: Model, readers: Readers, runs: Runs): Operation[] {
  const tiers: Operation[][] = [[], [], []];
  const givesOutput = new Uint8Array(model.operations.length);
  for (const { outputs } of model.graphs) {
    for (const id of outputs) givesOutput[model.values[id].producer] = 1;
  }
  for (const operation of model.operations) {
    if (readers.isConstant(operation) && !givesOutput[operation.id]) continue;
    const entry = runs.isTraining[operation.id] ? NONE : runs.entry[operation.id];
    tiers[entry === model.mainGraph ? 0 : entry === NONE ? 2 : 1].push(operation);
  }
  return tiers[0].concat(tiers[1], tiers[2]);
}

/**
 * For each constant value, the first of these operations that reads it or anything made from it,
 * or `NONE`. Only the inputs that `follows` allows lead there.
 */
export function firstReaders(
  { operations, values }: Model,
  readers: Readers,
  order: readonly Operation[],
  follows: (operation: Operation, position: number) => boolean = () => true,
): Int32Array {
  const first = new Int32Array(values.length).fill(NONE);
  const pending: ValueId[] = [];
  function claim(operation: Operation, reader: OperationId): void {
    const { inputs } = operation;
    for (let position = 0; position < inputs.length; position++) {
      const id = inputs[position];
      if (id === NONE || first[id] !== NONE || !readers.isFixed(id)) continue;
      if (!follows(operation, position)) continue;
      first[id] = reader;
      pending.push(id);
    }
  }
  for (const reader of order) {
    claim(reader, reader.id);
    for (let id = pending.pop(); id !== undefined; id = pending.pop()) {
      const producer: Operation | undefined = operations[values[id].producer];
      if (producer && producer.operator.trait !== 'reads-shape') claim(producer, reader.id);
    }
  }
  return first;
}

/** The operation that each graph is charged to, outer graphs first: a function's is its first call. */
export function graphHolders(model: Model): Map<GraphId, OperationId> {
  const holders = new Map(entryPoints(model).map((graph) => [graph, NONE]));
  if (holders.size === model.graphs.length) return holders;
  // The map grows while it is gone through.
  for (const graph of holders.keys()) {
    for (const id of model.graphs[graph].operations) {
      for (const inner of innerGraphs(model.operations[id])) {
        if (!holders.has(inner)) holders.set(inner, id);
      }
    }
  }
  return holders;
}

export function addInnerGraphs(
  model: Model,
  holders: ReadonlyMap<GraphId, OperationId>,
  amounts: Float64Array,
): void {
  for (const [graph, holder] of [...holders].reverse()) {
    if (holder !== NONE) amounts[holder] += sumIn(model, graph, amounts);
  }
}

export function sumIn({ graphs }: Model, graph: GraphId, amounts: Float64Array): number {
  return graphs[graph].operations.reduce((total, id) => total + amounts[id], 0);
}
