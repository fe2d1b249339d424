import { expect, test } from 'vitest';
import { f32, i32, i64, noise } from '../../support/arrays';
import { pirOp, pirText } from '../../support/paddle';
import {
  floats,
  modelOf,
  onnxOf,
  open,
  paddle,
  pir,
  reasonsOf,
} from '../../support/paddle-conversion';

const X = noise([1, 2, 4, 4]);
const VECTOR = f32([1, 2]);
const CONV = { Input: open(X), Filter: noise([2, 2, 2, 2]) };
const NORM = { X, Scale: VECTOR, Bias: VECTOR, Mean: VECTOR, Variance: VECTOR };
const POOL = { pooling_type: 'avg', ksize: [3, 3], strides: [2, 2], paddings: [1, 1] };
const SLICE = { axes: [0], starts: [1], ends: [-1] };

test.each([
  ['gap', { X }, {}, 'no counterpart of this operator is known'],
  ['sequence_pool', { X }, {}, 'it works on packed sequences'],
  ['relu', { X }, { leak: 0.1 }, 'its attribute leak has no counterpart'],
  ['relu', { X, Mask: X }, {}, 'its input Mask has no counterpart'],
  ['relu', {}, {}, 'it lacks the input X'],
  ['softmax', { X }, { axis: 'last' }, 'its axis is not a number'],
  ['conv2d', CONV, { fuse_activation: 'gelu' }, 'its fuse_activation is “gelu”'],
  ['conv2d', CONV, { fuse_residual_connection: true }, 'its attribute fuse_residual_connection'],
  ['conv2d', CONV, { padding_algorithm: 'FULL' }, 'its padding_algorithm is “FULL”'],
  ['conv2d', CONV, { data_format: 'CHWN' }, 'its layout is “CHWN”'],
  ['conv2d', CONV, { paddings: [1, 1, 1] }, 'its paddings do not fit its rank'],
  ['conv2d', CONV, { padding_algorithm: 'SAME', strides: [4, 4] }, 'needs a fixed size'],
  ['conv2d', { ...CONV, Filter: i32([[[[1]]]]) }, {}, 'its filter and its input differ in type'],
  ['conv2d_transpose', CONV, { output_size: [5, 5] }, 'needs an input of fixed size'],
  ['conv2d_transpose', { ...CONV, Input: X }, { output_size: [9, 9] }, 'out of reach'],
  ['pool2d', { X }, { ...POOL, pooling_type: 'lp' }, 'its pooling_type is “lp”'],
  ['pool2d', { X }, { ...POOL, ceil_mode: true, exclusive: false }, 'it counts padding'],
  ['pool2d', { X: open(X) }, { ...POOL, ksize: [2, 2], ceil_mode: true }, 'wholly in the padding'],
  ['pool2d', { X }, { ...POOL, ksize: [99, 99] }, 'its kernel is larger than its input'],
  ['batch_norm', NORM, { is_test: false }, 'it uses the statistics of the batch'],
  ['batch_norm', NORM, { is_test: true, fuse_with_relu: true }, 'its attribute fuse_with_relu'],
  ['group_norm', { X }, { groups: 2 ** 30 }, 'it asks for a list of 1073741824 items'],
  ['dropout', { X }, { is_test: false }, 'it drops at random'],
  ['dropout', { X }, { dropout_implementation: 'other' }, 'its dropout_implementation is “other”'],
  ['prelu', { X, Alpha: VECTOR }, { mode: 'row' }, 'its mode is “row”'],
  ['scale', { X: i64([1]) }, { scale: 0.5 }, 'it applies 0.5 to integers'],
  ['elementwise_add', { X, Y: VECTOR }, { axis: 4 }, 'its axis 4 does not fit its inputs'],
  [
    'matmul',
    { X, Y: X },
    { fused_transpose_Out: [0, 2, 1, 3] },
    'its attribute fused_transpose_Out',
  ],
  ['p_norm', { X }, { porder: 3 }, 'its order is 3'],
  ['concat', { X: [X, X], AxisTensor: i32([0]) }, {}, 'its axis is computed at run time'],
  ['split', { X }, { axis: 4, num: 2 }, 'its input has no axis 4'],
  ['strided_slice', { Input: X }, { ...SLICE, strides: [-1] }, 'it runs backwards to -1'],
  ['set_value', { Input: X, ValueTensor: X }, { ...SLICE, none_axes: [0] }, 'attribute none_axes'],
  ['one_hot_v2', { X: i64([1]) }, { depth: 2, allow_out_of_range: true }, 'allow_out_of_range'],
  ['nearest_interp_v2', { X }, { interp_method: 'bicubic' }, 'its interp_method is “bicubic”'],
  [
    'nearest_interp_v2',
    { X, OutSize: i32([2, 2]) },
    { align_corners: false, scale: floats(2, 2) },
    'both a size and a scale',
  ],
  ['grid_sampler', { X, Grid: X }, { mode: 'nearest' }, 'its mode is “nearest”'],
  ['rnn', { Input: X }, { mode: 'RNN_RELU' }, 'its mode is “RNN_RELU”'],
])('case %#, of %s, is refused', async (operator, slots, attributes, reason) => {
  const model = await modelOf(paddle(operator, slots, attributes, X).files);
  expect(await reasonsOf(model, 17)).toEqual([expect.stringContaining(reason)]);
  await expect(onnxOf(model, 17)).rejects.toThrow(`1 × ${operator} (`);
});

test('notes and attributes that are switched off are no obstacle', async () => {
  const attributes = { out_threshold: 4.5, is_test: true, fuse_relu: false, fused_shape: [] };
  expect(await reasonsOf(await modelOf(paddle('relu', { X }, attributes, X).files), 17)).toEqual(
    [],
  );
});

test('a result without a counterpart is refused where it is read', async () => {
  const { files } = pir('dropout', [X], { is_test: true }, X, X);
  expect(await reasonsOf(await modelOf(files), 17)).toEqual(['its result “y3” has no counterpart']);
});

test('work in place is refused where the old value is read afterwards', async () => {
  const program = (fetched) =>
    pirText(
      pirOp('1.data', [], [1], { name: 'x' }),
      pirOp('1.relu_', [1], [2]),
      pirOp('1.fetch', [fetched], [], { name: 'y' }),
    );
  const reasonsFor = async (id) => reasonsOf(await modelOf({ 'm.json': program(id) }), 17);
  expect(await reasonsFor(1)).toEqual(['it overwrites a value that is still in use']);
  expect(await reasonsFor(2)).toEqual([]);
});

test('a custom operator is not taken for the one of the same name', async () => {
  const program = pirText(pirOp('1.data', [], [1], { name: 'x' }), pirOp('3.relu', [1], [2]));
  const reasons = await reasonsOf(await modelOf({ 'm.json': program }), 17);
  expect(reasons).toEqual(['no counterpart of this operator is known']);
});
