import { describe, expect, test } from 'vitest';
import { PIR, PROGRAM } from '../../../electron/formats/paddle/mapping';
import { operatorOf } from '../../../electron/formats/paddle/pir/operators';
import { TABLE } from '../../../electron/formats/paddle/program/slots';
import { formatShape } from '../../../electron/model/value-type';
import control from '../../export/paddle-to-onnx/cases/control';
import elementwise from '../../export/paddle-to-onnx/cases/elementwise';
import indexing from '../../export/paddle-to-onnx/cases/indexing';
import layers from '../../export/paddle-to-onnx/cases/layers';
import reductions from '../../export/paddle-to-onnx/cases/reductions';
import shapes from '../../export/paddle-to-onnx/cases/shapes';
import windows from '../../export/paddle-to-onnx/cases/windows';
import { hasCorpus } from '../../support/corpus';
import { totalText } from '../../support/cost';
import { checkRows, corpusRecovery } from '../../support/mappings';
import { checkMacs } from '../../support/operations';
import { modelOf, paddle, pir, stored } from '../../support/paddle-conversion';
import { withoutShapes } from '../../support/recovery';
import { inferred } from '../../support/shapes';

describe('in programs', () => checkRows(PROGRAM));
describe('in PIR', () => checkRows(PIR));

/** The shapes of a case's outputs, from nothing but the shapes of its inputs. */
async function resultsOf({ files, inputs }) {
  const model = withoutShapes(await modelOf(files));
  const given = Object.entries(inputs).map(([name, { shape }]) => [name, shape]);
  const { typeOf, conflicts } = inferred(model, { inputs: Object.fromEntries(given) });
  const shapes = model.graphs[model.mainGraph].outputs.map((id) => typeOf(id)?.shape);
  return { shapes, conflicts: conflicts.map(({ message }) => message) };
}

// What the converter makes of these cases gives the same results in ONNX Runtime.
const CASES = [control, elementwise, indexing, layers, reductions, shapes, windows].flat();

test.each(CASES.map((each) => [each.operators.join(), each.form, each]))(
  '%s in %s',
  async (_, form, each) => {
    const { shapes, conflicts } = await resultsOf(each);
    expect(conflicts).toEqual([]);
    Object.values(each.outputs).forEach(({ shape, isOpen }, i) => {
      // A size that is declared open may depend on the values of an input.
      const isUnknown = (axis) => isOpen && (shapes[i]?.[axis] ?? null) === null;
      const expected = shape.map((size, axis) => (isUnknown(axis) ? null : size));
      const isNumber = form === 'paddle' && shape.length === 0;
      if (shapes[i] || !isOpen) expect(shapes[i]).toEqual(isNumber ? [1] : expected);
    });
  },
);

const f32 = (...shape: number[]) => ({ type: 'float32', shape });
const i64 = (...shape: number[]) => ({ type: 'int64', shape });
const floats = (...values: number[]) => ({ type: 'FLOATS', floats: values });
const some = (...slots: string[]) => Object.fromEntries(slots.map((slot) => [slot, f32()]));
const MAP = f32(2, 14, 4, 5);

