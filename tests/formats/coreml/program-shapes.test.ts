import { describe, expect, test } from 'vitest';
import { costOf } from '../../../electron/analysis/cost/cost';
import { withoutDefaults } from '../../../electron/analysis/types';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { PROGRAM, mappingOf } from '../../../electron/formats/coreml/program/mapping';
import { plainOperator } from '../../../electron/formats/operator-table';
import { finish } from '../../../electron/model/job';
import { inferTypes } from '../../../electron/semantics/shapes/infer';
import { arrayFeature, block, openCoreMl, openOp, programOf } from '../../support/coreml';
import { shapesOf, tensorType, zeros } from '../../support/coreml';
import { checkRows } from '../../support/mappings';
import { checkMacs } from '../../support/operations';

checkRows(PROGRAM);

checkMacs(
  (name) => ({ ...plainOperator(name), mapping: mappingOf(name) }),
  [
    ['linear', 'x:2x3x4, weight:5x4 -> 2x3x5', 6 * 4 * 5],
    ['conv_transpose', 'x:1x4x5, weight:4x3x2 -> 1x3x10', 4 * 5 * 3 * 2],
    ['matmul', 'x:4, y:2x4x5 -> 2x5', 2 * 4 * 5],
    ['scaled_dot_product_attention', 'query:2x3x4, key:2x5x4, value:2x5x6 -> 2x3x6', 30 * (4 + 6)],
  ],
);

const floats = (...shape) => tensorType('FLOAT32', shape);
const INT = { dataType: 'INT32' };
const WINDOW = { kernel_sizes: [3, 3], strides: [2, 2] };

test.each([
  [
    'conv',
    { weight: zeros(6, 2, 3, 3), groups: 2, pad_type: "'custom'", pad: [1, 0, 2, 2] },
    '2×6×9×14',
  ],
  ['conv', { weight: zeros(6, 4, 3, 3), pad_type: "'valid'", pad: [1, 1, 1, 1] }, '2×6×8×10'],
  ['conv', { weight: zeros(6, 4, 3, 3), pad_type: "'same_lower'", strides: [3, 5] }, '2×6×4×3'],
  ['conv', { weight: zeros(6, 4, 3, 3), pad_type: "'custom'" }, '2×6×?×?'],
  [
    'conv_transpose',
    { weight: zeros(4, 3, 1, 1), pad_type: "'same'", strides: [2, 2] },
    '2×3×20×24',
  ],
  ['conv_transpose', { weight: zeros(4, 3, 3, 3), strides: [2, 2], groups: 2 }, '2×6×21×25'],
  ['max_pool', { ...WINDOW, pad_type: "'valid'", ceil_mode: true }, '2×4×5×6'],
  ['avg_pool', { ...WINDOW, pad_type: "'valid'" }, '2×4×4×5'],
  ['layer_norm', { axes: [3], gamma: zeros(12) }, '2×4×10×12'],
  ['layer_norm', { axes: [1], gamma: zeros(4) }, '2×4×10×12'],
  ['reshape', { shape: [0, -1, 0] }, '4×20×12'],
  ['reshape', { shape: [0, 0, 0, 0, -1] }, '1×2×4×10×12'],
  ['squeeze', { axes: [0] }, '2×4×10×12'],
  ['pad', { pad: [1, 2] }, '2×4×10×15'],
  ['crop', { crop_height: [1, 0], crop_width: [2, 3] }, '2×4×9×7'],
  ['slice_by_size', { begin: [0, 1, 2, 3], size: [1, -1, 4, -1] }, '1×3×4×9'],
  ['upsample_bilinear', { scale_factor_height: 1.5, scale_factor_width: 2 }, '2×4×15×24'],
  ['resize', { shape: [0, 7], resized_dims: 2 }, '2×4×10×7'],
  ['pixel_shuffle', { upscale_factor: 2 }, '2×1×20×24'],
  ['space_to_batch', { block_shape: [2, 2], paddings: [1, 1, 0, 0] }, '8×4×6×6'],
  ['batch_to_space', { block_shape: [2, 1], crops: [1, 1, 0, 0] }, '1×4×18×12'],
  ['sliding_windows', { axis: -1, size: 4, stride: 3 }, '2×4×10×3×4'],
  ['crop_resize', { roi: zeros(3, 1, 4, 1, 1), target_height: 5, target_width: 6 }, '3×2×4×5×6'],
  ['crop_resize', { boxes: zeros(3, 4), target_height: 5, target_width: 6 }, '3×4×5×6'],
  ['affine', { transform_matrix: zeros(1, 6), output_height: 5, output_width: 6 }, '2×4×5×6'],
  ['reduce_argmax', {}, '2×4×10'],
  ['topk', { k: 3, axis: 1 }, '2×3×10×12'],
])('%s, case %#', async (type, args, shape) => {
  const model = programOf({ x: floats(2, 4, 10, 12) }, [openOp('y', type, { x: 'x', ...args })]);
  expect(await shapesOf(model, 'y')).toBe(shape);
});

test('reshape_like takes a slice of each reference’s shape', async () => {
  const scalars = Object.entries({ zero: 0, one: 1, no: false, yes: true }).map(([name, x]) =>
    openOp(name, 'identity', { x }),
  );
  const lists = { begins: ['zero', 'one'], ends: ['one', 'zero'], end_masks: ['no', 'yes'] };
  const reshape = openOp('y', 'reshape_like', { x: 'x', ref_tensors: ['a', 'b'], ...lists });
  const inputs = { x: floats(24), a: floats(2, 9), b: floats(9, 3, 4) };
  expect(await shapesOf(programOf(inputs, [...scalars, reshape]), 'y')).toBe('2×3×4');
});

