import { allReadBy, ownerIn } from '../../model/captures';
import { executionOrder } from '../../model/execution-order';
import { NONE, type Graph, type Model, type OperationId, type ValueId } from '../../model/model';

export interface Unneeded {
  readonly operations: ReadonlySet<OperationId>;
  /** Their results, and the inputs and weights that only they read. */
  readonly values: ReadonlySet<ValueId>;
}

/**
 * The part of a graph that only the `released` values needed, once just the `kept` ones are asked
 * for. What led nowhere before stays, unless it reads from that part.
 */
export function unneededIn(
  model: Model,
  graph: Graph,
  released: readonly ValueId[],
  kept: readonly ValueId[],
): Unneeded {
  const { operations, values } = model;
  const readBy = (id: OperationId): ValueId[] =>
    allReadBy(model, operations[id]).filter((value) => values[value]?.graph === graph.id);
  const resultsOf = (id: OperationId): ValueId[] =>
    operations[id].outputs.filter((v) => v !== NONE);
  const usersOf = (id: ValueId): OperationId[] =>
    values[id].users.map((user) => ownerIn(model, graph.id, user));

  function makersOf(
    ends: readonly ValueId[],
    roots: readonly OperationId[] = [],
  ): Set<OperationId> {
    const found = new Set(roots);
    const add = (id: ValueId): void => {
      const { producer, graph: home } = values[id];
      if (producer !== NONE && home === graph.id) found.add(producer);
    };
    ends.forEach(add);
    // The set grows while it is gone through.
    for (const id of found) readBy(id).forEach(add);
    return found;
  }

  // Training graphs read the main graph's values from outside it.
  const isShared = (id: OperationId): boolean =>
    resultsOf(id).some((v) => usersOf(v).includes(NONE));
  const acts = (id: OperationId): boolean =>
    resultsOf(id).length === 0 || (model.hasEffect?.(operations[id]) ?? false) || isShared(id);
  const needed = makersOf(kept, graph.operations.filter(acts));
  const gone = new Set([...makersOf(released)].filter((id) => !needed.has(id)));

  const idle = executionOrder(model, graph.id).filter((id) => !needed.has(id));
  for (const id of idle) {
    if (readBy(id).some((value) => gone.has(values[value].producer))) gone.add(id);
  }
  for (const id of idle.toReversed()) {
    const users = resultsOf(id).flatMap(usersOf);
    if (users.length > 0 && users.every((user) => gone.has(user))) gone.add(id);
  }

  const isOrphaned = (id: ValueId): boolean =>
    values[id].graph === graph.id &&
    values[id].producer === NONE &&
    !kept.includes(id) &&
    usersOf(id).every((user) => gone.has(user));
  const read = new Set([...released, ...[...gone].flatMap(readBy)]);
  return {
    operations: gone,
    values: new Set([...[...gone].flatMap(resultsOf), ...[...read].filter(isOrphaned)]),
  };
}
