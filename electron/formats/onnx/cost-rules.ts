import type { SizesOf } from '../../model/capabilities';
import type { RunRules } from '../../model/cost-rules';
import { NONE, type Model, type Operation, type OperationId } from '../../model/model';
import { countRoundsOf } from '../control/rounds';
import { parameterRulesWith, type Packing } from '../parameters/rules';
import { findTraining } from '../parameters/training';

const MATRIX: Packing = {
  positions: [1],
  count: (operands) => operands.number('N') * operands.number('K'),
};

/** Only bytes hold several codes: a type of 4 bits has its true shape. */
function inBytes(bits: string): Packing['count'] {
  return (operands, position) => {
    const isPacked = operands.value(position)?.tensor?.elementType === 'uint8';
    return operands.count(position) * (isPacked ? 8 / operands.number(bits, 4) : 1);
  };
}

export const parameterRules = parameterRulesWith({
  isSetting: isWeightScale,
  packings: {
    MatMulNBits: MATRIX,
    MatMulBnb4: MATRIX,
    MatMulFpQ4: { positions: [1], count: () => NaN },
    GatherBlockQuantized: { positions: [0], count: inBytes('bits') },
    QMoE: { positions: [2, 5, 8], count: inBytes('expert_weight_bits') },
  },
});

/** Dynamic quantization multiplies the scale that it finds for the data by that of the weight. */
function isWeightScale({ operations, values }: Model, { operator, inputs }: Operation): boolean {
  return (
    operator.name === 'Mul' &&
    inputs.some((id) => operations[values[id]?.producer]?.operator.name === 'DynamicQuantizeLinear')
  );
}

/** Operators that run their subgraphs any number of times. Inference tells most of the counts. */
const REPEATS = /^(Loop|Scan|SequenceMap|(Whisper)?BeamSearch|GreedySearch|Sampling)$/;

export const TRAINING = 'training';

export const runRules: RunRules = {
  findTraining: (model) => [...findTraining(model), ...inTrainingGraphs(model)],
  countRounds,
};

function inTrainingGraphs({ graphs, containers }: Model): OperationId[] {
  return graphs
    .filter(({ parent }) => parent.kind === 'container' && containers[parent.id].name === TRAINING)
    .flatMap(({ operations }) => operations);
}

/** A `Loop` that keeps a counter of its own, as those converted from a while loop do. */
function countRounds(model: Model, operation: Operation, sizesOf: SizesOf): number | undefined {
  const { operator, inputs, subgraphs } = operation;
  if (operator.name !== 'Loop') return REPEATS.test(operator.name) ? undefined : 1;
  const [limit = NONE, firstCondition = NONE] = inputs;
  const body = model.graphs[subgraphs[0]];
  const carried = body.inputs.slice(1).map((id, i) => ({
    initial: inputs[i + 1],
    current: [id],
    next: body.outputs[i],
  }));
  const loop = { carried, firstCondition, condition: body.outputs[0] };
  return countRoundsOf(model, limit === NONE ? loop : { ...loop, limit }, sizesOf);
}
