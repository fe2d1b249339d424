import { describe, expect, test } from 'vitest';
import { costOf } from '../../../electron/analysis/cost/cost';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { THE_MODEL } from '../../../electron/contract/element';
import { rustFor } from '../../../electron/export/signatures/elements';
import { MODELS } from '../../../electron/formats/coreml/mapping';
import { NETWORK } from '../../../electron/formats/coreml/network/mapping';
import { Hierarchy } from '../../../electron/hierarchy/hierarchy';
import { finish } from '../../../electron/model/job';
import { inferTypes } from '../../../electron/semantics/shapes/infer';
import { arrayFeature, networkOf, openCoreMl, openOp, programOf } from '../../support/coreml';
import { shapesOf, tensorType, weightsOf, wired, zeros } from '../../support/coreml';
import { describeCorpus } from '../../support/corpus';
import { checkRows, corpusRecovery } from '../../support/mappings';

describe('layers', () => checkRows(NETWORK));
describe('models', () => checkRows(MODELS));

const RANK5 = { arrayInputShapeMapping: 'RANK5_ARRAY_MAPPING' };
const X = arrayFeature('x', [4, 10, 12]);
const borders = (...pairs) => ({
  borderAmounts: pairs.map(([startEdgeSize, endEdgeSize]) => ({ startEdgeSize, endEdgeSize })),
});
const FILTERS = { outputChannels: 6, kernelChannels: 4, weights: weightsOf(216), stride: [2, 2] };
const WINDOW = { kernelSize: [3, 3], stride: [2, 2] };
const dense = (inputChannels, outputChannels) => ({
  innerProduct: {
    inputChannels,
    outputChannels,
    weights: weightsOf(inputChannels * outputChannels),
  },
});
const totalsOf = async (proto) =>
  finish(costOf((await openCoreMl(proto)).model, NO_ASSUMPTIONS)).totals;

