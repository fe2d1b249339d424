import { describe, expect, test } from 'vitest';
import { costOf } from '../../../electron/analysis/cost/cost';
import { readModel } from '../../../electron/document/open/read';
import { DIALECT } from '../../../electron/formats/geir/mapping';
import { operatorOf } from '../../../electron/formats/geir/operators';
import { finish } from '../../../electron/model/job';
import { formatShape, shapeIn } from '../../../electron/model/value-type';
import { model as network } from '../../semantics/networks/geir';
import { corpusPath, describeCorpus } from '../../support/corpus';
import { attrs, constant, data, desc, modelOf, netOutput, op } from '../../support/geir';
import { checkRows, corpusRecovery } from '../../support/mappings';
import { checkMacs } from '../../support/operations';
import { recovery } from '../../support/recovery';
import { inferred } from '../../support/shapes';
import { openGeIr } from './open';

function infer(model, inputs = {}) {
  const inference = inferred(model, { inputs });
  const typeOf = (name) => inference.typeOf(model.values.find((value) => value.name === name).id);
  return { ...inference, typeOf, shape: (name = 'y:0') => formatShape(shapeIn(typeOf(name))) };
}

const costAt = (model, inputs = {}) => finish(costOf(model, { inputs, symbols: {} })).totals;
const open = async (...ops) => (await openGeIr(modelOf(...ops))).model;
const giving = (descriptor, more = {}) => ({ outputDesc: [descriptor], ...more });
const input = (name: string, descriptor) => op(`${name} = Data`, [''], {}, giving(descriptor));
const weight = (name: string, descriptor) =>
  constant(name, descriptor, new Float32Array(descriptor.shape.dim.reduce((a, b) => a * b)));
const OPEN = giving(desc([-2]));

checkRows(DIALECT);

describeCorpus('stored shapes', () => {
  test('are recovered when hidden, but for those that a dump leaves out with its constants', async () => {
    const { contradicted, share, all } = await corpusRecovery('geir');
    const { model } = await readModel(
      corpusPath('geir', 'ge_proto_00001_AfterInsertEventNodes.txt'),
    );
    const isRandom = ({ producer }) => /random_uniform/.test(model.operations[producer].name);
    const leftOut = recovery(model).missed.filter(isRandom).length;
    expect(contradicted).toEqual([]);
    expect((share * all) / (all - leftOut)).toBeGreaterThanOrEqual(0.95);
  });
});

describe('an operator', () => {
  const sizes = (name: string, ...values: number[]) => {
    const descriptor = desc([values.length], { dtype: 'DT_INT32' });
    const value = { t: { desc: descriptor, data: Buffer.from(Int32Array.from(values).buffer) } };
    return op(`${name} = Const`, [], { value }, giving(descriptor));
  };
  const SOURCES = [
    data('x', [2, 4, 8, 6]),
    input('nhwc', desc([2, 8, 6, 4], { layout: 'NHWC' })),
    input('bare', desc([2, 8, 6, 4], { layout: 'ND' })),
    data('m', [3, 7]),
    data('rows', [3]),
    data('steps', [9, 2, 7]),
    weight('w', desc([5, 4, 3, 3])),
    weight('up', desc([4, 5, 3, 3])),
    weight('hwcn', desc([3, 3, 4, 2], { layout: 'HWCN' })),
    weight('flat', desc([3, 3, 1, 8], { layout: 'HWCN' })),
    weight('channels', desc([4])),
    weight('dense', desc([5, 7, 1, 1])),
    weight('gates', desc([12, 20])),
    sizes('size', 2, 5, 16, 12),
    sizes('halves', 2, -1),
    sizes('one', 1),
  ];
  const [TWO, SAME] = [[1, 1, 2, 2], 6];

  test.each([
    ['Conv2D', 'x w', { strides: TWO, pads: [0, 1, 2, 3], data_format: 'NHWC' }, '2×5×4×5'],
    ['Conv2D', 'nhwc hwcn', { strides: [1, 2, 2, 1], pads: [-1, -1, -1, -1] }, '2×4×3×2'],
    ['Convolution', 'bare w', { strides: [2, 2], pad_mode: SAME, format: 1 }, '2×4×3×5'],
    ['DepthwiseConv2D', 'nhwc hwcn', { padding: 'VALID' }, '2×6×4×8'],
    ['DepthwiseConv2D', 'nhwc flat', { padding: 'VALID' }, '2×6×4×8'],
    ['Conv2DBackpropInput', 'size up x', { strides: TWO }, '2×5×16×12'],
    ['Conv2DTransposeD', 'x up', { strides: TWO, input_size: [0, 0, 0, 0] }, '2×5×17×13'],
    ['ConvTranspose', 'up x size', { strides: [2, 2] }, '2×5×16×12'],
    ['MatMul', 'm dense', {}, '3×5'],
    ['FullyConnection', 'm dense', {}, '3×5'],
    ['DynamicRNN', 'steps gates', {}, '9×2×5'],
    ['BiasAdd', 'x channels', { data_format: 'NCHW' }, '2×4×8×6'],
    ['BNInference', 'x channels channels one channels channels', {}, '2×4×8×6'],
    ['Pooling', 'x', { mode: 0, window: [3, 3], stride: [2, 2], ceil_mode: 0 }, '2×4×4×3'],
    [
      'PoolingD',
      'x',
      { mode: 1, window: [3, 3], stride: [2, 2], ceil_mode: 0, pad_mode: 0 },
      '2×4×3×2',
    ],
    ['Pooling', 'x', { mode: 1, global_pooling: true }, '2×4×1×1'],
    ['Reshape', 'x halves', { axis: 1, num_axes: 1 }, '2×2×2×8×6'],
    ['Permute', 'x', { order: [1] }, '4×2×8×6'],
    ['ConcatV2', 'm m one', {}, '3×14'],
    ['Select', 'rows m m', {}, '3×7'],
    ['Interp', 'x', { height: 5, width: 7 }, '2×4×5×7'],
    ['ResizeBilinear', 'bare', { size: [5, 7], format: 0, inferred_format: 1 }, '2×5×7×4'],
    ['ReduceSumD', 'x', { axes: [1] }, '2×8×6'],
    ['ShapeN', 'x m', {}, '4'],
  ])('%s(%s) %j', async (type, names, attributes, expected) => {
    const inputs = names.split(' ').map((name) => `${name}:0`);
    const { shape, conflicts } = infer(
      await open(...SOURCES, op(`y = ${type}`, inputs, attributes, OPEN)),
    );
    expect([shape(), conflicts]).toEqual([expected, []]);
  });
});

