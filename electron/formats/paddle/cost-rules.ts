import { groupBy } from '../../model/group-by';
import type { SizesOf, Regions, RunRules } from '../../model/model';
import { NONE, type Graph, type Model, type Operation, type ValueId } from '../../model/model';
import type { ParameterRules } from '../../model/model';
import { elementCount } from '../../model/tensor/tensor';
import { findTraining } from '../../semantics/training';
import { tripCountOf, type Loop } from '../control/trip-count';
import { convolution, dotProductAttention, einsumOf, macCounter } from '../macs/formulas';
import { matrixProduct, noMacs, projection, recurrence } from '../macs/formulas';
import { transposedConvolution, type Formula } from '../macs/formulas';

export const parameterRules: ParameterRules = {
  hasVariables: true,
  // PIR passes as a constant what a program has as an attribute.
  isConstantOperand: (_, { operator }, position) =>
    operator.name.startsWith('full_') || (position > 0 && /^scale_?$/.test(operator.name)),
  countIn({ operations }, { id, layout, users }) {
    const isPacked = ({ inputs, attributes }: Operation): boolean =>
      inputs[1] === id &&
      attributes.some(({ name, value }) => name === 'weight_dtype' && value === 'int4');
    return layout && users.some((user) => isPacked(operations[user]))
      ? 2 * elementCount(layout.shape)
      : undefined;
  },
};

export function runRulesOf(isPir: boolean): RunRules {
  function tripCount(model: Model, operation: Operation, sizesOf: SizesOf): number | undefined {
    const { operator, subgraphs } = operation;
    if (operator.name !== 'while') return operator.name === 'recurrent' ? undefined : 1;
    const loop = (isPir ? loopByPosition : loopByName)(
      model,
      operation,
      model.graphs[subgraphs[0]],
    );
    return tripCountOf(model, loop, sizesOf);
  }
  return { findTraining, tripCount, findRegions };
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

/** `mul` flattens both operands to matrices. */
const mul: Formula = (operands) => {
  const rows = operands.input(1).slice(0, operands.number('y_num_col_dims', 1));
  return elementCount(operands.output()) * elementCount(rows);
};

/** The list holds the matrices of all layers and directions, and then their biases. */
const rnn: Formula = (operands) => {
  const listed = operands.operation.inputNames?.filter((name) => name.startsWith('WeightList'));
  const matrices = listed?.filter((name) => operands.input(name).length === 2);
  return recurrence(0, matrices ?? [])(operands);
};

/** Programs and PIR name operators alike, and have the main arguments in the same positions. */
export const countMacs = macCounter(
  {
    'conv2d conv3d depthwise_conv2d': convolution(1),
    'fused_conv2d conv2d_fusion fused_conv2d_add_act': convolution(1),
    'deformable_conv deformable_conv_v1': (operands) =>
      convolution(operands.has('Filter') ? 'Filter' : 'filter')(operands),
    'conv2d_transpose conv3d_transpose depthwise_conv2d_transpose': transposedConvolution(0, 1),

    'matmul matmul_v2 bmm mv fused_gemm_epilogue': matrixProduct(0, 1),
    addmm: matrixProduct(1, 2),
    mul,
    'fc sequence_conv': convolution(1, -1),
    'linear weight_only_linear llm_int8_linear': projection(0),
    einsum: einsumOf('equation'),

    // The input of these cells is projected already, by an operation of its own.
    'lstm gru gru_unit': recurrence(0, ['Weight']),
    lstmp: recurrence(0, ['Weight', 'ProjWeight']),
    rnn,

    'flash_attn memory_efficient_attention fused_dot_product_attention': dotProductAttention(
      0,
      1,
      1,
    ),
    'lookup_table lookup_table_v2 c_embedding embedding fused_rotary_position_embedding': noMacs,
  },
  // A trailing underscore marks the variant that works in place.
  ({ name }) => name.replace(/_$/, ''),
);
