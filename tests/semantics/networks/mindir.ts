import { body, sketchModel, step } from '../../support/mindir-sketch';

const WEIGHTS = { filter: [8, 3, 3, 3], filter_bias: [8], matrix: [10, 128], matrix_bias: [10] };
const [NCHW, STRIDES] = [0, [1, 1, 2, 2]];

export const model = () => {
  const steps = [
    step('filtered = Conv2D', ['x', 'filter'], {
      stride: STRIDES,
      pad_mode: 'same',
      format: 'NCHW',
    }),
    step('conv = PrimFunc_BiasAdd', ['filtered', 'filter_bias', NCHW]),
    step('relu = PrimFunc_ReLU', ['conv']),
    step('pool = MaxPool', ['relu'], { kernel_size: STRIDES, strides: STRIDES, pad_mode: 'VALID' }),
    step('flat = Flatten', ['pool']),
    step('dense = PrimFunc_Dense', ['flat', 'matrix', 'matrix_bias']),
    step('y = PrimFunc_Softmax', ['dense', [-1]]),
  ];
  return sketchModel(body('main', { x: [-1, 3, 16, 16] }, steps, WEIGHTS));
};
