import { elementCount } from '../../model/tensor/tensor';
import {
  bySlice,
  convolution,
  einsumOf,
  matrixProduct,
  opaque,
  recurrence,
  transposedConvolution,
  type Formula,
} from '../macs/formulas';
import { macCounter } from '../macs/table';
import { isInTable } from './operators';

/** A filter is height × width × input channels × output channels. */
const LAST = -1;
/** Stands for the operators that only the file defines, of which a signature says too little. */
const CUSTOM = '?';

/** Each element of the result meets one window of one channel. */
const depthwise: Formula = (operands) =>
  elementCount(operands.output()) * elementCount(operands.input(1).slice(0, 2));

/** The gradient of a filter takes as much as the convolution did. */
const filterGradient: Formula = (operands) => bySlice(operands.input(2), operands.output(), LAST);

export const countMacs = macCounter(
  {
    'Conv Conv2D Conv3D _FusedConv2D QuantizedConv2D': convolution(1, LAST),
    FusedPadConv2D: convolution(2, LAST),
    FusedResizeAndPadConv2D: convolution(3, LAST),
    'DepthwiseConv2dNative _FusedDepthwiseConv2dNative': depthwise,
    'Conv2DBackpropInput Conv3DBackpropInputV2': transposedConvolution(2, 1, LAST),
    'Conv2DBackpropFilter Conv3DBackpropFilterV2': filterGradient,
    'MatMul _FusedMatMul QuantizedMatMul SparseMatMul': matrixProduct(0, 1),
    'BatchMatMul BatchMatMulV2 BatchMatMulV3': matrixProduct(0, 1),
    Einsum: einsumOf('equation'),
    LSTMBlockCell: recurrence('x', ['w']),
    'BlockLSTM BlockLSTMV2': recurrence('x', ['w']),
    GRUBlockCell: recurrence('x', ['w_ru', 'w_c']),
    [`XlaCallModule ${CUSTOM}`]: opaque,
  },
  (operator) => (isInTable(operator) ? operator.name : CUSTOM),
);
