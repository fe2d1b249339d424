// Constants and shape arithmetic that differ without effect, since their readers get what they got.
import { isConstantOperand } from '../../model/hash';
import { NONE, type Operation, type OperationId, type Value } from '../../model/model';
import { isConstant } from '../operator-counts';
import { argumentsOf } from './arguments';
import { AFTER, BEFORE, both, type SideIndex } from './both';
import { isEquivalentArgument } from './equivalence';
import type { Pairing } from './pairing';
import { Settings } from './settings';
import { storedArgument } from './stored-arguments';

/**
 * Finds which of these operations, and of the auxiliary ones that they lead to, reach only
 * arguments that are proved equivalent or are compared by their data.
 */
export function findInert(
  pairing: Pairing,
  side: SideIndex,
  differing: readonly Operation[],
): Set<OperationId> {
  const own = pairing.sides[side];
  const { operations, values, graphs, hasEffect } = own.model;
  const resultsOf = (id: OperationId): Value[] =>
    operations[id].outputs.flatMap((output) => values[output] ?? []);

  // A set's iterator also visits what is added on the way.
  const inert = new Set(differing.map(({ id }) => id).filter((id) => own.isAuxiliary(id)));
  for (const id of inert) {
    const users = resultsOf(id).flatMap(({ users }) => users);
    for (const user of users) if (own.isAuxiliary(user) && !own.hidden.has(user)) inert.add(user);
  }

  const outputs = new Set(graphs.flatMap((graph) => graph.outputs));
  const matters = (id: OperationId): boolean => {
    const [operation, results] = [operations[id], resultsOf(id)];
    if (hasEffect?.(operation) || results.some((result) => outputs.has(result.id))) return true;
    if (operation.controlInputs.length + operation.controlUsers.length > 0) return true;
    if (results.every(({ users }) => users.length === 0)) {
      return !isConstant(operation) || !results.every(isConstantOperand);
    }
    return results.some((result) =>
      result.users.some((user) => !inert.has(user) && !isSettled(pairing, side, user, result)),
    );
  };

  // What one that matters reads is judged again, now that it is no longer inert.
  const open = [...inert];
  for (let id = open.pop(); id !== undefined; id = open.pop()) {
    if (!inert.has(id) || !matters(id)) continue;
    inert.delete(id);
    for (const input of operations[id].inputs) open.push(values[input]?.producer ?? NONE);
  }
  return inert;
}

/** Whether it makes no difference to a reader how one of its inputs came about. */
function isSettled(pairing: Pairing, side: SideIndex, reader: OperationId, input: Value): boolean {
  const partner = pairing.operations.partnerOf(side, reader);
  if (partner === NONE) return false;
  const operations = pairing.operationsAt(both((each) => (each === side ? reader : partner)));
  const args = argumentsOf(pairing, operations).filter(({ values }) => values[side] === input);
  return (
    args.length > 0 &&
    args.every((argument) => {
      const { [BEFORE]: before, [AFTER]: after } = argument.values;
      const isKept = before !== undefined && pairing.successorOf(before) === after?.id;
      if (!isKept && storedArgument(pairing, operations, argument)?.isExact) return true;
      return isEquivalentArgument(pairing, Settings.of(pairing, operations), argument);
    })
  );
}
