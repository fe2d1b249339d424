import { describe, expect, test } from 'vitest';
import { KERNELS } from '../../../electron/formats/executorch/mapping';
import { formatShape, formatType } from '../../../electron/model/value-type';
import { model as network } from '../../semantics/networks/executorch';
import { hasCorpus } from '../../support/corpus';
import { totalText } from '../../support/cost';
import { MethodWriter, int, tensor } from '../../support/executorch';
import { checkRows, corpusRecovery } from '../../support/mappings';
import { withoutShapes } from '../../support/recovery';
import { inferred } from '../../support/shapes';

checkRows(KERNELS);

const TYPES = { f: 6, i: 4, b: 11, u: 0 };
const TENSOR = /^([fibu])((?:\d+x?)*)$/;
const sizesIn = (text: string) => text.split(/[x×]/).filter(Boolean).map(Number);

/** One call, in which `f2x3`, `i2`, `b2` and `u2` are inputs of floats, integers, bools and bytes. */
function callOf(name: string, args: unknown[], results: string) {
  const method = new MethodWriter();
  const passed = (argument) => {
    if (Array.isArray(argument)) return argument.map(passed);
    const [, type, sizes] = (typeof argument === 'string' && TENSOR.exec(argument)) || [];
    return type ? method.input(sizesIn(sizes), { type: TYPES[type] }) : argument;
  };
  const written = results.split(' ').map((each) => tensor(sizesIn(each.replace(/scalar|\?/, ''))));
  return method.model(method.call(`aten::${name}`, args.map(passed), ...written));
}

const [IMAGE, X] = ['f1x4x7x7', 'f2x3x4'];
const HEADS = ['f1x3x8x4', 'f1x9x2x4', 'f1x9x2x4'];

// prettier-ignore
test.each([
  ['convolution', [IMAGE, 'f6x2x3x3', null, [2, 2], [1, 1], [1, 1], false, [0, 0], 2], '1×6×4×4', 96 * 18],
  ['convolution', ['f1x4x5', 'f4x6x2', 'f6', [2], [0], [1], true, [1], 1], '1×6×11', 20 * 12],
  ['addmm', ['f5', 'f3x4', 'f4x5', 1, 1], '3×5', 60],
  ['bmm', [X, 'f2x4x5'], '2×3×5', 120],
  ['linear', [X, 'f5x4', null], '2×3×5', 120],
  ['mixed_linear', ['f3x4', 'f5x4', 'f5x2', null, null], '3×5', 60],
  ['custom_sdpa', [...HEADS, 0, null, 0.5, true, null], '1×3×8×4', 2 * 96 * 9],
  ['sdpa_with_kv_cache', ['f1x3x8x4', 'f1x3x2x4', 'f1x3x2x4', ...HEADS.slice(1), 0, 3, null, 0.5, true, null], '1×3×8×4', 2 * 96 * 9],
  ['quantized_depthwise_conv2d', [IMAGE, 'f1x3x2x8', null, [1, 1], [0, 0], [1, 1], 2, 0], '1×8×5×6', 240 * 6],
  ['embedding', ['f9x4', 'i2x3', -1, false, false], '2×3×4'],
  ['embedding_4bit', ['u9x4', 'f9', null, -8, 7, 'i3'], '3×8'],
  ['max_pool2d_with_indices', ['f4x7x7', [2, 2], [], [0, 0], [1, 1], true], '4×4×4 4×4×4'],
  ['native_layer_norm', [X, [3, 4], null, null, 0.5], '2×3×4 2×1×1 2×1×1'],
  ['native_group_norm', [IMAGE, null, null, 1, 4, 49, 2, 0.5], '1×4×7×7 1×2 1×2'],
  ['add', [X, 'f3x1', 2], '2×3×4'],
  ['rsub', [X, 1, 1], '2×3×4'],
  ['div', [X, 2, 'trunc'], '2×3×4'],
  ['clamp', [X, 0, null], '2×3×4'],
  ['masked_fill', [X, 'b4', 0], '2×3×4'],
  ['mean', [X, null, true, null], '1×1×1'],
  ['mean', [X, null], 'scalar'],
  ['sum', ['f', [0], false, null], 'scalar'],
  ['any', [X, [], false], '2×3×4'],
  ['max', [X, 1, false], '2×4 2×4'],
  ['topk', [X, 2, -1, true, true], '2×3×2 2×3×2'],
  ['squeeze_copy', ['f1x3x1', [0, 1]], '3×1'],
  ['transpose_copy', [X, 0, -1], '4×3×2'],
  ['expand_copy', ['f3x1', [2, -1, 4], false], '2×3×4'],
  ['repeat', ['f3', [2, 2]], '2×6'],
  ['cat', [[X, 'f2x1x4'], 1], '2×4×4'],
  ['split_copy', [X, 2, 1], '2×2×4 2×1×4'],
  ['slice_copy', [X, 2, 1, null, 2], '2×3×2'],
  ['select_copy', [X, 1, -1], '2×4'],
  ['index_select', [X, 1, 'i'], '2×1×4'],
  ['constant_pad_nd', [X, [1, 2, 0, -1], 0], '2×2×7'],
  ['pad', [X, [0, 0, 1, 0], [0, 0, 0, 2], 0], '2×4×6'],
  ['upsample_nearest2d', [IMAGE, null, [1.5, 2]], '1×4×10×14'],
  ['pixel_shuffle', [IMAGE, 2], '1×1×14×14'],
  ['glu', [X, -1], '2×3×2'],
  ['index', [X, [null, 'i5x1', 'i6']], '2×5×6'],
  ['index', [X, ['i5', null, 'i5']], '5×3'],
  ['index', [X, ['b2x3']], '?×4'],
  ['arange', [2, 9, 3], '3'],
  ['full_like', [X, 1, null], '2×3×4'],
  ['choose_qparams_per_token_asymmetric', [X, 1], '2×3×1 2×3×1'],
])('%s%j', async (name, args, expected, macs = 0) => {
  const model = await callOf(name, args, expected);
  const { typeOf } = inferred(withoutShapes(model));
  const shapes = model.graphs[0].outputs.map((id) => formatShape(typeOf(id).shape));
  expect(shapes.join(' ')).toBe(expected);
  expect(totalText(model, 'macs')).toBe(String(macs));
});

