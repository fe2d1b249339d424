import { describe, expect, test } from 'vitest';
import { costOf } from '../../../electron/analysis/cost/cost';
import { formsOf } from '../../../electron/analysis/weights/stored';
import { DIALECT } from '../../../electron/formats/tensorflow/mapping';
import { finish } from '../../../electron/model/job';
import { formatShape, shapeIn } from '../../../electron/model/value-type';
import { model as network } from '../../semantics/networks/tensorflow';
import { hasCorpus } from '../../support/corpus';
import { checkRows, corpusRecovery } from '../../support/mappings';
import { valueNamed } from '../../support/onnx';
import { inferred } from '../../support/shapes';
import { FLOAT, attributes, call, constant, definition, func } from '../../support/tensorflow';
import { integers, node, openGraph, placeholder, shape, types } from '../../support/tensorflow';
import { variable } from '../../support/tensorflow';
import { allOf } from '../../support/tensors';

checkRows(DIALECT);

const op = (text: string, plain = {}) => node(text, attributes({ T: FLOAT, ...plain }));
const ops = (...texts: string[]) => texts.map((text) => op(text));
const weight = (name: string, ...sizes: number[]) => constant(name, 'DT_FLOAT', sizes);

async function analysed(nodes, functions = [], inputs = {}) {
  const { model } = await openGraph(nodes, functions);
  const { typeOf, conflicts, conditionalConflicts } = inferred(model, { inputs });
  const { macs, unestimated } = finish(costOf(model, { inputs, symbols: {} })).totals;
  return {
    y: formatShape(shapeIn(typeOf(valueNamed(model, 'y').id))),
    macs: unestimated > 0 ? undefined : macs,
    conflicts: conflicts.map(({ message }) => message),
    conditional: conditionalConflicts.length,
  };
}

/** In `Tile(2x3, <1,2>)`, sizes stand for a placeholder, `<1,2>` for a list and `#1` for a scalar. */
function sketch(text: string, plain = {}) {
  const [, name, list] = /^(\w+)\((.*)\)$/.exec(text);
  const operands = list.split(', ').map((each, i) => {
    const numbers = each.match(/-?\d+/g).map(Number);
    if (each.startsWith('#')) return integers(`v${i}`, numbers[0]);
    return each.startsWith('<') ? integers(`v${i}`, numbers) : placeholder(`v${i}`, ...numbers);
  });
  return [...operands, op(`y = ${name}(${operands.map((each) => each.name).join(', ')})`, plain)];
}

const VALID = { strides: [1, 1, 1, 1], padding: 'VALID' };
const HALVING = { strides: [1, 2, 2, 1], padding: 'SAME' };
const EXPLICIT = { ...VALID, padding: 'EXPLICIT', explicit_paddings: [0, 0, 1, 2, 0, 1, 0, 0] };
const PADS = '<0,0,1,1,1,1,0,0>';

