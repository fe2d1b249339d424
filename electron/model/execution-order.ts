import { readsOf } from './captures';
import { postorder } from './depth-first';
import { IdLists } from './id-lists';
import { IdMap } from './id-map';
import { cached, memoized } from './memoize';
import { NONE, type GraphId, type Model, type OperationId } from './model';

const ordersOf = memoized((model: Model) =>
  cached((graph: GraphId) => {
    const { operations } = model.graphs[graph];
    return isSorted(model, operations) ? operations : sort(model, operations);
  }),
);

/**
 * A graph's operations in topological order, which is the file's own where that is one. A cycle is
 * cut after an operation that leads back, or else where it closes.
 */
export function executionOrder(model: Model, graph: GraphId): readonly OperationId[] {
  return ordersOf(model)(graph);
}

function isSorted(model: Model, operations: readonly OperationId[]): boolean {
  const { producer, controlInputs } = model.columns;
  const { starts, items } = readsOf(model);
  for (let i = 0; i < operations.length; i++) {
    const id = operations[i];
    if (i > 0 && operations[i - 1] > id) return false;
    for (let port = starts[id]; port < starts[id + 1]; port++) {
      if (items[port] !== NONE && producer[items[port]] >= id) return false;
    }
    if (controlInputs.get(id)?.some((awaited) => awaited >= id)) return false;
  }
  return true;
}

function sort(model: Model, operations: readonly OperationId[]): OperationId[] {
  const { columns } = model;
  const { starts, items } = readsOf(model);
  const places = new IdMap();
  operations.forEach((id, place) => {
    if (columns.operatorOf(id).trait !== 'leads-back') places.set(id, place);
  });
  const dependencies = new IdLists();
  for (const id of operations) {
    for (let port = starts[id]; port < starts[id + 1]; port++) {
      if (items[port] !== NONE) dependencies.push(places.get(columns.producer[items[port]]));
    }
    for (const awaited of columns.controlInputs.get(id)?.toReversed() ?? [])
      dependencies.push(places.get(awaited));
    dependencies.endRow();
  }
  return postorder(dependencies, operations.keys()).map((place) => operations[place]);
}