describe('MACs', () => {
  checkMacs(
    (type) => operatorOf({ type }, false),
    [
      ['Conv2D', '1x8x8x2 NHWC, 3x3x2x6 HWCN -> 1x8x8x6', 64 * 6 * 9 * 2],
      ['DepthwiseConv2D', '1x8x8x4 NHWC, 3x3x4x1 HWCN -> 1x8x8x4', 64 * 4 * 9],
      ['Deconvolution', '1x4x5x5, 4x3x2x2 -> 1x6x10x10', 100 * 3 * 4, { groups: 2 }],
    ],
  );
});

describe('a graph', () => {
  test('carries an open batch', async () => {
    const model = await network();
    expect(infer(model, { x: [5, 3, 16, 16] }).shape()).toBe('5×10');
    expect(costAt(model, { x: [5, 3, 16, 16] })).toMatchObject({
      macs: 5 * 15104,
      parameters: 1514,
    });
  });

  test('has a conflict where an input does not fit', async () => {
    const { conflicts } = infer(await network(), { x: [1, 3, 32, 32] });
    expect(conflicts).toMatchObject([
      { message: '1×512 and 128×10 cannot be multiplied: 512 is not 128' },
    ]);
  });

  test('has a conflict where it stores a wrong shape', async () => {
    const model = await open(data('x', [2, 3]), op('y = Relu', ['x:0'], {}, giving(desc([2, 4]))));
    expect(infer(model).conflicts).toMatchObject([{ isWithStoredType: true }]);
  });

  test('from before shape inference has placeholders, which are no conflicts', async () => {
    const model = await open(
      data('x', [2, 3]),
      op('y = Cast', ['x:0'], { dst_type: 3 }, giving(desc([]))),
    );
    const { typeOf, conflicts } = infer(model);
    expect([typeOf('y:0'), conflicts]).toMatchObject([{ elementType: 'int32', shape: [2, 3] }, []]);
  });

  test('carries sizes through a branch', async () => {
    const branch = (name: string) => ({
      name,
      op: [
        data(`${name}_x`, [-1, 3]),
        op(`${name}_y = Neg`, [`${name}_x:0`], {}, OPEN),
        netOutput(`${name}_y:0`),
      ],
    });
    const choice = op('y = If', ['flag:0', 'x:0'], {}, { ...OPEN, subgraphName: ['yes', 'no'] });
    const main = { name: 'main', op: [data('flag', []), data('x', [-1, 3]), choice] };
    const { model } = await openGeIr({ graph: [main, branch('yes'), branch('no')] });
    expect(infer(model, { x: [5, 3] }).shape()).toBe('5×3');
  });
});