test.each([
  ['Conv2D(1x6x6x4, 3x3x4x8)', HALVING, '1×3×3×8', 72 * 36],
  ['Conv2D(1x6x6x4, 3x3x2x8)', EXPLICIT, '1×7×5×8', 280 * 18],
  ['Conv2D(1x4x6x6, 3x3x4x8)', { ...VALID, data_format: 'NCHW' }, '1×8×4×4', 128 * 36],
  ['Conv(1x6x4, 3x4x8)', { strides: [1, 1, 1], padding: 'VALID' }, '1×4×8', 32 * 12],
  ['DepthwiseConv2dNative(1x6x6x4, 3x3x4x2)', VALID, '1×4×4×8', 128 * 9],
  ['_FusedConv2D(1x6x6x4, 3x3x4x8, 8)', { ...VALID, fused_ops: ['BiasAdd'] }, '1×4×4×8', 128 * 36],
  [`FusedPadConv2D(1x6x6x4, ${PADS}, 3x3x4x2)`, VALID, '1×6×6×2', 72 * 36],
  [`FusedResizeAndPadConv2D(1x6x6x4, <2,3>, ${PADS}, 3x3x4x2)`, VALID, '1×2×3×2', 12 * 36],
  ['Conv2DBackpropInput(<1,12,11,5>, 2x2x5x4, 1x6x6x4)', HALVING, '1×12×11×5', 144 * 20],
  ['Conv2DBackpropInput(<1,12,12,6>, 2x2x3x4, 1x6x6x4)', HALVING, '1×12×12×6', 144 * 12],
  ['Conv2DBackpropFilter(1x6x6x4, <3,3,4,8>, 1x4x4x8)', VALID, '3×3×4×8', 128 * 36],
  ['MatMul(4x3, 5x4)', { transpose_a: true, transpose_b: true }, '3×5', 60],
  ['BatchMatMulV2(2x6x4, 7x4)', { adj_y: true }, '2×6×7', 84 * 4],
  ['BlockLSTM(#5, 5x2x4, 2x3, 2x3, 7x12, 3, 3, 3, 12)', {}, '5×2×3', 10 * 84],
  ['GRUBlockCell(2x4, 2x3, 7x6, 7x3, 6, 3)', {}, '2×3', 2 * 63],
  ['CudnnRNN(5x2x4, 2x2x3, 2x2x3, 216)', { direction: 'bidirectional' }, '5×2×6', undefined],
  ['MaxPool(1x5x5x4)', { ...HALVING, ksize: [1, 3, 3, 1] }, '1×3×3×4', 0],
  ['MaxPool(1x5x5x4)', { ...VALID, ksize: [1, 1, 1, 2] }, '[*]', 0],
  ['BiasAdd(1x4x6x6, 4)', { data_format: 'NCHW' }, '1×4×6×6', 0],
  ['Select(2, 2x3, 2x3)', {}, '2×3', 0],
  ['ConcatV2(2x3, 2x4, #-1)', {}, '2×7', 0],
  ['Sum(2x3x4, <0,-1>)', { keep_dims: true }, '1×3×1', 0],
  [
    'StridedSlice(2x6, <0,0>, <0,0>, <1,-2>)',
    { shrink_axis_mask: 1, begin_mask: 2, end_mask: 2 },
    '3',
    0,
  ],
  ['ResizeBilinear(1x6x6x4, <2,3>)', {}, '1×2×3×4', 0],
  [
    'ExtractImagePatches(1x6x6x4)',
    { ...HALVING, ksizes: [1, 3, 3, 1], rates: [1, 1, 1, 1] },
    '1×3×3×36',
    0,
  ],
  ['AudioSpectrogram(384x1)', { window_size: 100, stride: 30 }, '1×10×65', 0],
  ['RFFT2D(2x6x6, <4,8>)', {}, '2×4×5', 0],
  ['Bitcast(2x3)', { type: { type: 'DT_UINT8' } }, '2×3×4', 0],
  ['SegmentSum(3x4, 3)', {}, '?×4', 0],
  ['SegmentSum(3x4, <0,0,1>)', {}, '2×4', 0],
  ['UnsortedSegmentSum(3x4, 3, #7)', {}, '7×4', 0],
  ['NonMaxSuppressionV3(9x4, 9, #5, 1, 1)', {}, '?', 0],
  ['NonMaxSuppressionV4(9x4, 9, #5, 1, 1)', { pad_to_max_output_size: true }, '5', 0],
  ['CombinedNonMaxSuppression(1x9x1x4, 1x9x2, #3, #10, 1, 1)', { pad_per_class: true }, '1×6×4', 0],
  [
    'ParseExample(5, 1)',
    { Tdense: types(1), dense_shapes: { list: { shape: [shape(2, 3)] } } },
    '5×2×3',
    0,
  ],
  ['Novel(2x3, 3x4)', {}, '[*]', undefined],
])('%s', async (text, plain, y, macs) => {
  expect(await analysed(sketch(text, plain))).toMatchObject({ y, macs, conflicts: [] });
});

