import { attributeValue, plainText } from '../../model/attribute';
import type { Model, Operation, ValueId } from '../../model/model';

/** Variable tensors, and for each resource variable that a run assigns, the value that it is given. */
export function findStates(
  { graphs, operations, values }: Model,
  running: readonly Operation[],
  scratch: ReadonlySet<ValueId>,
): ValueId[] {
  const tensors = running
    .flatMap(({ inputs }) => inputs)
    .filter((id) => values[id]?.type?.kind === 'state' && !scratch.has(id));

  const resources = new Map<string, ValueId>();
  for (const { operator, graph, inputs } of running) {
    if (operator.name !== 'ASSIGN_VARIABLE') continue;
    // The subgraph of a CALL_ONCE also assigns the variables that only hold weights.
    if (operations[graphs[graph].owner]?.operator.name === 'CALL_ONCE') continue;
    const [handle, value] = inputs;
    const source: Operation | undefined = operations[values[handle]?.producer];
    const name = source && attributeValue(source.attributes, 'shared_name');
    if (values[value]) resources.set(plainText(name ?? handle), value);
  }
  return [...new Set(tensors), ...resources.values()];
}
