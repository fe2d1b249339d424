import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Document } from '../../../electron/document/document';
import { ESPRESSO } from '../../../electron/formats/coreml/espresso/mapping';
import { finish } from '../../../electron/model/job';
import { formatShape, shapeIn } from '../../../electron/model/value-type';
import { inferTypes } from '../../../electron/semantics/shapes/infer';
import { describedArchive, espressoFiles, openCompiled } from '../../support/compiled-coreml';
import { espressoLayer as layer } from '../../support/compiled-coreml';
import { arrayFeature } from '../../support/coreml';
import { corpusPath, hasCorpus } from '../../support/corpus';
import { totalText } from '../../support/cost';
import { elementsOf, factsOf, listing, warningsOf } from '../../support/inspect';
import { checkRows } from '../../support/mappings';
import { scratchFolder } from '../../support/scratch';

const floats = (...numbers: number[]) => Float32Array.from(numbers);
const POINTWISE = { C: 2, K: 2, Nx: 1, Ny: 1, n_groups: 1 };

function shapeOf({ model }, name: string, inputs = {}) {
  const { typeOf } = finish(inferTypes(model, { inputs, symbols: {} }));
  return formatShape(shapeIn(typeOf(model.values.findLast((value) => value.name === name).id)));
}

describe('layers', () => checkRows(ESPRESSO));

test('a classifier has its layers, weights, labels and cost', async () => {
  const description = {
    input: [{ name: 'x', type: { imageType: { width: 2, height: 2, colorSpace: 'GRAYSCALE' } } }],
    output: [{ name: 'label', type: { int64Type: {} } }],
    predictedFeatureName: 'label',
  };
  const layers = [
    layer('x -> a', 'convolution', { C: 2, K: 1, Nx: 2, Ny: 1, fused_relu: 1, blob_weights: 0 }),
    layer('a -> b', 'inner_product', { nB: 4, nC: 1, blob_biases: 2, blob_weights_f16: 1 }),
    layer('b -> p', 'activation', { mode: 3 }),
  ];
  const halves = Uint16Array.of(0x3c00, 0xc000, 0x3800, 0);
  const sections = [floats(1, 2, 3, 4), halves, floats(9, 0, 0, 0)];
  const document = await openCompiled({
    'coremldata.bin': describedArchive('neuralNetworkClassifier', description, 403, 101, 1, 7, ''),
    ...espressoFiles(layers, { x: [1, 1, 2, 2] }, sections),
  });
  expect(listing(document)).toEqual([
    'a = convolution(input: x, weights: a.weights)',
    'b = inner_product(input: a, weights: b.weights, biases: b.biases)',
    'p = activation(input: b)',
    'label = classify(probabilities: p)',
  ]);
  expect(elementsOf(document, 'b.weights')).toEqual([1, -2, 0.5, 0]);
  expect(elementsOf(document, 'b.biases')).toEqual([9]);
  expect(factsOf(document, 'neuralNetwork / p').Arguments).toEqual({ mode: 'sigmoid (3)' });
  expect(factsOf(document)['Class labels']).toEqual({ 0: '7' });
  expect(totalText(document.model, 'macs')).toBe(String(2 * 2 * 2 + 4));
  expect(shapeOf(document, 'p')).toBe('1×1×1×1');
  expect(warningsOf(document)).toEqual([]);
});

const WINDOW = { size_x: 3, size_y: 3, stride_x: 2, stride_y: 2, avg_or_max: 1 };
const TARGET = { dst_seq: 1, dst_n: 1, dst_k: 1, dst_h: -1, dst_w: 4, dst_nd_rank: 3 };
const PADS = Object.fromEntries([0, 0, 0, 3, 0, 0, 1, 1, 0, 0].map((n, i) => [`pads_${i}`, n]));