test('a frozen graph has MACs, at the batch that is given', async () => {
  const { totals } = finish(
    costOf(await network(), { inputs: { x: [3, 16, 16, 3] }, symbols: {} }),
  );
  expect(totals).toMatchObject({ macs: 3 * 15_104, parameters: 1514, unestimated: 0 });
});

test('channels that do not fit a filter are a conflict', async () => {
  const { conflicts } = await analysed(sketch('Conv2D(1x6x6x4, 3x3x3x8)', VALID));
  expect(conflicts).toEqual([expect.stringContaining('4 does not divide by 3')]);
});

describe('a batch of 5', () => {
  const START = [placeholder('x', -1, 4), weight('w', 4, 4), integers('zero', 0)];
  const at5 = (nodes, functions = []) => analysed([...START, ...nodes], functions, { x: [5, 4] });
  const product = (name: string) =>
    definition(`${name}(v, a)`, ops('p = MatMul(a, v)'), ['p:product:0']);

  test('goes through nested calls, past the variables among their arguments', async () => {
    const read = ops('r = ReadVariableOp(v)', 'p = MatMul(a, r:value:0)');
    const functions = [
      definition('outer(&v, a)', [call('c = inner(v, a)')], ['c:output:0']),
      definition('inner(&v, a)', read, ['p:product:0']),
    ];
    const nodes = [variable('kernel', 4, 7), call('y = outer(kernel, x)')];
    expect(await at5(nodes, functions)).toMatchObject({ y: '5×7', macs: 140 });
  });

  test('goes into branches that two operations share', async () => {
    const branches = { then_branch: func('one'), else_branch: func('other'), Tout: types(1) };
    const nodes = [
      placeholder('c'),
      op('z = If(c, w, x)', branches),
      op('y = If(c, w, z)', branches),
    ];
    const functions = [product('one'), product('other')];
    expect(await at5(nodes, functions)).toMatchObject({ y: '5×4', macs: 160 });
  });

  test('takes the case that a constant picks', async () => {
    const branches = { list: { func: [{ name: 'one' }, { name: 'other' }] } };
    const functions = [product('one'), definition('other(v, a)', [], ['v'])];
    const nodes = [op('y = Case(zero, w, x)', { branches, Tout: types(1) })];
    expect(await at5(nodes, functions)).toMatchObject({ y: '5×4', macs: 80 });
  });

  test('comes out of a list that a loop fills', async () => {
    const body = [
      integers('one', 1),
      ...ops('j = AddV2(i, one:output:0)', 'p = MatMul(a, v)'),
      op('s = TensorListSetItem(list, i, p:product:0)'),
    ];
    const functions = [
      definition('go(i, n, v, a, &list)', ops('r = Less(i, n)'), ['r:z:0']),
      definition('on(i, n, v, a, &list)', body, [
        'j:z:0',
        'n',
        'v',
        'p:product:0',
        's:output_handle:0',
      ]),
    ];
    const T = { list: { type: ['DT_INT32', 'DT_INT32', 'DT_FLOAT', 'DT_FLOAT', 'DT_VARIANT'] } };
    const nodes = [
      ...[integers('three', 3), integers('item', [-1, 4])],
      op('empty = TensorListReserve(item, three)'),
      op('loop = While(zero, three, w, x, empty)', { cond: func('go'), body: func('on'), T }),
      op('y = TensorListStack(loop:4, item)'),
    ];
    expect(await at5(nodes, functions)).toMatchObject({ y: '3×5×4', macs: 3 * 80 });
  });

  const carried = (name: string, first: string, next: string) => [
    op(`${name}/enter = Enter(${first})`),
    op(`${name}/merge = Merge(${name}/enter, ${name}/next)`, { N: 2 }),
    ...ops(`${name} = Switch(${name}/merge, go)`, `${name}/next = NextIteration(${next})`),
  ];
  const CYCLE = [placeholder('c'), op('go = LoopCond(c)')];

  test('comes out of an array that a cycle fills', async () => {
    const nodes = [
      ...[...CYCLE, integers('three', 3), integers('all', [0, 1, 2])],
      ...[...carried('a', 'x', 'p'), ...carried('flow', 'array:1', 'write')],
      ...ops('array = TensorArrayV3(three)', 'p = MatMul(a:1, w)', 'end = Exit(flow)'),
      op('write = TensorArrayWriteV3(array, zero, p, flow:1)'),
      op('y = TensorArrayGatherV3(array, all, end)'),
    ];
    expect(await at5(nodes)).toMatchObject({ y: '3×5×4', macs: 80 });
  });

  test('counts the rounds of a cycle whose limit is computed from it', async () => {
    const nodes = [
      ...[integers('one', 1), ...carried('i', 'zero', 'j'), ...carried('a', 'x', 'p')],
      ...ops('sizes = Shape(x)', 'limit = Max(sizes, zero)', 'less = Less(i/merge, limit)'),
      ...ops('go = LoopCond(less)', 'j = AddV2(i:1, one)', 'p = MatMul(a:1, w)', 'y = Exit(a)'),
    ];
    expect(await at5(nodes)).toMatchObject({ y: '5×4', macs: 5 * 80 });
  });

  test('is not known after a cycle that grows it', async () => {
    const grown = ops('longer = ConcatV2(a:1, x, zero)', 'y = Exit(a)');
    expect((await at5([...CYCLE, ...carried('a', 'x', 'longer'), ...grown])).y).toBe('?×4');
  });

  const either = (whenFalse: string) => [
    ...ops('s = Switch(x, c)', `no = ${whenFalse}`, 'yes = Relu(s:1)'),
    op('y = Merge(no, yes)', { N: 2 }),
  ];
  const TRUE = constant('c', 'DT_BOOL', [], { boolVal: [true] });

  test.each([
    ['an open condition', placeholder('c'), 'ConcatV2(s, s, zero)', { y: '?×4' }],
    ['a constant condition', TRUE, 'ConcatV2(s, s, zero)', { y: '5×4' }],
    ['a side that cannot run', placeholder('c'), 'MatMul(s, s)', { conditional: 1 }],
    ['a side that need not', TRUE, 'MatMul(s, s)', { y: '5×4', conditional: 0 }],
  ])('is merged after %s', async (_, condition, whenFalse, expected) => {
    const nodes = [condition, ...either(whenFalse)];
    expect(await at5(nodes)).toMatchObject({ ...expected, conflicts: [] });
  });
});

