import { expect, test } from 'vitest';
import { costOf } from '../../../electron/analysis/cost/cost';
import { DIALECT } from '../../../electron/formats/tflite/mapping';
import { finish } from '../../../electron/model/job';
import { formatShape, shapeIn } from '../../../electron/model/value-type';
import { sharedNodeOf } from '../../../electron/semantics/roles';
import { model as network } from '../../semantics/networks/tflite';
import { hasCorpus } from '../../support/corpus';
import { checkRows, corpusRecovery } from '../../support/mappings';
import { valueNamed } from '../../support/onnx';
import { bytesOf } from '../../support/protobuf';
import { inferred } from '../../support/shapes';
import { attributes, encoded } from '../../support/tensorflow';
import { TYPE, openTfLite, operator, options, tensor, tfLiteBytes } from '../../support/tflite';

checkRows(DIALECT);

async function analysed(bytes: Buffer, inputs = {}) {
  const { model } = await openTfLite(bytes);
  const { typeOf, conflicts } = inferred(model, { inputs });
  const { macs, unestimated } = finish(costOf(model, { inputs, symbols: {} })).totals;
  return {
    y: formatShape(shapeIn(typeOf(valueNamed(model, 'y').id))),
    macs: unestimated > 0 ? undefined : macs,
    conflicts: conflicts.map(({ message }) => message),
  };
}

/** In `TILE(2x3, <1,2>)`, sizes stand for an input, `<1,2>` for a constant, and `_` for none. */
function sketch(text: string, more = {}) {
  const [, code, list] = /^(\w+)\((.*)\)$/.exec(text);
  const operands = list.split(', ');
  const numbers = operands.map((each) => each.match(/-?\d+/g)?.map(Number) ?? [1]);
  const tensors = operands.map((each, i) =>
    each.startsWith('<')
      ? tensor(`v${i}`, [numbers[i].length], { type: TYPE.int32, buffer: i + 1 })
      : tensor(`v${i}`, numbers[i]),
  );
  const passed = operands.map((each, i) => (each === '_' ? -1 : i));
  const [inputs, outputs] = [passed.filter((i) => /^\d/.test(operands[i])), [tensors.length]];
  const operators = [operator(code, passed, outputs, more)];
  return tfLiteBytes([{ tensors: [...tensors, tensor('y', [])], inputs, outputs, operators }], {
    buffers: numbers.map((each) => Int32Array.from(each)),
  });
}

const STEPS = { stride_h: 2, stride_w: 1 };
const GATES = '3x4, 3x4, 3x4, 3x4, 3x3, 3x3, 3x3, 3x3';
const RNN = '3x4, 3x3, 3, 2x3';
const packed = (...fields: number[]) => ({ custom: bytesOf(Int32Array.from(fields)) });

/** A FlexBuffer of two short strings: an operator's name, and its node. */
function flex(op: string, plain = {}) {
  const strings = [Buffer.from(op), encoded('NodeDef', { op, attr: attributes(plain) })];
  const [name, node] = strings.map((each) => [each.length, ...each, 0]);
  const offsets = [name.length + node.length, node.length + 1];
  return { custom: Buffer.from([...name, ...node, 2, ...offsets, 20, 20, 4, 40, 1]) };
}

const CONVOLUTION = {
  ...{ window_strides: [2], padding: [1, 0], rhs_dilation: [2] },
  ...{ input_feature_dimension: 2, input_spatial_dimensions: [1] },
  ...{ kernel_input_feature_dimension: 1, kernel_output_feature_dimension: 2 },
  ...{
    kernel_spatial_dimensions: [0],
    output_feature_dimension: 1,
    output_spatial_dimensions: [2],
  },
};
const PRODUCT = {
  ...{ lhs_batching_dimensions: [1], rhs_batching_dimensions: [0] },
  ...{ lhs_contracting_dimensions: [0], rhs_contracting_dimensions: [2] },
};
const ROWS = {
  offset_dims: [2],
  collapsed_slice_dims: [0],
  index_vector_dim: 2,
  slice_sizes: [1, 4],
};
const PADS = { edge_padding_low: [1], edge_padding_high: [-1], interior_padding: [2] };