test('a bidirectional LSTM gives both directions, and each step meets all four weights', async () => {
  const [ih, hh] = [zeros(20, 3), zeros(20, 5)];
  const weights = { weight_ih: ih, weight_hh: hh, weight_ih_back: ih, weight_hh_back: hh };
  const settings = { direction: "'bidirectional'", output_sequence: true };
  const model = programOf({ x: floats(7, 2, 3) }, [
    openOp('y h c', 'lstm', { x: 'x', ...weights, ...settings }),
  ]);
  expect(await shapesOf(model, 'y h c')).toBe('7×2×10; 2×10; 2×10');
  const cost = finish(costOf((await openCoreMl(model)).model, NO_ASSUMPTIONS));
  expect(cost.totals.macs).toBe(7 * 2 * 2 * 20 * (3 + 5));
});

test.each([
  [4, '2×6×4; 2×6×3; 2×6; 2', floats(2, 9, 3)],
  [3, '2×4×6; 2×3×6; 2×6', floats(2, 3, 9)],
])('suppression with %d results', async (count, shapes, scores) => {
  const names = ['a', 'b', 'c', 'd'].slice(0, count).join(' ');
  const suppression = openOp(names, 'non_maximum_suppression', { scores: 'scores', max_boxes: 6 });
  expect(await shapesOf(programOf({ scores }, [suppression]), names)).toBe(shapes);
});

describe('a flexible input', () => {
  const range = (lowerBound, upperBound) => ({ lowerBound, upperBound });
  const shapeRange = { sizeRanges: [range(1, 64), range(6, 6)] };
  const flexible = (...operations) =>
    programOf({ x: floats(null, 6) }, operations, {
      input: [arrayFeature('x', [8, 6], { shapeRange })],
    });
  const dense = openOp('y', 'linear', { x: 'x', weight: zeros(5, 6) });

  test('has its default shape, or the one that is set', async () => {
    expect(await shapesOf(flexible(dense), 'x y')).toBe('8×6; 8×5');
    expect(await shapesOf(flexible(dense), 'x y', { x: [3, 6] })).toBe('3×6; 3×5');
    const { model } = await openCoreMl(flexible(dense));
    const cost = finish(costOf(model, NO_ASSUMPTIONS));
    expect([cost.totals.macs, cost.defaulted]).toEqual([8 * 6 * 5, ['x = 8×6']]);
  });

  test('stays open for a signature', async () => {
    const { model } = await openCoreMl(flexible(dense));
    const { typeOf } = finish(inferTypes(model, withoutDefaults(model, NO_ASSUMPTIONS)));
    expect(typeOf(model.graphs[0].outputs[0]).shape[0]).not.toBe(8);
  });

  test('is in conflict at a size that does not fit', async () => {
    expect(await shapesOf(flexible(dense), 'y', { x: [3, 7] })).toMatch(/3×7 and 6×5 cannot be/);
  });

  test('has its sizes followed through scalars and interleaved lists', async () => {
    const model = flexible(
      openOp('sizes', 'shape', { x: 'x' }, INT),
      openOp('rows', 'gather', { x: 'sizes', indices: 0, axis: 0 }, INT),
      openOp('two', 'identity', { x: 2 }, INT),
      openOp('front', 'concat', { values: ['rows', 'two'], axis: 0 }, INT),
      openOp('all', 'concat', { values: ['front', 'sizes'], axis: 0, interleave: true }, INT),
      openOp('y', 'fill', { shape: 'all' }),
    );
    expect(await shapesOf(model, 'y')).toBe('8×8×2×6');
  });

  test('goes through branches, loops and lists', async () => {
    const branch = (name) => block([openOp(name, 'relu', { x: 'x' })]);
    const list = { outputType: { listType: { type: floats(null, 6) } } };
    const goesOn = block([openOp('more', 'random_bernoulli', { shape: [1] })], ['carried']);
    const body = block([openOp('next', 'tanh', { x: 'carried' })], ['carried']);
    const model = flexible(
      openOp('either', 'cond', { pred: 'x' }, { blocks: [branch('yes'), branch('no')] }),
      openOp('looped', 'while_loop', { loop_vars: 'either' }, { blocks: [goesOn, body] }),
      openOp('empty', 'make_list', {}, list),
      openOp('filled', 'list_write', { ls: 'empty', index: 0, value: 'looped' }, list),
      openOp('y', 'list_gather', { ls: 'filled', indices: [0, 0] }),
    );
    expect(await shapesOf(model, 'either next y', { x: [3, 6] })).toBe('3×6; 3×6; 2×3×6');
  });
});

test('a state is read as its tensor, and takes only data of its shape', async () => {
  const inputs = { kept: { stateType: { wrappedType: floats(2, 4) } }, x: floats(3, 4) };
  const model = programOf(inputs, [
    openOp('', 'write_state', { input: 'kept', data: 'x' }),
    openOp('y', 'read_state', { input: 'kept' }),
  ]);
  expect(await shapesOf(model, 'y')).toBe(
    '2×4; 3×4 cannot be written to a state of 2×4: 2 is not 3',
  );
});

test('a read of a state waits for the last write to that state', async () => {
  const state = { stateType: { wrappedType: floats(2, 4) } };
  const { model } = await openCoreMl(
    programOf({ keys: state, values: state, x: floats(2, 4) }, [
      openOp('before', 'read_state', { input: 'keys' }),
      openOp('', 'write_state', { input: 'keys', data: 'x' }),
      openOp('other', 'read_state', { input: 'values' }),
      openOp('after', 'read_state', { input: 'keys' }),
    ]),
  );
  expect(model.operations.map(({ controlInputs }) => controlInputs)).toEqual([[], [], [], [1]]);
});
