import { expect, test } from 'vitest';
import { costOf } from '../../../electron/analysis/cost/cost';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { Document } from '../../../electron/document/document';
import { LAYERS } from '../../../electron/formats/caffe/mapping';
import { finish } from '../../../electron/model/job';
import { formatShape } from '../../../electron/model/value-type';
import { inferTypes } from '../../../electron/semantics/shapes/infer';
import { binaryLayer, binaryNet, input, layer, openFiles, openNet } from '../../support/caffe';
import { corpusPath, describeCorpus } from '../../support/corpus';
import { checkRows } from '../../support/mappings';
import { bytesField, intField, packedInts } from '../../support/protobuf';

checkRows(LAYERS);

const X = input('x', 2, 4, 10, 10);
const conv = (settings) => `convolution_param { num_output: 6 ${settings} }`;
const pool = (settings) => `pooling_param { ${settings} }`;

async function infer(net: string | Buffer, inputs = {}) {
  const { model } = await openFiles({ download: net });
  const { typeOf, conflicts } = finish(inferTypes(model, { inputs, symbols: {} }));
  const shapes = model.graphs[0].outputs.map((id) => formatShape(typeOf(id)?.shape));
  return [...shapes, ...conflicts.map(({ message }) => message)].join('; ');
}

test.each([
  ['Convolution', 'x -> y', conv('kernel_size: 3 stride: 2 pad: 1'), '2×6×5×5'],
  ['Convolution', 'x -> y', conv('kernel_h: 1 kernel_w: 3 dilation: 2'), '2×6×10×6'],
  ['Convolution', 'x -> y', conv('kernel_size: 3 hole: 2'), '[*]'],
  ['Convolution', 'x -> y', conv('kernel_size: 11 stride: 2'), '2×6×1×1'],
  ['Deconvolution', 'x -> y', conv('kernel_size: 4 stride: 2 pad: 1'), '2×6×20×20'],
  ['Pooling', 'x -> y', pool('kernel_size: 3 stride: 2'), '2×4×5×5'],
  ['Pooling', 'x -> y', pool('kernel_size: 3 stride: 2 round_mode: FLOOR'), '2×4×4×4'],
  ['Pooling', 'x -> y', pool('kernel_size: 3 stride: 2 ceil_mode: false'), '2×4×4×4'],
  ['Pooling', 'x -> y', pool('kernel_size: 3 stride: 4 pad: 2'), '2×4×3×3'],
  ['Pooling', 'x -> y', pool('kernel_size: [2, 5] stride: 2 stride: 5'), '2×4×5×2'],
  ['InnerProduct', 'x -> y', 'inner_product_param { num_output: [7, 8] }', '[*]'],
  ['InnerProduct', 'x -> y', 'inner_product_param { num_output: 7 axis: 1.5 }', '[*]'],
  ['Pooling', 'x -> y', pool('global_pooling: true'), '2×4×1×1'],
  ['InnerProduct', 'x -> y', 'inner_product_param { num_output: 7 }', '2×7'],
  ['Concat', 'x x -> y', '', '2×8×10×10'],
  ['Slice', 'x -> a b', 'slice_param { slice_point: 1 }', '2×1×10×10; 2×3×10×10'],
  ['Flatten', 'x -> y', 'flatten_param { axis: 2 }', '2×4×100'],
  ['Reshape', 'x -> y', 'reshape_param { shape { dim: [0, -1, 8] } }', '2×50×8'],
  ['Permute', 'x -> y', 'permute_param { order: [0, 2] }', '2×10×4×10'],
  ['SoftmaxWithLoss', 'x x -> y', '', 'scalar'],
  ['Data', '-> a b', 'data_param { batch_size: 8 } transform_param { crop_size: 5 }', '8×?×5×5; 8'],
  ['Convolution', 'x x -> a b', conv('kernel_size: 3'), '2×6×8×8; 2×6×8×8'],
  ['Convolution', 'x -> y', conv('kernel_size: 3 axis: 2'), '2×4×6×8'],
  ['ReLU', 'x -> y', 'relu_param { mine: 1 }', '2×4×10×10'],
  ['Scale', 'x x -> y', '', '2×4×10×10'],
  ['Tile', 'x -> y', 'tile_param { tiles: 3 }', '2×12×10×10'],
  ['Reduction', 'x -> y', 'reduction_param { axis: 2 }', '2×4'],
  ['SPP', 'x -> y', 'spp_param { pyramid_height: 3 }', '2×84'],
  ['ROIPooling', 'x x -> y', 'roi_pooling_param { pooled_h: 6 pooled_w: 7 }', '2×4×6×7'],
  ['Embed', 'x -> y', 'embed_param { num_output: 3 input_dim: 9 }', '2×4×10×10×3'],
  ['Mine', 'x -> y', '', '[*]'],
])('%s %s %s gives %s', async (type, wiring, settings, shapes) => {
  expect(await infer(X + layer(type, wiring, settings))).toBe(shapes);
});

