import { elementCount } from '../../model/tensor/tensor';
import {
  convolution,
  dotProductAttention,
  einsumOf,
  matrixProduct,
  noMacs,
  projection,
  recurrence,
  transposedConvolution,
  type Formula,
} from '../macs/formulas';
import { macCounter } from '../macs/table';

/** It flattens both operands to matrices. */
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

    // Their input is projected already, by an operation of its own.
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
