// Which operations a run executes.
import { rootGraphs } from '../../model/entry-points';
import { NONE, innerGraphs, type GraphId, type Model, type OperationId } from '../../model/model';

/** Which operations run, by operation id. */
export interface Reachability {
  /** 1 for those that only initialize, train or save the model. */
  readonly isTraining: Uint8Array;
  /** The first entry point that needs each, or `NONE`. */
  readonly entry: Int32Array;
}

/** Without `prunes`, all of a graph's operations are taken to run, which is far quicker to find. */
export function reachabilityOf(model: Model, prunes = true): Reachability {
  const { graphs, operations, values } = model;
  const isTraining = new Uint8Array(operations.length);
  for (const id of model.runRules?.findTraining?.(model) ?? []) isTraining[id] = 1;

  const entry = new Int32Array(operations.length).fill(NONE);
  const isEntered = new Uint8Array(graphs.length);
  for (const start of rootGraphs(model)) {
    const pending: OperationId[] = [];
    const need = (id: OperationId): void => {
      if (id === NONE || entry[id] !== NONE) return;
      entry[id] = start;
      pending.push(id);
    };
    const enter = (graph: GraphId): void => {
      if (!isEntered[graph])
        (prunes ? rootsOf(model, graph) : graphs[graph].operations).forEach(need);
      isEntered[graph] = 1;
    };
    enter(start);
    // The list grows while it is gone through.
    for (const id of pending) {
      const operation = operations[id];
      if (model.columns.runsGraphs(id)) innerGraphs(operation).forEach(enter);
      if (!prunes) continue;
      for (const input of operation.inputs) if (input !== NONE) need(values[input].producer);
      for (const awaited of operation.controlInputs) need(awaited);
    }
  }
  return { isTraining, entry };
}

function rootsOf(model: Model, id: GraphId): readonly OperationId[] {
  const { graphs, operations, values, runRules, hasEffect } = model;
  const graph = graphs[id];
  const stated = runRules?.rootsOf?.(model, graph);
  if (stated) return stated;
  if (graph.outputs.length === 0) return graph.operations;
  const acts = (each: OperationId): boolean =>
    operations[each].outputs.every((output) => output === NONE) || !!hasEffect?.(operations[each]);
  return graph.outputs
    .map((output) => values[output].producer)
    .concat(graph.operations.filter(acts));
}