test.each([
  [
    'prior_box',
    { Input: MAP },
    {
      min_sizes: floats(8, 16),
      max_sizes: floats(16, 32),
      aspect_ratios: floats(1, 2),
      flip: true,
    },
    'Boxes Variances',
    '4×5×8×4 4×5×8×4',
  ],
  [
    'density_prior_box',
    { Input: MAP },
    { densities: [2, 1], fixed_ratios: floats(1), flatten_to_2d: true },
    'Boxes',
    '100×4',
  ],
  [
    'anchor_generator',
    { Input: MAP },
    { anchor_sizes: floats(32), aspect_ratios: floats(0.5, 1, 2) },
    'Anchors',
    '4×5×3×4',
  ],
  [
    'yolo_box',
    { X: MAP },
    { anchors: [1, 2, 3, 4], class_num: 2 },
    'Boxes Scores',
    '2×40×4 2×40×2',
  ],
  [
    'box_coder',
    { PriorBox: f32(7, 4), TargetBox: f32(3, 4) },
    { code_type: 'encode_center_size' },
    'OutputBox',
    '3×7×4',
  ],
  [
    'multiclass_nms3',
    { BBoxes: f32(2, 7, 4), Scores: f32(2, 3, 7) },
    {},
    'Out NmsRoisNum Index',
    '?×6 2 ?×1',
  ],
  ['generate_proposals_v2', { Scores: MAP }, {}, 'RpnRois RpnRoiProbs RpnRoisNum', '?×4 ?×1 2'],
  ['distribute_fpn_proposals', { FpnRois: f32(7, 4) }, {}, 'MultiFpnRois RestoreIndex', '?×4 7×1'],
  [
    'roi_align',
    { X: MAP, ROIs: f32(7, 4) },
    { pooled_height: 3, pooled_width: 2 },
    'Out',
    '7×14×3×2',
  ],
  ['reshape2', { X: MAP }, { shape: [0, -1] }, 'Out XShape', '2×280 0×2×14×4×5'],
  ['unsqueeze2', { X: f32(3, 4) }, { axes: [2, 0] }, 'Out', '1×3×4×1'],
  [
    'strided_slice',
    { Input: f32(5) },
    { axes: [0], starts: [4], ends: [-1], strides: [-1] },
    'Out',
    '?',
  ],
  ['matmul', { X: f32(2, 3), Y: f32(3, 4) }, { fused_reshape_Out: [0, 2, 2] }, 'Out', '[*]'],
  ['layer_norm', { X: MAP, Scale: f32(20) }, { begin_norm_axis: 2 }, 'Y Mean', '2×14×4×5 28'],
  ['group_norm', { X: MAP }, { groups: 7 }, 'Y Mean', '2×14×4×5 2×7'],
  ['fill_constant_batch_size_like', { Input: MAP }, { shape: [-1, 9], value: 0 }, 'Out', '2×9'],
  ['lstm', { Input: f32(9, 12), Weight: f32(3, 12) }, {}, 'Hidden Cell BatchGate', '9×3 9×3 9×12'],
  ['sequence_pool', { X: f32(9, 12) }, {}, 'Out', '?×12'],
  ['sequence_pool', { X: f32(1, 12) }, {}, 'Out', '1×12'],
  ['sequence_conv', { X: f32(9, 4), Filter: f32(12, 5) }, {}, 'Out', '9×5'],
  ['sequence_mask', { X: i64(3) }, { maxlen: 6 }, 'Y', '3×6'],
  ['softmax_with_cross_entropy', { Logits: f32(3, 7) }, {}, 'Loss Softmax', '3×1 3×7'],
])('%s gives its results', async (operator, inputs, attributes, slots, expected) => {
  const { shapes } = await resultsOf(
    paddle(operator, inputs, attributes, some(...slots.split(' '))),
  );
  expect(shapes.map(formatShape).join(' ')).toBe(expected);
});

test.each([
  [
    paddle('conv2d', { Input: MAP, Filter: f32(8, 3, 1, 1) }, { groups: 1 }, f32()),
    'the channels of 2×14×4×5 do not fit the weight 8×3×1×1: 14 is not 3',
  ],
  [
    paddle('yolo_box', { X: MAP }, { anchors: [1, 2, 3, 4], class_num: 3 }, some('Boxes')),
    '2×14×4×5 must have 16 channels, for 2 anchors and 3 classes',
  ],
  [
    pir('concat', [[f32(2, 3), f32(4, 5)], stored({ ...i64(1), values: [0] })], {}, f32()),
    '2×3 and 4×5 cannot be joined along axis 0: 3 is not 5',
  ],
])('a conflict is found (%#)', async (each, message) => {
  expect((await resultsOf(each)).conflicts).toEqual([message]);
});

describe('the MACs', () => {
  checkMacs(
    (name) => TABLE.get(name),
    [
      ['mul', '2x3x2x2, 12x5 -> 2x5', 2 * 12 * 5],
      ['matmul_v2', '2x4x3, 2x4x5 -> 2x3x5', 2 * 3 * 4 * 5, { trans_x: true }],
      ['conv2d_transpose', '1x4x5x5, 4x3x2x2 -> 1x3x10x10', 4 * 25 * 3 * 4],
      [
        'rnn',
        '5x2x3, WeightList[0]:16x3, WeightList[1]:16x4, WeightList[2]:16 -> 5x2x4',
        10 * 16 * 7,
      ],
      ['gru', '9x12, Weight:4x12 -> 9x4', 9 * 4 * 12],
      ['sequence_conv', '9x4, 12x5 -> 9x5', 9 * 12 * 5],
      ['lookup_table', '2x1, 10x4 -> 2x4', 0],
      ['multihead_matmul', '2x3x4 -> 2x3x4', undefined],
    ],
  );
  checkMacs(operatorOf, [
    ['1.deformable_conv', 'x:1x2x4x4, offset:1x2x4x4, filter:3x2x1x1 -> 1x3x4x4', 48 * 2],
    ['1.weight_only_linear', 'x:2x8, weight:3x8, _, weight_scale:6 -> 2x6', 2 * 8 * 6],
    ['1.flash_attn', '1x3x2x4, 1x5x2x4, 1x5x2x4 -> 1x3x2x4', 2 * 24 * 5],
  ]);

  test('of operands that PIR packs into a list', async () => {
    const { files } = pir('einsum', [[f32(2, 3), f32(3, 5)]], { equation: 'ij,jk' }, f32(2, 5));
    expect(totalText(await modelOf(files), 'macs')).toBe('30');
  });
});

test.skipIf(!hasCorpus)('the shapes that real models declare are recovered', async () => {
  const { contradicted, share } = await corpusRecovery('paddle', { withHints: true });
  expect(contradicted).toEqual([]);
  expect(share).toBeGreaterThanOrEqual(0.95);
});
