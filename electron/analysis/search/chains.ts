import type { Model, Operation, ValueId } from '../../model/model';
import type { Test } from './operands';

/**
 * The operations, in the file's order, that lie on a path on which each step reads a result of the
 * step before. Paths are never listed, since a graph with many forks has too many.
 */
export function operationsOnChains(model: Model, steps: readonly Test<Operation>[]): Operation[] {
  // Forwards: for each step, the operations that the steps before it lead to.
  const reached: Operation[][] = [];
  for (const holds of steps) {
    const before = reached.at(-1);
    reached.push(joined(model, before, 'outputs', model.operations, 'inputs').filter(holds));
  }

  // Backwards: of those, the ones from which the chain goes on to its end.
  const isMember = new Uint8Array(model.operations.length);
  let after: readonly Operation[] | undefined;
  for (const candidates of reached.toReversed()) {
    after = joined(model, after, 'inputs', candidates, 'outputs');
    for (const { id } of after) isMember[id] = 1;
  }
  return model.operations.filter(({ id }) => isMember[id]);
}

type Side = 'inputs' | 'outputs';

/** The candidates that share a value with the neighbouring step; all, if there is no such step. */
function joined(
  { values }: Model,
  neighbours: readonly Operation[] | undefined,
  theirSide: Side,
  candidates: readonly Operation[],
  ownSide: Side,
): readonly Operation[] {
  if (!neighbours) return candidates;
  // An argument that is left out has a negative id, which a typed array does not store.
  const isShared = new Uint8Array(values.length);
  for (const neighbour of neighbours) for (const id of neighbour[theirSide]) isShared[id] = 1;
  const links = (id: ValueId): boolean => isShared[id] === 1;
  return candidates.filter((candidate) => candidate[ownSide].some(links));
}