test.each([
  ['x', 'pool', { ...WINDOW, pad_mode: 2 }, '1×2×2×3'],
  ['x', 'pool', { ...WINDOW, pad_mode: 1 }, '1×2×3×4'],
  ['x', 'pool', { ...WINDOW, top_shape_style: 2 }, '1×2×3×4'],
  ['x', 'pool', { ...WINDOW, is_global: 1 }, '1×2×1×1'],
  ['x', 'transpose', { axis_w: 2, axis_h: 0, axis_k: 1, axis_n: 3, axis_seq: 4 }, '1×6×8×2'],
  ['x', 'reshape', TARGET, '1×24×4'],
  ['x', 'flatten', { mode: 0 }, '1×96×1×1'],
  ['x', 'slice', { axis: 0, start: 1, end: 4 }, '1×2×6×3'],
  ['x', 'general_padding', { pad_t: 1, pad_r: 2 }, '1×2×7×10'],
  ['x', 'tensor_zero_pad', { ...PADS, nd_mode: true }, '1×5×6×10'],
  ['x', 'upsample', { scaling_factor_x: 2, scaling_factor_y: 3 }, '1×2×18×16'],
  ['x', 'elementwise', { operation: 119, alpha: 0, beta: 6 }, '1×2×6×8'],
  ['x x', 'concat', {}, '1×4×6×8'],
  ['x x', 'batch_matmul', { transpose_y: true }, '1×2×6×6'],
])('of 1×2×6×8, %s through %s %j gives %s', async (inputs, type, fields, expected) => {
  const files = espressoFiles([layer(`${inputs} -> y`, type, fields)], { x: [1, 2, 6, 8] });
  expect(shapeOf(await openCompiled(files), 'y')).toBe(expected);
});

test('with a flexible input, sizes are inferred and not the compiler’s', async () => {
  const sizeRanges = [{ lowerBound: 1, upperBound: 9 }];
  const description = { input: [arrayFeature('x', [4], { shapeRange: { sizeRanges } })] };
  const document = await openCompiled({
    'coremldata.bin': describedArchive('neuralNetwork', description),
    ...espressoFiles([layer('x -> y', 'copy'), layer('y -> z', 'novel')], {
      x: [4],
      y: [4],
      z: [8],
    }),
  });
  expect(['y', 'z'].map((name) => shapeOf(document, name, { x: [5] }))).toEqual(['5', '?']);
});

test('8-bit weights are dequantized by output channel', async () => {
  const weights = { W_U8: 0, per_ch_qscale: 1, per_ch_qbias: 2 };
  const sections = [Uint8Array.of(0, 2, 4, 255), floats(0.5, 2), floats(-1, 10)];
  const layers = [layer('x -> y', 'convolution', { ...POINTWISE, weights })];
  const document = await openCompiled(espressoFiles(layers, {}, sections));
  expect(elementsOf(document, 'y.weights')).toEqual([-1, 0, 18, 520]);
});

test('weights in an unknown encoding keep their shape, and show no values', async () => {
  const layers = [layer('x -> y', 'convolution', { ...POINTWISE, weights: { lut: 0 } })];
  const document = await openCompiled(espressoFiles(layers, { x: [1, 2, 3, 1] }, [floats(1)]));
  expect(totalText(document.model, 'parameters')).toBe('4');
  expect(warningsOf(document)).toEqual([
    "The data of “y.weights” cannot be read: the compiler's encoding (lut) is not known.",
  ]);
});

test('a network outside a package opens by any of its files, and without its weights', async () => {
  const layers = [layer('x -> y', 'convolution', { ...POINTWISE, blob_weights: 0 })];
  const files = espressoFiles(layers);
  const folder = scratchFolder({
    'face.espresso.net': files['model.espresso.net'],
    'face.espresso.shape': files['model.espresso.shape'],
  });
  const document = await Document.open(path.join(folder, 'face.espresso.shape'));
  expect(document.model.inputs.map(({ name }) => name)).toEqual(['x']);
  expect(warningsOf(document)).toEqual([
    'The data of 1 weight cannot be read: the file “model.espresso.weights” does not exist.',
  ]);
});

test.runIf(hasCorpus)('Apple’s compiled network has the MACs of its source', async () => {
  const [source, compiled] = await Promise.all(
    ['mlmodel', 'mlmodelc'].map((extension) =>
      Document.open(corpusPath('coreml-deploy', `FourRecognize.${extension}`)),
    ),
  );
  expect(totalText(compiled.model, 'macs')).toBe(totalText(source.model, 'macs'));
  expect(shapeOf(compiled, 'output1')).toBe('1×1×11×1×17');
});