test.each([
  ['CONV_2D(1x4x4x2, 8x3x3x2)', options('Conv2D', STEPS), '1×2×4×8', 64 * 18],
  [
    'DEPTHWISE_CONV_2D(1x5x4x2, 1x3x3x4)',
    options('DepthwiseConv2D', { ...STEPS, padding: 'VALID' }),
    '1×2×2×4',
    16 * 9,
  ],
  [
    'TRANSPOSE_CONV(<1,8,4,8>, 8x3x3x2, 1x4x4x2)',
    options('TransposeConv', STEPS),
    '1×8×4×8',
    32 * 72,
  ],
  ['FULLY_CONNECTED(2x4x4, 5x16, _)', options('FullyConnected', {}), '2×5', 2 * 80],
  [
    'FULLY_CONNECTED(2x3x4, 5x4)',
    options('FullyConnected', { keep_num_dims: true }),
    '2×3×5',
    6 * 20,
  ],
  [`LSTM(2x4, ${GATES})`, options('LSTM', {}), '2×3', 2 * 84],
  ['LSTM(2x4, 2x3, 12x7, 12, 2x3)', options('LSTM', { kernel_type: 'BASIC' }), '2×3', 2 * 84],
  [`UNIDIRECTIONAL_SEQUENCE_LSTM(2x5x4, ${GATES})`, {}, '2×5×3', 10 * 84],
  [
    `BIDIRECTIONAL_SEQUENCE_RNN(2x5x4, ${RNN}, ${RNN})`,
    options('BidirectionalSequenceRNN', { merge_outputs: true }),
    '2×5×6',
    10 * 42,
  ],
  ['SVDF(2x4, 6x4, 6x5, 3, 2x30)', options('SVDF', { rank: 2 }), '2×3', 2 * 54],
  ['EMBEDDING_LOOKUP(5, 9x4)', {}, '5×4', 0],
  ['RESHAPE(2x6, <3,-1>)', options('Reshape', { new_shape: [12] }), '3×4', 0],
  ['RESHAPE(2x6)', options('Reshape', { new_shape: [12] }), '12', 0],
  ['RESHAPE(1x1)', options('Reshape', { new_shape: [0] }), 'scalar', 0],
  ['STRIDED_SLICE(9, <2>, <3>, <1>)', options('StridedSlice', { offset: true }), '3', 0],
  ['DILATE(2x3, <2,3>, 1)', {}, '3×7', 0],
  ['HASHTABLE_LOOKUP(5, 9, 9x4)', {}, '5×4', 0],
  ['NON_MAX_SUPPRESSION_V4(9x4, 9, <5>, 1, 1)', {}, '5', 0],
  [
    'STABLEHLO_CONVOLUTION(1x8x2, 3x2x6)',
    options('StablehloConvolution', CONVOLUTION),
    '1×6×3',
    18 * 6,
  ],
  ['STABLEHLO_DOT_GENERAL(4x2x3, 2x5x4)', options('StablehloDotGeneral', PRODUCT), '2×3×5', 30 * 4],
  ['STABLEHLO_GATHER(9x4, 2x3x1)', options('StablehloGather', ROWS), '2×3×4', 0],
  ['STABLEHLO_PAD(3, 1)', options('StablehloPad', PADS), '7', 0],
  ['Convolution2DTransposeBias(1x4x4x2, 3x2x2x2, 3)', packed(1, 2, 2), '1×8×8×3', 32 * 12],
  ['MaxPoolingWithArgmax2D(1x4x6x2)', packed(2, 3, 2, 3, 2), '1×2×2×2', 0],
  ['MaxUnpooling2D(1x2x2x2, 1x2x2x2)', packed(2, 3, 2, 3, 2), '1×4×6×2', 0],
  ['FlexMatMul(3x4, 5x4)', flex('MatMul', { transpose_b: true }), '3×5', 60],
  ['FlexMatMul(3x4, 5x4)', { custom: Buffer.from('no node') }, '[*]', undefined],
])('%s', async (text, more, y, macs) => {
  expect(await analysed(sketch(text, more))).toEqual({ y, macs, conflicts: [] });
});

test('an open batch takes the size that is given', async () => {
  const { totals } = finish(
    costOf(await network(), { inputs: { x: [3, 16, 16, 3] }, symbols: {} }),
  );
  expect(totals).toMatchObject({ macs: 3 * 15_104, parameters: 1514, unestimated: 0 });
});

test('a fused activation has its shared name', async () => {
  const model = await network();
  expect(sharedNodeOf(model, model.operations[0]).text('activation')).toBe('relu');
});

test('an open batch goes into branches, and comes out again', async () => {
  const open = (name: string) => tensor(name, [1, 4], { signature: [-1, 4] });
  const branch = {
    tensors: [open('a'), tensor('w', [4, 4], { buffer: 1 }), open('b')],
    ...{ inputs: [0], outputs: [2], operators: [operator('FULLY_CONNECTED', [0, 1], [2])] },
  };
  const branches = options('If', { then_subgraph_index: 1, else_subgraph_index: 2 });
  const main = {
    tensors: [tensor('c', [1]), open('x'), open('y')],
    ...{ inputs: [0, 1], outputs: [2], operators: [operator('IF', [0, 1], [2], branches)] },
  };
  const bytes = tfLiteBytes([main, branch, branch], { buffers: [new Float32Array(16)] });
  expect(await analysed(bytes, { x: [5, 4] })).toEqual({ y: '5×4', macs: 80, conflicts: [] });
});

test('features that do not fit a weight are a conflict', async () => {
  const { conflicts } = await analysed(sketch('FULLY_CONNECTED(1x30, 5x16)'));
  expect(conflicts).toEqual(['in 1×30, 30 does not divide by 16']);
});

test.skipIf(!hasCorpus)('the shapes that real models store are recovered', async () => {
  const { contradicted, share } = await corpusRecovery('tflite');
  expect(contradicted).toEqual([]);
  expect(share).toBeGreaterThanOrEqual(0.95);
});
