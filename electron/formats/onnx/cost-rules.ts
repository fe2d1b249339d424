import type { SizesOf, RunRules } from '../../model/model';
import { NONE, type Model, type Operation, type OperationId } from '../../model/model';
import type { Operator } from '../../model/operator';
import { elementCount } from '../../model/tensor/tensor';
import { tripCountOf } from '../control/trip-count';
import { attention, convolution, einsumOf, flatteningProjection } from '../macs/formulas';
import { macCounter, matrixProduct, noMacs, opaque, projection } from '../macs/formulas';
import { recurrence, transposedConvolution, type Formula } from '../macs/formulas';
import { known, type Operands } from '../macs/operands';
import { parameterRulesWith, type Packing } from '../parameters/rules';
import { findTraining } from '../parameters/training';
import { STANDARD_DOMAIN, isOnnxOperator } from './operators';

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
  isConstantOperand: isWeightScale,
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
  tripCount,
};

function inTrainingGraphs({ graphs, containers }: Model): OperationId[] {
  return graphs
    .filter(({ parent }) => parent.kind === 'container' && containers[parent.id].name === TRAINING)
    .flatMap(({ operations }) => operations);
}

/** A `Loop` that keeps a counter of its own, as those converted from a while loop do. */
function tripCount(model: Model, operation: Operation, sizesOf: SizesOf): number | undefined {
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
  return tripCountOf(model, limit === NONE ? loop : { ...loop, limit }, sizesOf);
}

/** The length of keys that have the heads side by side, by head, or packed with their values. */
function keyLength(operands: Operands, input: number): number {
  const shape = operands.input(input);
  return known(shape.at(shape.length === 4 ? 2 : 1));
}

function cachedLength(operands: Operands, cache: number): number {
  return operands.has(cache) ? known(operands.input(cache).at(-2)) : 0;
}

function attentionWithCache(cache: number): Formula {
  return (operands) => {
    // With a stated length, the cache is a buffer of which only the data says how full it is.
    if (operands.has('past_sequence_length')) return opaque(operands);
    const isPacked = operands.input(0).length === 5;
    const keys = keyLength(operands, operands.has(1) ? 1 : 0) + cachedLength(operands, cache);
    const queries = operands.count(0) / (isPacked ? 3 : 1);
    return attention(queries, elementCount(operands.output()), keys);
  };
}

/** The keys are all that the cache has room for after this step. */
const groupQueryAttention: Formula = (operands) => {
  const elements = elementCount(operands.output());
  return attention(elements, elements, presentLength(operands));
};

function presentLength(operands: Operands): number {
  return operands.has(3) ? known(operands.output(1).at(2)) : keyLength(operands, 0);
}

/** Attention that makes its queries, keys and values with one weight. */
function projectingAttention(cache: number): Formula {
  return (operands) => {
    if (operands.has('past_sequence_length')) return opaque(operands);
    const [batch, length] = operands.input(0);
    const tokens = batch * length;
    const outputs = elementCount(operands.output());
    const queries = (tokens * known(operands.input(1).at(1)) - outputs) / 2;
    const keys = length + cachedLength(operands, cache);
    return tokens * operands.count(1) + attention(queries, outputs, keys);
  };
}

/** Each token passes through `k` of the experts, whose weights are stacked on the first axis. */
const mixtureOfExperts: Formula = (operands) => {
  const tokens = elementCount(operands.input(0).slice(0, -1));
  const weights = [2, 4, 6].filter((input) => operands.has(input));
  const perExpert = weights.map((input) => elementCount(operands.input(input).slice(1)));
  return tokens * operands.number('k', 1) * perExpert.reduce((sum, count) => sum + count, 0);
};

const fusedMatMul: Formula = (operands) => {
  const movesAxes = operands.number('transBatchA', 0) !== 0;
  return (movesAxes ? opaque : matrixProduct(0, 1))(operands);
};

const linearModel: Formula = (operands) => {
  const coefficients = operands.attribute('coefficients');
  const rows = elementCount(operands.input(0).slice(0, -1));
  return rows * known(Array.isArray(coefficients) ? coefficients.length : undefined);
};

/** An operator of another domain may bear a standard name and do anything. */
function keyOf(operator: Operator): string {
  if (operator.inputs.length === 0 && operator.kind === 'other') return '';
  const isStandard = isOnnxOperator(operator) && operator.domain === STANDARD_DOMAIN;
  return operator.name === 'Attention' && !isStandard ? 'ProjectingAttention' : operator.name;
}

export const countMacs = macCounter(
  {
    'Conv ConvInteger DeformConv CausalConvWithState': convolution(1),
    'FusedConv NhwcConv NhwcFusedConv': convolution(1),
    QLinearConv: convolution(3),
    'ConvTranspose ConvTransposeWithDynamicPads': transposedConvolution(0, 1),

    'MatMul MatMulInteger MatMulInteger16 MatMulIntegerToFloat QLinearMatMul': projection(0),
    'DynamicQuantizeMatMul GemmFastGelu MatMulNBits MatMulBnb4 MatMulFpQ4': projection(0),
    'Gemm FusedGemm GemmFloat8 QGemm': flatteningProjection(0),
    'FusedMatMul FusedMatMulActivation TransposeMatMul': fusedMatMul,
    Einsum: einsumOf('equation'),
    'LinearClassifier LinearRegressor': linearModel,
    MoE: mixtureOfExperts,

    'RNN GRU LSTM DynamicQuantizeLSTM': recurrence(0, [1, 2]),

    'Attention FlexAttention': attentionWithCache(4),
    MultiHeadAttention: attentionWithCache(6),
    GroupQueryAttention: groupQueryAttention,
    ProjectingAttention: projectingAttention(4),
    QAttention: projectingAttention(8),

    'EmbedLayerNormalization RotaryEmbedding GemmaRotaryEmbedding': noMacs,
    'TreeEnsemble TreeEnsembleClassifier TreeEnsembleRegressor': noMacs,
    'EPContext Snpe AttnLSTM GRUUnit CDist WordConvEmbedding SparseToDenseMatMul': opaque,
    'QOrderedAttention QOrderedLongformerAttention QOrderedMatMul': opaque,
    'DisentangledAttention_TRT GatedRelativePositionBias Gradient': opaque,
  },
  keyOf,
);
