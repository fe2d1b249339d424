import { describe, expect, test } from 'vitest';
import { costOf } from '../../../electron/analysis/cost/cost';
import { DIALECT } from '../../../electron/formats/mindir/mapping';
import { operatorNamed } from '../../../electron/formats/mindir/operators';
import { finish } from '../../../electron/model/job';
import { formatShape, shapeIn } from '../../../electron/model/value-type';
import { model as network } from '../../semantics/networks/mindir';
import { describeCorpus } from '../../support/corpus';
import { checkRows, corpusRecovery } from '../../support/mappings';
import { node, shaped } from '../../support/mindir';
import { body, sketchModel, step } from '../../support/mindir-sketch';
import { checkMacs } from '../../support/operations';
import { inferred } from '../../support/shapes';

function infer(model, inputs = {}) {
  const inference = inferred(model, { inputs });
  const idOf = (name: string) => model.values.find((value) => value.name === name).id;
  return {
    ...inference,
    shape: (name = 'y') => formatShape(shapeIn(inference.typeOf(idOf(name)))),
  };
}

const costAt = (model, inputs) => finish(costOf(model, { inputs, symbols: {} })).totals;

checkRows(DIALECT);

describeCorpus('stored shapes', () => {
  test('are recovered when hidden', async () => {
    const { contradicted, share } = await corpusRecovery('mindir');
    expect(contradicted).toEqual([]);
    expect(share).toBeGreaterThanOrEqual(0.95);
  });
});

