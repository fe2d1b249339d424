import { attributeValue, plainText } from '../../model/attribute';
import type { Graph, Model, Operation, ValueId } from '../../model/model';

/** Variable tensors, and for each resource variable that a run assigns, the value that it is given. */
export function findStates(
  { operations, values }: Model,
  graphs: readonly Graph[],
  scratch: ReadonlySet<ValueId>,
): ValueId[] {
  const tensors = graphs
    .flatMap(({ weights }) => weights)
    .filter((id) => values[id].type?.kind === 'state' && !scratch.has(id));

  const resources = new Map<string, ValueId>();
  // The subgraph of a CALL_ONCE also assigns the variables that only hold weights.
  const running = graphs.filter(({ owner }) => operations[owner]?.operator.name !== 'CALL_ONCE');
  for (const id of running.flatMap((graph) => graph.operations)) {
    if (operations[id].operator.name !== 'ASSIGN_VARIABLE') continue;
    const [handle, value] = operations[id].inputs;
    const source: Operation | undefined = operations[values[handle]?.producer];
    const name = source && attributeValue(source.attributes, 'shared_name');
    if (values[value]) resources.set(plainText(name ?? handle), value);
  }
  return [...tensors, ...resources.values()];
}
