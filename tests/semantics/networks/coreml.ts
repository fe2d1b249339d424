import {
  arrayFeature,
  openCoreMl,
  openOp,
  programOf,
  tensorType,
  zeros,
} from '../../support/coreml';

const sizeRanges = [[1, 64], [3], [16], [16]].map(([lowerBound, upperBound = lowerBound]) => ({
  lowerBound,
  upperBound,
}));
const STRIDED = { strides: [2, 2], pad: [0, 0, 0, 0] };

const PROGRAM = programOf(
  { x: tensorType('FLOAT32', [null, 3, 16, 16]) },
  [
    openOp('conv', 'conv', {
      x: 'x',
      weight: zeros(8, 3, 3, 3),
      bias: zeros(8),
      pad_type: "'same'",
      ...STRIDED,
    }),
    openOp('relu', 'relu', { x: 'conv' }),
    openOp('pool', 'max_pool', {
      x: 'relu',
      kernel_sizes: [2, 2],
      pad_type: "'valid'",
      ...STRIDED,
    }),
    openOp('flat', 'reshape', { x: 'pool', shape: [-1, 128] }),
    openOp('dense', 'linear', { x: 'flat', weight: zeros(10, 128), bias: zeros(10) }),
    openOp('y', 'softmax', { x: 'dense', axis: -1 }),
  ],
  { input: [arrayFeature('x', [1, 3, 16, 16], { shapeRange: { sizeRanges } })] },
);

export const model = async () => (await openCoreMl(PROGRAM)).model;