// The numbers are those that TensorFlow 2.19 gives.
test.each([
  ['DT_QUINT8', 'MIN_COMBINED', [0, 100, 255], [-1.3, -0.0058823, 2]],
  ['DT_QUINT8', 'MIN_FIRST', [0, 100, 255], [-1.2941176, 0, 2.0058823]],
  ['DT_QUINT8', 'SCALED', [0, 100, 255], [0, 0.7843138, 2]],
  ['DT_QINT8', 'MIN_COMBINED', [-128, 3, 127], [-1.3, 0.3952941, 2]],
  ['DT_QINT8', 'MIN_FIRST', [-128, 3, 127], [-1.2941176, 0.4011765, 2.0058823]],
  ['DT_QINT8', 'SCALED', [-128, 3, 127], [-2.015748, 0.0472441, 2]],
])('codes of %s are dequantized by %s', async (type, mode, intVal, reals) => {
  const { model } = await openGraph([
    constant('codes', type, [3], { intVal }),
    constant('min', 'DT_FLOAT', [], { floatVal: [-1.3] }),
    constant('max', 'DT_FLOAT', [], { floatVal: [2] }),
    op('y = Dequantize(codes, min, max)', { T: { type }, mode }),
  ]);
  const { dequantized } = formsOf(model, valueNamed(model, 'codes'));
  expect(allOf(dequantized)).toEqual(reals.map((real) => expect.closeTo(real, 5)));
});

test.skipIf(!hasCorpus)('the shapes that real models store are recovered', async () => {
  const { contradicted, share } = await corpusRecovery('tensorflow');
  expect(contradicted).toEqual([]);
  expect(share).toBeGreaterThanOrEqual(0.95);
});