describe('with five axes', () => {
  test.each([
    [{ convolution: { ...FILTERS, same: {} } }, '1×1×6×5×6'],
    [
      { convolution: { ...FILTERS, valid: { paddingAmounts: borders([1, 0], [2, 2]) } } },
      '1×1×6×5×7',
    ],
    [{ convolution: { ...FILTERS, isDeconvolution: true, valid: {} } }, '1×1×6×21×25'],
    [{ convolution: { ...FILTERS, isDeconvolution: true, same: {} } }, '1×1×6×20×24'],
    [{ pooling: { ...WINDOW, valid: {} } }, '1×1×4×4×5'],
    [{ pooling: { ...WINDOW, includeLastPixel: {} } }, '1×1×4×5×6'],
    [{ pooling: { ...WINDOW, includeLastPixel: { paddingAmounts: [1, 1] } } }, '1×1×4×6×7'],
    [{ pooling: { type: 'AVERAGE', globalPooling: true } }, '1×1×4×1×1'],
    [dense(480, 7), '1×1×7×1×1'],
    [{ flatten: {} }, '1×1×480×1×1'],
    [{ reshape: { targetShape: [8, 6, 10] } }, '1×1×8×6×10'],
    [{ reshape: { targetShape: [4, 120, 1, 1] } }, '4×1×120×1×1'],
    [{ permute: { axis: [3, 1, 2, 0] } }, '12×1×4×10×1'],
    [{ reduce: { mode: 'AVG', axis: 'HW' } }, '1×1×4×1×1'],
    [{ reduce: { mode: 'ARGMAX', axis: 'C' } }, '1×1×1×10×12'],
    [{ slice: { startIndex: 1, endIndex: -1, stride: 2, axis: 'WIDTH_AXIS' } }, '1×1×4×10×5'],
    [{ crop: { cropAmounts: borders([1, 0], [2, 3]) } }, '1×1×4×9×7'],
    [{ padding: { reflection: {}, paddingAmounts: borders([1, 0], [2, 3]) } }, '1×1×4×11×17'],
    [{ upsample: { scalingFactor: [2, 3] } }, '1×1×4×20×36'],
    [{ upsample: { fractionalScalingFactor: [1.5, 0.5] } }, '1×1×4×15×6'],
    [{ reorganizeData: { mode: 'SPACE_TO_DEPTH', blockSize: 2 } }, '1×1×16×5×6'],
    [{ sequenceRepeat: { nRepetitions: 3 } }, '3×1×4×10×12'],
    [{ add: { alpha: 1 } }, '1×1×4×10×12'],
    [{ unary: { type: 'POWER', alpha: 2, scale: 1 } }, '1×1×4×10×12'],
    [{ custom: {} }, '[*]'],
  ])('layer %# gives its shape', async (type, shape) => {
    expect(await shapesOf(networkOf([X], [wired('x -> y', type)], RANK5), 'y')).toBe(shape);
  });

  test('a constant has five too, and the declared output is no conflict', async () => {
    const layers = [
      wired('-> c', { loadConstant: { shape: [2, 1, 1], data: weightsOf(2) } }),
      wired('x c -> y', { concat: {} }),
    ];
    const model = networkOf([arrayFeature('x', [3])], layers, RANK5, [arrayFeature('y', [5])]);
    expect(await shapesOf(model, 'x y')).toBe('1×1×3×1×1; 1×1×5×1×1');
  });

  test('callers are still shown the axes that an input declares', async () => {
    const shapeRange = { sizeRanges: [{ lowerBound: 1, upperBound: 9 }] };
    const input = arrayFeature('x', [3], { shapeRange });
    const document = await openCoreMl(networkOf([input], [wired('x -> y', { copy: {} })], RANK5));
    const typing = finish(inferTypes(document.model, NO_ASSUMPTIONS));
    const { signature } = rustFor(Hierarchy.of(document.model), typing, THE_MODEL, 'current');
    expect(signature).toMatch(/x: Tensor<(B, )?1>/);
  });

  test('an input is set with the axes that it declares, or with all', async () => {
    const model = networkOf([X], [wired('x -> y', dense(480, 7))], RANK5);
    expect(await shapesOf(model, 'y', { x: [4, 12, 10] })).toBe('1×1×7×1×1');
    expect(await shapesOf(model, 'y', { x: [1, 8, 4, 10, 12] })).toBe('1×8×7×1×1');
    expect(await shapesOf(model, 'y', { x: [4, 9, 9] })).toMatch(/cannot be multiplied/);
  });

  test('a recurrent layer meets its matrices at every step', async () => {
    const way = { inputGateWeightMatrix: weightsOf(15), inputGateRecursionMatrix: weightsOf(25) };
    const biDirectionalLSTM = {
      ...{ inputVectorSize: 3, outputVectorSize: 5, params: { sequenceOutput: true } },
      weightParams: [way, { ...way, inputGateBiasVector: weightsOf(5) }],
    };
    const steps = arrayFeature('x', [7, 2, 3, 1, 1]);
    const model = networkOf([steps], [wired('x -> y h c', { biDirectionalLSTM })], RANK5);
    expect(await shapesOf(model, 'y c')).toBe('7×2×10×1×1; 1×2×5×1×1');
    expect(await totalsOf(model)).toMatchObject({ macs: 7 * 2 * 80, parameters: 85 });
  });
});

