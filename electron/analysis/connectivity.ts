import { allReadBy } from '../model/captures';
import { NONE, type Model, type OperationId } from '../model/model';

/** The operations that one reads from or waits for. */
export function dependenciesOf(model: Model, id: OperationId): OperationId[] {
  const operation = model.operations[id];
  const producers = allReadBy(model, operation).map((read) => model.values[read]?.producer ?? NONE);
  return [...producers, ...operation.controlInputs].filter((each) => each !== NONE);
}

/** The connected components among some operations, each in the file's order. */
export function componentsAmong(
  members: readonly OperationId[],
  neighboursOf: (id: OperationId) => readonly OperationId[],
): OperationId[][] {
  const free = new Set(members);
  // A set's iterator skips what is deleted on the way.
  return Array.from(free, (first) => {
    const component = [first];
    free.delete(first);
    for (const id of component) {
      for (const next of neighboursOf(id)) if (free.delete(next)) component.push(next);
    }
    return component.sort((a, b) => a - b);
  });
}
