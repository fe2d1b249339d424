import type { Operation } from '../../model/model';
import { convolution, dotProductAttention, einsumOf } from '../macs/formulas';
import { matrixProduct, recurrence, transposedConvolution, type Formulas } from '../macs/formulas';

export const CORE_ML_FORMULAS: Formulas = {
  'conv conv_quantized linear': convolution('weight'),
  conv_transpose: transposedConvolution('x', 'weight'),
  matmul: matrixProduct('x', 'y'),
  einsum: einsumOf('equation'),
  'rnn gru lstm': recurrence('x', ['weight_ih', 'weight_hh', 'weight_ih_back', 'weight_hh_back']),
  scaled_dot_product_attention: dotProductAttention('query', 'key'),
};

/** Whether an operation writes a state. It also gives the new state, which need not be read. */
export function writesState({ operator }: Operation): boolean {
  return operator.name === 'coreml_update_state';
}