test('inputs that the user sets may be in conflict', async () => {
  const net = X + input('z', 2, 4, 10, 10) + layer('Eltwise', 'x z -> y');
  expect(await infer(net)).toBe('2×4×10×10');
  expect(await infer(net, { z: [1, 4] })).toBe('[*]; its inputs of 2×4×10×10 and 1×4 do not match');
});

test('one kernel size does not tell the rank of an input', async () => {
  const net = layer('Python', '-> x') + layer('Convolution', 'x -> y', conv('kernel_size: 3'));
  expect(await infer(net)).toBe('[*]');
});

test('a binary net is in conflict only at sizes that the user sets', async () => {
  const shape = bytesField(8, packedInts(1, [1, 1, 2, 2]));
  const window = bytesField(121, intField(2, 5));
  const net = binaryNet(shape, binaryLayer('y', 'Pooling', [], window));
  expect(await infer(net)).toBe('[*]');
  expect(await infer(net, { x: [1, 1, 3, 3] })).toMatch('too small');
});

test.each([
  ['Convolution', conv('kernel_size: 3 group: 2'), 2 * 6 * 8 * 8 * 2 * 3 * 3],
  ['Deconvolution', conv('kernel_size: 2 stride: 2'), 2 * 4 * 10 * 10 * 6 * 2 * 2],
  ['InnerProduct', 'inner_product_param { num_output: 7 }', 2 * 400 * 7],
  ['LSTM', 'recurrent_param { num_output: 5 }', 2 * 4 * 4 * 5 * (100 + 5)],
])('%s has its MACs without weights', async (type, settings, macs) => {
  const { model } = await openNet(X, layer(type, 'x -> y', settings));
  expect(finish(costOf(model, NO_ASSUMPTIONS)).totals.macs).toBe(macs);
});

describeCorpus('LeNet', () => {
  test('has the MACs of its four layers for each of 64 images', async () => {
    const { model } = await Document.open(corpusPath('caffe', 'lenet_v0.prototxt'));
    const macs = 24 * 24 * 20 * 25 + 8 * 8 * 50 * 20 * 25 + 800 * 500 + 500 * 10;
    expect(finish(costOf(model, NO_ASSUMPTIONS)).totals.macs).toBe(64 * macs);
  });
});

test.each([
  ['nothing more', [], '1×1×5×5'],
  ['a field that Caffe lacks', [intField(20, 2)], '[*]'],
  ['a field of another type', [bytesField(12, 'yes')], '[*]'],
  ['a second kernel size', [intField(2, 6)], '1×1×5×3'],
  ['the field that forks use for the opposite rounding', [intField(13, 1)], '1×1×?×?'],
])('a binary pooling layer with %s', async (_, fields, shape) => {
  const settings = bytesField(121, intField(2, 3), intField(3, 2), ...fields);
  const net = binaryNet(binaryLayer('y', 'Pooling', [], settings));
  expect(await infer(net, { x: [1, 1, 10, 10] })).toBe(shape);
});