describe('with exact ranks', () => {
  const matrix = { weightMatrixFirstDimension: 12, weightMatrixSecondDimension: 2 };
  test.each([
    [dense(12, 7), '4×10×7'],
    [{ batchedMatmul: { ...matrix, weights: weightsOf(24) } }, '4×10×2'],
    [{ reduceSum: { axes: [1], reduceAll: true } }, '1'],
    [{ reduceSum: { axes: [1] } }, '4×12'],
    [{ argMax: { axis: -1 } }, '4×10×1'],
    [{ rankPreservingReshape: { targetShape: [0, 2, -1] } }, '4×2×60'],
    [
      { constantPad: { padAmounts: [0, 0, 17, 0, 0, 5], padToGivenOutputSizeMode: true } },
      '4×17×12',
    ],
    [{ constantPad: { padAmounts: [0, 0, 3, 4, 0, 9] } }, '4×17×21'],
    [{ slidingWindows: { axis: 1, windowSize: 4, step: 3 } }, '4×3×4×12'],
    [{ tile: { reps: [2] } }, '4×10×24'],
    [{ getShape: {} }, '3'],
  ])('layer %# gives its shape', async (type, shape) => {
    expect(await shapesOf(networkOf([X], [wired('x -> y', type)]), 'y')).toBe(shape);
  });

  test('an embedding with a bias takes no MACs, and both are parameters', async () => {
    const stored = { hasBias: true, weights: weightsOf(45), bias: weightsOf(5) };
    const embeddingND = { vocabSize: 9, embeddingSize: 5, ...stored };
    const model = networkOf([arrayFeature('x', [7, 1])], [wired('x -> y', { embeddingND })]);
    expect(await shapesOf(model, 'y')).toBe('7×5');
    expect(await totalsOf(model)).toMatchObject({ macs: 0, unestimated: 0, parameters: 50 });
  });

  test('a branch gives what both sides have in common', async () => {
    const ifBranch = { layers: [wired('x -> y', dense(12, 7))] };
    const layers = [
      wired('x -> y', { copy: {} }),
      wired('x ->', { branch: { ifBranch } }),
      wired('y -> z', { copy: {} }),
    ];
    expect(await shapesOf(networkOf([X], layers), 'z')).toBe('4×10×?');
  });

  test('a counted loop grows a blob in each iteration', async () => {
    const bodyNetwork = { layers: [wired('y x -> y', { concatND: { axis: 0 } })] };
    const layers = [
      wired('x -> y', { copy: {} }),
      wired('->', { loop: { maxLoopIterations: 3, bodyNetwork } }),
      wired('y -> z', { copy: {} }),
    ];
    expect(await shapesOf(networkOf([X], layers), 'y z')).toBe('?×10×12; 16×10×12');
  });

  test.each([
    [[], 5],
    [[wired('->', { loopBreak: {} })], 1],
  ])('a loop costs all its iterations, unless it may break', async (more, iterations) => {
    const bodyNetwork = { layers: [wired('x -> y', dense(12, 2)), ...more] };
    const loop = wired('->', { loop: { maxLoopIterations: 5, bodyNetwork } });
    const { macs } = await totalsOf(networkOf([X], [loop], {}, [arrayFeature('y')]));
    expect(macs).toBe(iterations * 480 * 2);
  });
});

describe('a flexible image', () => {
  const range = { lowerBound: 8, upperBound: 64 };
  const imageSizeRange = { widthRange: range, heightRange: range };
  const imageType = { colorSpace: 'RGB', width: 20, height: 10, imageSizeRange };
  const image = { name: 'x', type: { imageType } };
  const halve = wired('x -> y', { pooling: { kernelSize: [2, 2], stride: [2, 2], valid: {} } });

  test.each([
    ['RANK5_IMAGE_MAPPING', '1×1×3×5×10', '1×1×3×16×8'],
    ['RANK4_IMAGE_MAPPING', '1×3×5×10', '1×3×16×8'],
  ])('is a tensor by %s', async (imageInputShapeMapping, usual, set) => {
    const model = networkOf([image], [halve], { imageInputShapeMapping });
    expect(await shapesOf(model, 'y')).toBe(usual);
    expect(await shapesOf(model, 'y', { x: [3, 32, 16] })).toBe(set);
  });

  test('has its size passed from one model of a pipeline to the next', async () => {
    const middle = arrayFeature('y', []);
    const first = networkOf([image], [halve], { imageInputShapeMapping: 1 }, [middle]);
    const second = programOf(
      { y: tensorType('FLOAT32', [1, 3, null, null]) },
      [openOp('z', 'conv', { x: 'y', weight: zeros(2, 3, 3, 3) })],
      { input: [middle], output: [arrayFeature('z', [])] },
    );
    const model = { description: { input: [image] }, pipeline: { models: [first, second] } };
    expect(await shapesOf(model, 'z')).toBe('1×2×3×8');
    expect(await shapesOf(model, 'z', { x: [1, 3, 32, 16] })).toBe('1×2×14×6');
  });
});

describeCorpus('in the corpus', () => {
  test('inference recovers the stored shapes', async () => {
    const { contradicted, share } = await corpusRecovery('coreml');
    expect(contradicted).toEqual([]);
    expect(share).toBeGreaterThan(0.95);
  });
});
