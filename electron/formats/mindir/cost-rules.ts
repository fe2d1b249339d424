import type { Region, Regions, RunRules } from '../../model/model';
import { NONE, type Graph, type Model, type Operation, type ValueId } from '../../model/model';
import type { ParameterRules } from '../../model/model';
import { findTraining } from '../../semantics/training';
import { withoutPrefix } from './names';

export const parameterRules: ParameterRules = { hasVariables: true };

export const runRules: RunRules = { findTraining, findRegions };

/** A `Switch` picks one of two functions, each of which may have been given arguments first. */
function findRegions({ operations, values }: Model, graph: Graph): Regions {
  const producerOf = (id: ValueId): Operation | undefined => operations[values[id]?.producer];
  const is = (operation: Operation | undefined, name: string): operation is Operation =>
    withoutPrefix(operation?.operator.name ?? '') === name;
  function branchAt(id: ValueId): Region {
    const given = producerOf(id);
    const branch =
      is(given, 'Partial') && given.callee === NONE ? producerOf(given.inputs[0]) : given;
    return branch && branch.callee !== NONE ? [branch.id] : [];
  }
  const choices = graph.operations
    .filter((id) => is(operations[id], 'Switch'))
    .map((id) => operations[id].inputs.slice(1).map(branchAt));
  return { choices, loops: [] };
}
