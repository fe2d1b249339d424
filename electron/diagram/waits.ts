import type { Model, OperationId } from '../model/model';
import { Tuck } from './tuck';

/** For each drawn operation that has control edges in a picture, the drawn ones they come from. */
export type Waits = ReadonlyMap<OperationId, readonly OperationId[]>;

/** An operation that is tucked away hands what it waits for on to the boxes that it serves. */
export function findWaits({ operations, values }: Model, tucks: Uint8Array): Waits {
  const waits = new Map<OperationId, OperationId[]>();
  for (const { id: awaited, waiters } of operations) {
    if (waiters.length === 0 || tucks[awaited] !== Tuck.drawn) continue;
    // A set's iterator also visits what is added on the way.
    const reached = new Set(waiters);
    for (const id of reached) {
      if (tucks[id] === Tuck.drawn) {
        if (!waits.has(id)) waits.set(id, []);
        waits.get(id)?.push(awaited);
      } else {
        const users = operations[id].outputs.flatMap((output) => values[output]?.users ?? []);
        for (const next of [...users, ...operations[id].waiters]) reached.add(next);
      }
    }
  }
  return waits;
}
