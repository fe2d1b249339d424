import type { Operation } from '../../model/model';
import { convolution, dotProductAttention, einsumOf, macCounter } from '../macs/formulas';
import { matrixProduct, noMacs, opaque, recurrence, transposedConvolution } from '../macs/formulas';
import type { Formula, Formulas } from '../macs/formulas';

const PROGRAM: Formulas = {
  'conv conv_quantized linear': convolution('weight'),
  conv_transpose: transposedConvolution('x', 'weight'),
  matmul: matrixProduct('x', 'y'),
  einsum: einsumOf('equation'),
  'rnn gru lstm': recurrence('x', ['weight_ih', 'weight_hh', 'weight_ih_back', 'weight_hh_back']),
  scaled_dot_product_attention: dotProductAttention('query', 'key'),
};

const networkConvolution: Formula = (operands) => {
  const isTransposed = operands.number('isDeconvolution', 0) !== 0;
  return (isTransposed ? transposedConvolution(0, 'weights') : convolution('weights'))(operands);
};

/** Every input element meets each output channel once, however the input is folded into rows. */
const dense: Formula = (operands) => operands.count(0) * operands.input('weights')[0];

/** Most networks store no shapes but those of their inputs, and so stay unestimated. */
const NETWORK: Formulas = {
  'convolution convolution3d': networkConvolution,
  innerProduct: dense,
  batchedMatmul: (operands) => (operands.has('weights') ? dense : matrixProduct(0, 1))(operands),
  'embedding embeddingND': noMacs,
  custom: opaque,
};

const OTHER_MODELS: Formulas = {
  'treeEnsembleRegressor treeEnsembleClassifier gazetteer wordEmbedding': noMacs,
  'customModel serializedModel linkedModel': opaque,
};

export const CORE_ML_FORMULAS: Formulas = { ...PROGRAM, ...NETWORK, ...OTHER_MODELS };

export const countMacs = macCounter(CORE_ML_FORMULAS);

/** Whether an operation writes a state. It also gives the new state, which need not be read. */
export function writesState({ operator }: Operation): boolean {
  return operator.name === 'coreml_update_state';
}
