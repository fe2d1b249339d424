import { readsOf } from './captures';
import { memoized } from './memoize';
import { NONE, type GraphId, type Model, type OperationId } from './model';

const knownOrders = memoized<Model, Map<GraphId, readonly OperationId[]>>(() => new Map());
/** Each graph is sorted once, so all share one array. */
const metIn = memoized(({ operations }: Model) => new Uint8Array(operations.length));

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
  const isMet = metIn(model);
  const order: OperationId[] = [];
  // An operation is on the stack as its id until it is met, and then as the complement.
  const stack = model.graphs[graph].operations.toReversed();
  const visit = (id: OperationId): void => {
    const isOwn = id !== NONE && columns.operationGraph[id] === graph;
    if (isOwn && columns.operatorOf(id).trait !== 'leads-back') stack.push(id);
  };
  for (let top = stack.pop(); top !== undefined; top = stack.pop()) {
    if (top < 0) {
      order.push(~top);
    } else if (!isMet[top]) {
      isMet[top] = 1;
      stack.push(~top);
      for (const awaited of columns.controlInputs.get(top) ?? []) visit(awaited);
      for (let at = reads.starts[top + 1] - 1; at >= reads.starts[top]; at--) {
        if (reads.items[at] !== NONE) visit(columns.producer[reads.items[at]]);
      }
    }
  }
  return order;
}