test('a kernel that only has a known name is not guessed at', async () => {
  const model = await callOf('linear', [X, 'f7x7', null, 1], '2×9');
  expect([inferred(model).conflicts, totalText(model, 'macs')]).toEqual([[], 'unknown']);
});

test('a conflict is found, also with a static shape', async () => {
  const messages = async (...call) =>
    inferred(await callOf(...call)).conflicts.map(({ message }) => message);
  expect(await messages('mm', ['f2x3', 'f4x5'], '2×5')).toEqual([
    '2×3 and 4×5 cannot be multiplied: 3 is not 4',
  ]);
  expect(await messages('relu', ['f2'], '3')).toEqual([
    '“#1” is stored as float32 3, but the operation gives float32 2',
  ]);
});

test('a network has its MACs and parameters', async () => {
  const model = await network();
  expect([totalText(model, 'macs'), totalText(model, 'parameters')]).toEqual(['15104', '1514']);
});

test('a packed table counts by its codes, and its scales not at all', async () => {
  const method = new MethodWriter();
  const table = method.slot(tensor([3, 2], { buffer: 1, type: TYPES.u }));
  const args = [table, method.weight(3), null, -8, 7, method.input([1], { type: TYPES.i })];
  const model = await method.model(method.call('q::embedding_4bit', args, tensor([1, 4])));
  expect(totalText(model, 'parameters')).toBe('12');
});

describe('with dynamic shapes', () => {
  const dynamic = { dynamism: 1 };
  const typesOf = (model, inputs = {}) => {
    const { typeOf, conflicts } = inferred(model, { inputs });
    return [...model.graphs[0].outputs.map((id) => formatType(typeOf(id), 'short')), ...conflicts];
  };

  test('the bounds hold until the real sizes are set', async () => {
    const method = new MethodWriter();
    const x = method.input([8, 6], dynamic);
    const [length] = method.call('aten::sym_size', [x, 0], int(0));
    const [rows] = method.call('executorch_prim::mul', [length, 3], int(0));
    const model = await method.model(
      method.call('executorch_prim::et_view', [x, [rows, 2]], tensor([24, 2], dynamic)),
    );
    expect(typesOf(model)).toEqual(['f32 ≤ 24×2']);
    expect(typesOf(model, { '#0': [5, 6] })).toEqual(['f32 15×2']);
  });

  test('bounds that differ are no conflict', async () => {
    const method = new MethodWriter();
    const [x, position] = [method.input([7], dynamic), method.input([1], { type: TYPES.i })];
    const [end] = method.call('aten::_local_scalar_dense', [position], int(0));
    const [mask] = method.call(
      'aten::slice_copy',
      [method.weight(8), 0, 0, end, 1],
      tensor([8], dynamic),
    );
    const [sum] = method.call('aten::add', [x, mask, 1], tensor([9], dynamic));
    expect(typesOf(await method.model([mask, sum]))).toEqual(['f32 ≤ 8', 'f32 ≤ 9']);
  });
});

test.skipIf(!hasCorpus)('the shapes that real models store are recovered', async () => {
  const { contradicted, share } = await corpusRecovery('executorch', { withHints: true });
  expect(contradicted).toEqual([]);
  expect(share).toBeGreaterThanOrEqual(0.95);
});
