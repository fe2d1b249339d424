import { elementCount } from '../../model/tensor/tensor';
import { bySlice, convolution, macCounter, matrixProduct, noMacs } from '../macs/formulas';
import { recurrence, transposedConvolution, type Formula } from '../macs/formulas';
import { known } from '../macs/operands';

/** The matrices of a recurrent layer. Peepholes and normalization are only vectors. */
const MATRIX = /(weights|[WR]_[ifco])$/;

const recurrentLayer: Formula = (operands) => {
  const { inputNames, operator } = operands.operation;
  const names = inputNames ?? operator.inputs.map(({ name }) => name);
  return recurrence(
    0,
    names.filter((name) => MATRIX.test(name)),
  )(operands);
};

const generalConvolution: Formula = (operands) =>
  bySlice(operands.output(), operands.input(1), operands.number('kernel_output_feature_dimension'));

const generalProduct: Formula = (operands) => {
  const axes = [operands.attribute('lhs_contracting_dimensions') ?? []].flat();
  const contracted = axes.map((axis) => known(operands.input(0).at(Number(axis))));
  return elementCount(operands.output()) * elementCount(contracted);
};

export const countMacs = macCounter({
  'CONV_2D FULLY_CONNECTED': convolution(1),
  'DEPTHWISE_CONV_2D CONV_3D': convolution(1, -1),
  'TRANSPOSE_CONV CONV_3D_TRANSPOSE': transposedConvolution('input', 'filter', -1),
  Convolution2DTransposeBias: transposedConvolution('input', 'filter', -1),
  BATCH_MATMUL: matrixProduct(0, 1),
  'LSTM UNIDIRECTIONAL_SEQUENCE_LSTM BIDIRECTIONAL_SEQUENCE_LSTM': recurrentLayer,
  'RNN UNIDIRECTIONAL_SEQUENCE_RNN BIDIRECTIONAL_SEQUENCE_RNN SVDF': recurrentLayer,
  STABLEHLO_CONVOLUTION: generalConvolution,
  STABLEHLO_DOT_GENERAL: generalProduct,
  'EMBEDDING_LOOKUP EMBEDDING_LOOKUP_SPARSE': noMacs,
});
