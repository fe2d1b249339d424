import { CORE_ML_FORMULAS } from '../coreml/macs';
import {
  convolution,
  dotProductAttention,
  matrixProduct,
  noMacs,
  projection,
  transposedConvolution,
  type Formula,
  type Formulas,
} from '../macs/formulas';
import { macCounter } from '../macs/table';
import type { CountMacs } from '../../model/capabilities';
import { NONE } from '../../model/model';

const kernelConvolution: Formula = (operands) =>
  (operands.number('transposed') ? transposedConvolution(0, 1) : convolution(1))(operands);

const KERNELS: Formulas = {
  convolution: kernelConvolution,
  quantized_conv2d: convolution(1),
  quantized_depthwise_conv2d: convolution(1, -1),
  'linear quantized_linear': projection(0),
  'mm bmm': matrixProduct(0, 1),
  addmm: matrixProduct(1, 2),
  scaled_dot_product_attention: dotProductAttention(0, 1),
  'embedding embedding_byte embedding_4bit': noMacs,
};

/** Its filter lists the output channels of all groups, and an input meets only those of its own. */
const xnnTransposedConvolution: Formula = (operands) =>
  operands.count('input1') *
  operands.number('kernel_height') *
  operands.number('kernel_width') *
  operands.number('group_output_channels');

const XNNPACK: Formulas = {
  XNNConv2d: convolution('filter'),
  XNNDepthwiseConv2d: convolution('filter', -1),
  XNNConvTranspose2d: xnnTransposedConvolution,
  XNNFullyConnected: projection('input1'),
  XNNBatchMatrixMultiply: matrixProduct('input1', 'input2'),
  XNNScaledDotProductAttention: dotProductAttention('query', 'key'),
};

const inMethod = macCounter(KERNELS);
const inDelegate = macCounter({ ...CORE_ML_FORMULAS, ...XNNPACK });

/** Kernels and Core ML's operators share some names. */
export const countMacs: CountMacs = (model, operation, sizesOf) => {
  const count = model.graphs[operation.graph].owner === NONE ? inMethod : inDelegate;
  return count(model, operation, sizesOf);
};