describe('a primitive', () => {
  const SHAPES = {
    x: [2, 4, 8, 6],
    w: [5, 4, 3, 3],
    nhwc: [2, 8, 6, 4],
    ohwi: [5, 3, 3, 4],
    up: [4, 5, 3, 3],
    each: [2, 4, 3, 3],
    channels: [4],
    m: [3, 7],
    n: [5, 7],
    steps: [9, 2, 7],
    few: [9, 2, 14],
    many: [9, 2, 28],
  };
  const shapeAfter = async (...steps) => {
    const { shape, conflicts } = infer(await sketchModel(body('main', SHAPES, steps)));
    expect(conflicts).toEqual([]);
    return shape();
  };
  const [TWO, SAME] = [[1, 1, 2, 2], 1];

  test.each([
    ['Conv2D', ['x', 'w'], { stride: TWO, pad_mode: 'pad', pad_list: [0, 1, 2, 3] }, '2×5×4×5'],
    ['Conv2D', ['nhwc', 'ohwi'], { stride: TWO, pad_mode: SAME, format: 'NHWC' }, '2×4×3×5'],
    [
      'Conv2DTranspose',
      ['x', 'up', [2, 5, 16, 12]],
      { stride: TWO, pad_mode: 'same' },
      '2×5×16×12',
    ],
    [
      'DepthwiseConv2dNative',
      ['x', 'each'],
      { stride: [1, 1, 1, 1], pad_mode: 'valid' },
      '2×8×6×4',
    ],
    ['PrimFunc_Conv2DExt', ['x', 'w', null, [2, 2], [1, 1], [1, 1], 1], {}, '2×5×4×3'],
    ['PrimFunc_Conv2DPadding', ['x', 'w', null, [1, 1], SAME, [1, 1], 1], {}, '2×5×8×6'],
    [
      'PrimFunc_Convolution',
      ['x', 'up', null, [2, 2], [1, 1], [1, 1], true, [1, 1], 1],
      {},
      '2×5×16×12',
    ],
    ['MatMul', ['m', 'n'], { transpose_b: true }, '3×5'],
    ['PrimFunc_MatMul', ['m', 'n', false, true], {}, '3×5'],
    ['BiasAdd', ['x', 'channels'], { format: 'NCHW' }, '2×4×8×6'],
    ['PrimFunc_BiasAdd', ['nhwc', 'channels', 1], {}, '2×8×6×4'],
    ['MaxPool', ['nhwc'], { kernel_size: TWO, strides: TWO, format: 'NHWC' }, '2×4×3×4'],
    ['PrimFunc_AvgPool', ['x', [3, 3], [2, 2], SAME, 0], {}, '2×4×4×3'],
    ['PrimFunc_AvgPool2D', ['x', [3, 3], [2, 2], [0, 0], true], {}, '2×4×4×3'],
    ['AdaptiveAvgPool2D', ['x'], { output_size: [-1, 2] }, '2×4×8×2'],
    ['ReduceMean', ['x', [2, 3]], { keep_dims: true }, '2×4×1×1'],
    ['PrimFunc_ReduceSum', ['x', [], false, false], {}, 'scalar'],
    ['PrimFunc_ReduceSum', ['x', [], false, true], {}, '2×4×8×6'],
    ['PrimFunc_AddExt', ['x', 1.5, 2], {}, '2×4×8×6'],
    ['PadV3', ['x', [1, 1, 0, 3]], {}, '2×4×11×8'],
    [
      'Pad',
      ['m'],
      {
        paddings: [
          [1, 0],
          [0, 2],
        ],
      },
      '4×9',
    ],
    ['PrimFunc_UpsampleNearest2D', ['x', null, [1.5, 0.5]], {}, '2×4×12×3'],
    ['PrimFunc_SliceExt', ['x', 2, 1, 7, 2], {}, '2×4×3×6'],
    ['PrimFunc_Dense', ['nhwc', 'channels'], {}, '2×8×6'],
    ['PrimFunc_OneHotExt', ['m', -1], {}, '3×7×?'],
    ['PrimFunc_Swiglu', ['x', -1], {}, '2×4×8×3'],
    ['PrimFunc_LinSpace', [0.5, 1.5, 7], {}, '7'],
    ['PromptFlashAttention', ['many', 'few', 'few'], { input_layout: 'BSH' }, '9×2×28'],
  ])('%s %j %j', async (type, inputs, attributes, expected) => {
    expect(await shapeAfter(step(`y = ${type}`, inputs, attributes))).toBe(expected);
  });

  test.each([
    ['PrimFunc_Split', ['x', 1, 2], {}, 1, '2×2×8×6'],
    ['PrimFunc_Chunk', ['m', 2, 1], {}, 1, '3×3'],
    ['BatchNorm', ['x', 'channels'], {}, 0, '2×4×8×6'],
    ['BatchNorm', ['x', 'channels'], {}, 3, '[*]'],
    ['PrimFunc_LayerNormExt', ['x', [8, 6]], {}, 0, '2×4×8×6'],
    ['Dropout', ['x'], {}, 1, '[*]'],
    ['ArgMaxWithValue', ['x'], { axis: 1 }, 1, '2×8×6'],
    [
      'MaxPoolWithArgmaxV2',
      ['x'],
      { kernel_size: TWO, strides: TWO, pads: [1, 1, 1, 1] },
      1,
      '2×4×5×4',
    ],
    ['LSTM', ['steps'], { hidden_size: 4, num_layers: 3, bidirectional: true }, 1, '6×2×4'],
    ['FlashAttentionScore', ['x', 'x', 'x'], { input_layout: 1 }, 3, '2×4×8×6'],
  ])('%s %j %j has in its tuple at %i', async (type, inputs, attributes, index, expected) => {
    const steps = [step(`t = ${type}`, inputs, attributes), step('y = TupleGetItem', ['t', index])];
    expect(await shapeAfter(...steps)).toBe(expected);
  });

  test.each([
    ['a tensor in place of a tuple', 'LayerNormFusion', shaped([3, 7])],
    ['one element in place of a scalar', 'ReduceMean', shaped([1])],
    [
      'a tuple of unknown length',
      'Shape',
      { name: 'shape', type: 'TUPLE', seqInfo: { isDynLen: true } },
    ],
  ])('may be stored to give %s', async (_, type, stored) => {
    const steps = [node('y', type, ['m'], { attribute: [stored] })];
    expect(infer(await sketchModel(body('main', SHAPES, steps))).conflicts).toEqual([]);
  });

  test('takes its tensors as a tuple, and its axis after that', async () => {
    const tuple = step('t = MakeTuple', ['m', 'n']);
    expect(await shapeAfter(tuple, step('y = PrimFunc_Concat', ['t', 0]))).toBe('8×7');
  });

  test('takes sizes that were worked out from a shape', async () => {
    const shape = await shapeAfter(
      step('s = Shape', ['x']),
      step('rank = sequence_len', ['s']),
      step('height = RealTupleGetItem', ['s', -2]),
      step('rows = ScalarMul', ['height', 'rank']),
      step('t = MakeTuple', ['rows', -1]),
      step('list = TupleToTensor', ['t']),
      step('again = TensorToTuple', ['list']),
      step('y = Reshape', ['x', 'again']),
    );
    expect(shape).toBe('32×12');
  });
});