describe('a compiled graph', () => {
  const tiles = (layout: string, dims: number[], format: string, origin: number[]) =>
    desc(dims, { layout, attr: attrs({ origin_format: format, origin_shape: origin }) });
  const images = (channels: number, size: number) =>
    tiles('NC1HWC0', [-1, Math.ceil(channels / 16), size, size, 16], 'NHWC', [
      -1,
      size,
      size,
      channels,
    ]);
  const rows = (columns: number) =>
    tiles('FRACTAL_NZ', [Math.ceil(columns / 16), -1, 16, 16], 'ND', [-1, columns]);
  const FUSED = { _is_compiled_fusion_op: true };

  const compiled = (convolution, ...more: string[]) =>
    open(
      input('x', desc([-1, 8, 8, 3], { layout: 'NHWC' })),
      weight('filter', tiles('FRACTAL_Z', [9, 2, 16, 16], 'HWCN', [3, 3, 3, 20])),
      weight('matrix', tiles('FRACTAL_NZ', [1, 20, 16, 16], 'ND', [320, 10])),
      weight('slope', desc([1])),
      op('in = TransData', ['x:0'], {}, giving(images(3, 8))),
      op('conv = Conv2D', ['in:0', 'filter:0', ...more], convolution, giving(images(20, 4))),
      op(
        'out = TransData',
        ['conv:0'],
        {},
        giving(tiles('NHWC', [-1, 4, 4, 20], 'NHWC', [-1, 4, 4, 20])),
      ),
      // The Reshape between these two is gone.
      op(
        'flat = TransData',
        ['out:0'],
        {},
        giving(rows(320), { inputDesc: [tiles('ND', [-1, 320], 'ND', [-1, 320])] }),
      ),
      op('y = MatMulV2', ['flat:0', 'matrix:0'], {}, giving(rows(10))),
    );
  const [BATCH, MACS] = [{ x: [17, 8, 8, 3] }, 17 * (4 * 4 * 20 * 27 + 320 * 10)];

  test('shows its tiles, and counts without their padding', async () => {
    const model = await compiled({ strides: [1, 2, 2, 1], padding: 'SAME' });
    const { shape, conflicts } = infer(model, BATCH);
    expect(['conv:0', 'flat:0', 'y:0'].map(shape)).toEqual([
      '17×2×4×4×16',
      '20×2×16×16',
      '1×2×16×16',
    ]);
    expect(conflicts).toEqual([]);
    expect(costAt(model, BATCH)).toMatchObject({ macs: MACS, parameters: 540 + 3200 });
  });

  test('carries the batch through a fused kernel, which has lost its strides and gained weights', async () => {
    const model = await compiled(FUSED, '', '', 'slope:0');
    expect(infer(model).conflicts).toEqual([]);
    expect(costAt(model, BATCH)).toMatchObject({ macs: MACS, parameters: 540 + 3200 + 1 });
  });

  test('has no conflict where the compiler has rewritten an attribute', async () => {
    const result = giving(tiles('NHWC', [1, 8, 6, 3], 'NCHW', [1, 3, 8, 6]), { outputI: [0] });
    const model = await open(
      data('x', [1, 3, 8, 6]),
      op('y = TransposeD', ['x:0'], { perm: [0, 2, 3, 1] }, result),
    );
    const { shape, conflicts } = infer(model);
    expect([shape(), conflicts]).toEqual(['1×8×6×3', []]);
  });

  test('has unknown MACs where a kernel hides a product', async () => {
    const parts = { ...FUSED, _datadump_original_op_types: ['BatchMatMulV2'] };
    const model = await open(data('x'), op('y = TransData', ['x:0', 'x:0'], parts));
    expect(costAt(model).unestimated).toBe(1);
  });

  test.each([
    [
      'Conv2D',
      desc([1, 1, 8, 8, 16], { layout: 'NC1HWC0' }),
      desc([9, 1, 16, 16], { layout: 'FRACTAL_Z' }),
    ],
    [
      'MatMulV2',
      desc([1, 1, 16, 16], { layout: 'FRACTAL_NZ' }),
      desc([1, 1, 16, 16], { layout: 'FRACTAL_NZ' }),
    ],
  ])('has unknown MACs for a %s whose tiles have no original shape', async (type, x, w) => {
    const model = await open(
      input('x', x),
      weight('w', w),
      op(`y = ${type}`, ['x:0', 'w:0'], {}, giving(x)),
    );
    expect(costAt(model)).toMatchObject({ macs: 0, unestimated: 1 });
  });
});
