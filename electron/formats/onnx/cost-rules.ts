import type { ParameterRules, RunRules, NumberOf } from '../../model/model';
import { NONE, type Model, type Operation, type OperationId, type Value } from '../../model/model';
import { findTraining } from '../../semantics/training';
import { tripCountOf } from '../control/trip-count';

export const parameterRules: ParameterRules = {
  isConstantOperand: isWeightScale,
  countIn: (model, value) => (hasSecretPacking(model, value) ? NaN : undefined),
};

/** Only the runtime knows how it has packed such a weight. */
function hasSecretPacking({ operations }: Model, { id, layout, users }: Value): boolean {
  const isPacker = ({ operator, inputs }: Operation): boolean =>
    operator.name === 'MatMulFpQ4' && inputs[1] === id;
  return layout?.elementType === 'uint8' && users.some((user) => isPacker(operations[user]));
}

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
  tripCount,
};

function inTrainingGraphs({ graphs, containers }: Model): OperationId[] {
  return graphs
    .filter(({ parent }) => parent.kind === 'container' && containers[parent.id].name === TRAINING)
    .flatMap(({ operations }) => operations);
}

/** A `Loop` that keeps a counter of its own, as those converted from a while loop do. */
function tripCount(model: Model, operation: Operation, numberOf: NumberOf): number | undefined {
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
  return tripCountOf(model, limit === NONE ? loop : { ...loop, limit }, numberOf);
}