describe('MACs', () => {
  const sizes = { input_size: 3, hidden_size: 4, num_layers: 2, bidirectional: true };
  checkMacs(operatorNamed, [
    ['PrimFunc_MatMul', '3x4, 5x4 -> 3x5', 3 * 4 * 5, { transpose_b: true }],
    ['LSTM', '5x1x3 -> ?', 5 * 2 * 16 * (3 + 4 + (8 + 4)), sizes],
    ['DepthwiseConv2dNative', '1x4x8x8, 2x4x3x3 -> 1x8x6x6', 8 * 36 * 9],
    [
      'PromptFlashAttention',
      '1x5x8, 1x7x4, 1x7x4 -> 1x5x8',
      2 * 5 * 8 * 7,
      { input_layout: 'BSH' },
    ],
    ['PromptFlashAttention', '5x2x4, 7x2x4, 7x2x4 -> 5x2x4', undefined, { input_layout: 'TND' }],
  ]);
});

describe('an open batch', () => {
  test('goes through a network', async () => {
    const model = await network();
    expect(infer(model, { x: [5, 3, 16, 16] }).shape()).toBe('5×10');
    expect(costAt(model, { x: [5, 3, 16, 16] })).toMatchObject({
      macs: 5 * 15104,
      parameters: 1514,
    });
  });

  test('meets a conflict where an input does not fit', async () => {
    const { conflicts } = infer(await network(), { x: [1, 3, 32, 32] });
    expect(conflicts).toMatchObject([
      { message: '1×512 and 128×10 cannot be multiplied: 512 is not 128' },
    ]);
  });

  const branching = (otherwise) =>
    sketchModel(
      body('main', { x: [-1, 6], flag: [] }, [
        step('active = ReLU', ['x']),
        step('bound = Partial', ['yes', 'x']),
        step('picked = Switch', ['flag', 'bound', 'no']),
        step('pair = REF::picked'),
        step('y = TupleGetItem', ['pair', 1]),
      ]),
      body('yes', { a: null }, [
        step('b = Reshape', ['a', [-1, 2, 3]]),
        step('c = MakeTuple', ['a', 'b']),
      ]),
      body('no', {}, [
        step('d = Reshape', ['active', otherwise]),
        step('e = MakeTuple', ['active', 'd']),
      ]),
    );

  test('goes into branches, as an argument or captured, and comes out', async () => {
    const { shape } = infer(await branching([-1, 3, 2]), { x: [5, 6] });
    expect(['b', 'd', 'y'].map(shape)).toEqual(['5×2×3', '5×3×2', '5×?×?']);
  });

  test('need not fit a branch', async () => {
    const { conflicts, conditionalConflicts } = infer(await branching([1, 6]), { x: [5, 6] });
    expect([conflicts.length, conditionalConflicts.length]).toEqual([0, 1]);
  });

  const looping = (...round) =>
    sketchModel(
      body('main', { x: [-1, 6] }, [step('y = REF::head', [0, 'x'])]),
      body('head', { i: [], state: null }, [
        step('goes = ScalarLt', ['i', 3]),
        step('picked = Switch', ['goes', 'round', 'end']),
        step('result = REF::picked'),
      ]),
      body('round', {}, [
        ...round,
        step('j = ScalarAdd', ['i', 1]),
        step('again = REF::head', ['j', 'next']),
      ]),
      body('end', {}, [step('last = Neg', ['state'])]),
    );

  test('goes round a loop, which is a function that calls itself', async () => {
    const { shape } = infer(await looping(step('next = Tanh', ['state'])), { x: [5, 6] });
    expect(['next', 'again', 'y'].map(shape)).toEqual(['5×6', '5×6', '5×6']);
  });

  test('stays where a loop changes another size', async () => {
    const { shape, conflicts } = infer(await looping(step('next = Tile', ['state', [1, 2]])), {
      x: [5, 6],
    });
    expect([shape(), conflicts]).toEqual(['5×?', []]);
  });
});
