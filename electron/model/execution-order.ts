import { readsOf } from './captures';
import { memoized } from './lazily';
import { NONE, type GraphId, type Model, type OperationId } from './model';

const knownOrders = memoized<Model, Map<GraphId, readonly OperationId[]>>(() => new Map());

/**
 * A graph's operations in topological order, which is the file's own where that is one. A cycle is
 * cut after an operation that leads back, or else where it closes.
 */
export function executionOrder(model: Model, graph: GraphId): readonly OperationId[] {
  const known = knownOrders(model);
  const { operations } = model.graphs[graph];
  if (!known.has(graph))
    known.set(graph, isSorted(model, operations) ? operations : sort(model, graph));
  return known.get(graph) ?? operations;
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

/** Depth first with a stack of its own, since graphs are deeper than call stacks. */
function sort(model: Model, graph: GraphId): OperationId[] {
  const { columns } = model;
  const reads = readsOf(model);
  const met = new Set<OperationId>();
  const order: OperationId[] = [];
  const isEarlier = (id: OperationId): boolean =>
    id !== NONE &&
    columns.operationGraph[id] === graph &&
    columns.operatorOf(id).trait !== 'leads-back';
  // An operation is on the stack as its id until it is met, and then as the complement.
  const stack = model.graphs[graph].operations.toReversed();
  for (let top = stack.pop(); top !== undefined; top = stack.pop()) {
    if (top < 0) {
      order.push(~top);
    } else if (!met.has(top)) {
      met.add(top);
      stack.push(~top);
      const producers = reads
        .of(top)
        .map((value) => (value === NONE ? NONE : columns.producer[value]));
      const sources = producers.concat(columns.controlInputs.get(top) ?? []);
      for (const source of sources.filter(isEarlier).reverse()) stack.push(source);
    }
  }
  return order;
}
