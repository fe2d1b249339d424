import type { SizesOf } from '../../model/capabilities';
import type { Regions, RunRules } from '../../model/cost-rules';
import { groupBy } from '../../model/group-by';
import { NONE, type Graph, type Model, type Operation, type ValueId } from '../../model/model';
import { countRoundsOf, type Loop } from '../control/rounds';
import { parameterRulesWith } from '../parameters/rules';
import { findTraining } from '../parameters/training';

export const parameterRules = parameterRulesWith({
  hasVariables: true,
  // PIR passes as a constant what a program has as an attribute.
  isSetting: (_, { operator }, position) =>
    operator.name.startsWith('full_') || (position > 0 && /^scale_?$/.test(operator.name)),
  packings: {
    weight_only_linear: {
      positions: [1],
      count: (operands) =>
        operands.count(1) * (operands.attribute('weight_dtype') === 'int4' ? 2 : 1),
    },
  },
});

export function runRulesOf(isPir: boolean): RunRules {
  function countRounds(model: Model, operation: Operation, sizesOf: SizesOf): number | undefined {
    const { operator, subgraphs } = operation;
    if (operator.name !== 'while') return operator.name === 'recurrent' ? undefined : 1;
    const loop = (isPir ? loopByPosition : loopByName)(
      model,
      operation,
      model.graphs[subgraphs[0]],
    );
    return countRoundsOf(model, loop, sizesOf);
  }
  return { findTraining, countRounds, findRegions };
}

/** In PIR, the condition comes first among the loop's inputs and among its body's results. */
function loopByPosition(_: Model, { inputs }: Operation, body: Graph): Loop {
  const carried = body.inputs.map((id, i) => ({
    initial: inputs[i + 1],
    current: [id],
    next: body.outputs[i + 1],
  }));
  return { carried, firstCondition: inputs[0], condition: body.outputs[0] };
}

/** In a program, the body writes again to the variables that the loop reads. */
function loopByName({ values }: Model, { inputs }: Operation, body: Graph): Loop {
  const byName = (ids: readonly ValueId[]): Map<string, ValueId> =>
    new Map(ids.map((id) => [values[id].name, id]));
  const [given, written] = [byName(inputs), byName(body.outputs)];
  const carried = body.inputs.map((id) => ({
    initial: given.get(values[id].name) ?? NONE,
    current: [id],
    next: written.get(values[id].name) ?? NONE,
  }));
  const condition = written.get(values[inputs[0]]?.name) ?? NONE;
  return { carried, firstCondition: inputs[0], condition };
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
