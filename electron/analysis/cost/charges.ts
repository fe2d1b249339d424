// Each stored value is charged to one operation, and an operation's amount includes its inner graphs'.
import { rootGraphs } from '../../model/entry-points';
import { NONE, innerGraphs, type GraphId, type Model } from '../../model/model';
import type { Operation, OperationId } from '../../model/model';
import type { ConstantFolding } from './constant-folding';
import type { Reachability } from './reachability';

/**
 * The operations that apply constants to data, or give them as outputs: first those that the main
 * graph runs, then those that other entry points run, then the rest.
 */
export function chargingOrder(
  model: Model,
  folding: ConstantFolding,
  reachability: Reachability,
): OperationId[] {
  const tiers: OperationId[][] = [[], [], []];
  const givesOutput = new Uint8Array(model.operations.length);
  for (const { outputs } of model.graphs) {
    for (const id of outputs) givesOutput[model.values[id].producer] = 1;
  }
  for (let id = 0; id < givesOutput.length; id++) {
    if (folding.isConstant(id) && !givesOutput[id]) continue;
    const entry = reachability.isTraining[id] ? NONE : reachability.entry[id];
    tiers[entry === model.mainGraph ? 0 : entry === NONE ? 2 : 1].push(id);
  }
  return tiers[0].concat(tiers[1], tiers[2]);
}

/**
 * For each constant value, the first of these operations that reads it or anything made from it,
 * or `NONE`. Only the inputs that `follows` allows lead there.
 */
export function firstReaders(
  { operations, columns }: Model,
  folding: ConstantFolding,
  order: readonly OperationId[],
  follows: (operation: Operation, position: number) => boolean = () => true,
): Int32Array {
  const { starts, items } = columns.inputs;
  const first = new Int32Array(columns.valueCount).fill(NONE);
  const pending: OperationId[] = [];
  for (const reader of order) {
    for (let id: number | undefined = reader; id !== undefined; id = pending.pop()) {
      for (let at = starts[id]; at < starts[id + 1]; at++) {
        const value = items[at];
        if (value === NONE || first[value] !== NONE || !folding.isFixed(value)) continue;
        if (!follows(operations[id], at - starts[id])) continue;
        first[value] = reader;
        const producer = columns.producer[value];
        if (producer !== NONE && columns.operatorOf(producer).trait !== 'reads-shape')
          pending.push(producer);
      }
    }
  }
  return first;
}

/** The operation that each graph is charged to, outer graphs first: a function's is its first call. */
export function graphOwners(model: Model): Map<GraphId, OperationId> {
  const owners = new Map(rootGraphs(model).map((graph) => [graph, NONE]));
  if (owners.size === model.graphs.length) return owners;
  // The map grows while it is gone through.
  for (const graph of owners.keys()) {
    for (const id of model.graphs[graph].operations) {
      for (const inner of innerGraphs(model.operations[id])) {
        if (!owners.has(inner)) owners.set(inner, id);
      }
    }
  }
  return owners;
}

export function addInnerGraphs(
  model: Model,
  owners: ReadonlyMap<GraphId, OperationId>,
  amounts: Float64Array,
): void {
  for (const [graph, owner] of [...owners].reverse()) {
    if (owner !== NONE) amounts[owner] += sumIn(model, graph, amounts);
  }
}

export function sumIn({ graphs }: Model, graph: GraphId, amounts: Float64Array): number {
  return graphs[graph].operations.reduce((total, id) => total + amounts[id], 0);
}
