// The outer values that subgraphs read. They are not among their owner's inputs.
import { IdLists } from './id-lists';
import { cached, memoized } from './memoize';
import { NONE } from './model';
import type { GraphId, Model, Operation, OperationId, ValueId } from './model';

const capturesIn = memoized((model: Model) =>
  cached((id: GraphId): readonly ValueId[] => {
    const { graphs, operations, columns } = model;
    const read = graphs[id].operations.flatMap((each) => allReadBy(model, operations[each]));
    const isOuter = (value: ValueId): boolean => value !== NONE && columns.valueGraph[value] !== id;
    return [...new Set([...read, ...graphs[id].outputs].filter(isOuter))];
  }),
);

export function capturesOfGraph(model: Model, id: GraphId): readonly ValueId[] {
  return capturesIn(model)(id);
}

export function capturedBy(model: Model, { subgraphs }: Operation): ValueId[] {
  return [...new Set(subgraphs.flatMap((graph) => capturesOfGraph(model, graph)))];
}

/** An operation's inputs, then what its subgraphs capture. */
export function allReadBy(model: Model, operation: Operation): readonly ValueId[] {
  if (operation.subgraphs.length === 0) return operation.inputs;
  return [...operation.inputs, ...capturedBy(model, operation)];
}

/** `allReadBy` for every operation. */
export const readsOf = memoized((model: Model): IdLists => {
  if (model.columns.subgraphs.isEmpty) return model.columns.inputs;
  const reads = new IdLists();
  for (const operation of model.operations) reads.addRow(allReadBy(model, operation));
  return reads;
});

/** The operation of a graph that is the given one, or holds it in its subgraphs. Else `NONE`. */
export function ownerIn(
  { graphs, columns }: Model,
  graph: GraphId,
  operation: OperationId,
): OperationId {
  let id = operation;
  while (id !== NONE && columns.operationGraph[id] !== graph)
    id = graphs[columns.operationGraph[id]].owner;
  return id;
}
