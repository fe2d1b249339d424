// A branch or body that several operations run is no subgraph of theirs, but a `function` beside each.
import { NONE, type Graph, type Model, type Operation } from '../../model/model';
import { sharedOperatorOf } from '../roles';

function isFunction(model: Model, operation: Operation | undefined): operation is Operation {
  if (!operation || operation.callee === NONE) return false;
  return sharedOperatorOf(model, operation) === 'function';
}

/** Each graph goes by the name of the value that stands for it, as a subgraph goes by its role. */
export function functionsReadBy(model: Model, { inputs }: Operation): Map<Graph, Operation> {
  const functions = new Map<Graph, Operation>();
  for (const value of inputs.flatMap((id) => model.values[id] ?? [])) {
    const producer: Operation | undefined = model.operations[value.producer];
    if (!isFunction(model, producer)) continue;
    functions.set({ ...model.graphs[producer.callee], name: value.name }, producer);
  }
  return functions;
}

export function runsGraphs(model: Model, operation: Operation): boolean {
  if (operation.callee !== NONE) return !isFunction(model, operation);
  if (operation.subgraphs.length > 0) return true;
  return operation.operator.kind === 'control' && functionsReadBy(model, operation).size > 0;
}
