import { expect, test } from 'vitest';
import { OPERATORS } from '../../../electron/formats/executorch/xnnpack/graph';
import { XNNPACK } from '../../../electron/formats/executorch/xnnpack/mapping';
import { formatType } from '../../../electron/model/value-type';
import { sharedNodeOf } from '../../../electron/semantics/roles';
import { totalText } from '../../support/cost';
import { delegateCall, method, openPte, pteBytes, tensor } from '../../support/executorch';
import { flatBuffer, i32, ints, u8, vectorOf } from '../../support/flatbuffers';
import { checkRows } from '../../support/mappings';
import { oneOperation } from '../../support/operations';
import { recovery } from '../../support/recovery';
import { inferred } from '../../support/shapes';

checkRows(XNNPACK);

const WINDOW = {
  ...{ padding_top: 1, padding_right: 0, padding_bottom: 1, padding_left: 0 },
  ...{ subsampling_height: 2, subsampling_width: 1, dilation_height: 1, dilation_width: 1 },
};
const POOL = { ...WINDOW, pooling_height: 3, pooling_width: 2, stride_height: 2, stride_width: 2 };

// prettier-ignore
test.each([
  ['XNNConv2d', '1x7x7x4, 6x3x2x2, 6 -> 1x4x6x6', { ...WINDOW, groups: 2 }, 144 * 12],
  ['XNNDepthwiseConv2d', '1x7x7x4, 1x3x2x8, _ -> 1x4x6x8', { ...WINDOW, groups: 4 }, 192 * 6],
  ['XNNConvTranspose2d', '1x4x4x4, filter:6x3x2x2, _ -> 1x7x5x6', { ...WINDOW, groups: 2 }, 64 * 18],
  ['XNNFullyConnected', '2x3x4, 5x4, _ -> 2x3x5', {}, 120],
  ['XNNFullyConnected', '3x4, 4x5, 5 -> 3x5', { flags: 1 }, 60],
  ['XNNBatchMatrixMultiply', '2x3x4, 2x5x4 -> 2x3x5', { flags: 1 }, 120],
  ['XNNMaxPooling2d', '1x7x7x4 -> 1x4x3x4', POOL],
  ['XNNAvgPooling2d', '1x7x7x4 -> 1x4x3x4', { ...POOL, dilation_height: 0, dilation_width: 0 }],
  ['XNNGlobalAvgPooling2d', '1x7x7x4 -> 1x1x1x4', {}],
  ['XNNStaticReshape', '2x3x4 -> 6x4', { new_shape: [0, 4] }],
  ['XNNStaticSlice', '2x3x4 -> 2x2x4', { offsets: [0, 1, 0], sizes: [0, 2, 4] }],
  ['XNNStaticConstantPad', '2x3 -> 3x5', { pre_paddings: [1, 0], post_paddings: [0, 2] }],
  ['XNNStaticResizeBilinear2D', '1x7x7x4 -> 1x3x9x4', { new_height: 3, new_width: 9 }],
  ['XNNConcatenate3', '2x3, 2x1, 2x1 -> 2x5', { axis: 1 }],
  ['XNNClamp', '2 -> 2', {}],
  ['XNNConvert', '2 -> 2', {}],
])('%s(%s)', (name, signature, attributes, macs = 0) => {
  const { model, operation } = oneOperation(OPERATORS.get(name), signature, attributes);
  model.graphs[0].outputs.push(...operation.outputs);
  expect(recovery(model).recovered).toHaveLength(1);
  expect(totalText(model, 'macs')).toBe(String(macs));
});

test.each([
  [0, Infinity, 'relu'],
  [0, 6, 'relu6'],
  [-1, 1, 'clip'],
  [-Infinity, Infinity, undefined],
])('bounds from %d to %d are the activation %s', (output_min, output_max, expected) => {
  const { model, operation } = oneOperation(OPERATORS.get('XNNAdd'), '2, 2 -> 2', {
    output_min,
    output_max,
  });
  expect(sharedNodeOf(model, operation).attribute('activation')).toBe(expected);
});

/** A method that only calls a delegate, which pools images of 1×4×4×3. */
async function pooling(sizes: number[], options: object) {
  const value = (id, dims) => [
    u8(1),
    [Buffer.of(1, 0), i32(4), ints(dims), i32(0), i32(id), i32(0), i32(id)],
  ];
  const globalPool = [u8(19), [i32(0), i32(1)]];
  const values = vectorOf([value(0, [1, 4, 4, 3]), value(1, [1, 1, 1, 3])]);
  const graph = ['0', vectorOf([globalPool]), values, i32(2), ints([0]), ints([1])];
  const fields = {
    values: [
      tensor(sizes, options),
      tensor(
        sizes.map((size) => (size === 4 ? 1 : size)),
        options,
      ),
    ],
    inputs: [0],
    outputs: [1],
    delegates: ['XnnpackBackend'],
    instructions: [delegateCall(0, [0, 1])],
  };
  const payloads = [flatBuffer(graph, Buffer.from('XN01'))];
  return (await openPte(pteBytes([method(fields)], { payloads }))).model;
}

test.each([
  [[8, 4, 4, 3], {}, [5, 4, 4, 3], 'f32 5×1×1×3'],
  [[8, 3, 4, 4], { dimOrder: [0, 2, 3, 1] }, [5, 3, 4, 4], 'f32 5×3×1×1'],
])('a batch goes into a delegate of %j %j and comes out', async (sizes, order, given, expected) => {
  const model = await pooling(sizes, { dynamism: 1, ...order });
  expect(inferred(model).conflicts).toEqual([]);
  const { typeOf } = inferred(model, { inputs: { '#0': given } });
  const [outer, inner] = model.graphs.map(({ outputs }) => formatType(typeOf(outputs[0]), 'short'));
  expect([outer, inner]).toEqual([expected, 'f32 5×1×1×3']);
});
