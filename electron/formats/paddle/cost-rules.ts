import { groupBy } from '../../model/group-by';
import type { Graph, Model, Operation, Regions, RunRules, NumberOf } from '../../model/model';
import { findTraining } from '../../semantics/training';
import { tripCountOf } from '../control/trip-count';
import { loopByName, loopByPosition } from './loops';

export function runRulesOf(isPir: boolean): RunRules {
  function tripCount(model: Model, operation: Operation, numberOf: NumberOf): number | undefined {
    const { operator, subgraphs } = operation;
    if (operator.name !== 'while') return operator.name === 'recurrent' ? undefined : 1;
    const loop = (isPir ? loopByPosition : loopByName)(
      model,
      operation,
      model.graphs[subgraphs[0]],
    );
    return tripCountOf(model, loop, numberOf);
  }
  return { findTraining, tripCount, findRegions };
}

/** A program writes a choice as two conditional blocks, one on the negation of the other's condition. */
function findRegions({ operations, values }: Model, graph: Graph): Regions {
  const blocks = graph.operations.filter((id) =>
    operations[id].operator.name.startsWith('conditional_block'),
  );
  const tests = blocks.map((id) => {
    const [condition] = operations[id].inputs;
    const producer: Operation | undefined = operations[values[condition]?.producer];
    const isNegated = producer?.operator.name === 'logical_not';
    return { id, isNegated, condition: isNegated ? producer.inputs[0] : condition };
  });
  const choices = [...groupBy(tests, ({ condition }) => condition).values()].map((group) =>
    [false, true].map((side) =>
      group.filter((test) => test.isNegated === side).map(({ id }) => id),
    ),
  );
  return { choices, loops: [] };
}
