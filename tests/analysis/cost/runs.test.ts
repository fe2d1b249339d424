import { describe, expect, test } from 'vitest';
import { costOf } from '../../../electron/analysis/cost/cost';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { finish } from '../../../electron/model/job';
import { input, layer, openFiles, openNet } from '../../support/caffe';
import { totalText } from '../../support/cost';
import * as et from '../../support/executorch';
import { onnxModel, operationNamed } from '../../support/onnx';
import * as paddle from '../../support/paddle';
import * as tf from '../../support/tensorflow';

const macsOf = ({ model }) => totalText(model, 'macs');

describe('in ONNX', () => {
  const HEAD = `input x: float32[1, 2], n: int64[]; weight w: float32[2, 2]; weight yes: bool[] = [1]
    weight five: int64[] = [5]; weight zero: int64[] = [0]; weight two: int64[] = [2]`;
  const loop = (limit, test = 'go = Identity(c)') => `
    k, y = Loop(${limit}, yes, zero, x, body={
      input i: int64[], c: bool[], j: int64[], a: float32[1, 2]
      inner: b = MatMul(a, w); next = Add(j, two); ${test}; output go, next, b })`;

  test.each([
    ['a constant count', loop('five'), '20'],
    ['a count of 0', loop('zero'), '0'],
    [
      'a count that is a size',
      `s = Shape(x); m = Gather(s, one); weight one: int64[] = [1]; ${loop('m')}`,
      '8',
    ],
    ['a counter: 0, 2, 4', loop('_', 'go = Less(next, five)'), '12'],
    ['a counter and a lower limit', loop('two', 'go = Less(next, five)'), '8'],
    ['a count that is given', loop('n'), '≥ 4'],
    ['a condition that may end it early', loop('five', 'go = Less(next, n)'), '≥ 4'],
    [
      'a scan',
      `input all: float32[7, 1, 2]
       y = Scan(all, num_scan_inputs=1, body={ input a: float32[1, 2]; b = MatMul(a, w); output b })`,
      '28',
    ],
    ['a dead node', 'y = MatMul(x, w); dead = MatMul(y, w)', '4'],
  ])('with %s', (_, nodes, macs) => {
    expect(totalText(onnxModel(`${HEAD}; ${nodes}; output y`), 'macs')).toBe(macs);
  });

  test('an operation in a loop has the work of all rounds', () => {
    const model = onnxModel(`${HEAD}; ${loop('five')}; output y`);
    const { macs } = finish(costOf(model, NO_ASSUMPTIONS)).figures;
    expect(macs.byLeaf[operationNamed(model, 'inner').id]).toBe(20);
  });
});

describe('in TensorFlow', () => {
  const { node, shaped } = tf;
  const number = (name, value) => tf.constant(name, 'DT_INT32', [], { intVal: [value] });
  const START = [
    tf.placeholder('x', 1, 2),
    tf.constant('w', 'DT_FLOAT', [2, 2]),
    number('zero', 0),
    number('three', 3),
  ];
  const product = (text) => node(text, shaped(1, 2));

  test('only what the signature fetches runs', async () => {
    const nodes = [...START, product('a = MatMul(x, w)'), product('b = MatMul(x, w)')];
    const signatureDef = {
      serving_default: tf.signature({ x: 'x:0' }, { y: 'a:0' }),
      other: tf.signature({ x: 'x:0' }, { y: 'b:0' }),
    };
    expect(macsOf(await tf.openSavedModel({ graphDef: tf.graph(nodes), signatureDef }))).toBe('4');
  });

  const functions = [
    tf.definition('go(i, n, a, v)', [node('r = Less(i, n)')], ['r:z:0']),
    tf.definition(
      'on(i, n, a, v)',
      [
        number('one', 1),
        node('j = AddV2(i, one:output:0)'),
        product('p = Neg(a)'),
        product('b = MatMul(p:y:0, v)'),
      ],
      ['j:z:0', 'n', 'b:product:0', 'v'],
    ),
  ];
  const loop = (name, limit) =>
    node(`${name} = While(zero, ${limit}, x, w)`, {
      cond: tf.func('go'),
      body: tf.func('on'),
      T: tf.types(4),
    });

  test.each([
    ['a counted loop', [loop('y', 'three')], '12'],
    ['a loop with a given limit', [tf.placeholder('n'), loop('y', 'n')], '≥ 4'],
    ['two loops with one body', [loop('y', 'three'), loop('z', 'three')], '24'],
  ])('%s', async (_, nodes, macs) => {
    expect(macsOf(await tf.openGraph([...START, ...nodes], functions))).toBe(macs);
  });

  test('a loop that is written as a cycle', async () => {
    const carried = (name, initial, next) => [
      node(`${name}/enter = Enter(${initial})`),
      node(`${name}/merge = Merge(${name}/enter, ${name}/next)`, { N: { i: 2 } }),
      node(`${name} = Switch(${name}/merge, go)`),
      node(`${name}/next = NextIteration(${next})`),
    ];
    const nodes = [
      ...[...START, number('one', 1), ...carried('i', 'zero', 'j'), ...carried('a', 'x', 'b')],
      ...[
        'limit = Enter(three)',
        'less = Less(i/merge, limit)',
        'go = LoopCond(less)',
        'j = AddV2(i:1, one)',
        'y = Exit(a)',
      ].map((each) => node(each)),
      ...['p = Identity(a:1)', 'b = MatMul(p, w)'].map(product),
    ];
    expect(macsOf(await tf.openGraph(nodes))).toBe('12');
  });

  test('one side of a switch runs', async () => {
    const nodes = [
      ...[
        ...START,
        tf.placeholder('c'),
        node('s = Switch(x, c)'),
        node('y = Merge(a, d)', { N: { i: 2 } }),
      ],
      ...[
        'no = Identity(s)',
        'yes = Identity(s:1)',
        'a = MatMul(no, w)',
        'b = MatMul(yes, w)',
        'd = MatMul(b, w)',
      ].map(product),
    ];
    expect(macsOf(await tf.openGraph(nodes))).toBe('8');
  });
});

describe('in Paddle', () => {
  const { op, runs } = paddle;
  const vars = [
    ...['x', 'y', 'z', 'r'].map((name) => paddle.variable(name, [1, 2])),
    ...['c', 'd', 'i', 'n'].map((name) => paddle.variable(name, [1], 'INT64')),
    paddle.weight('w', [2, 2]),
  ];
  const product = (from, to) => op('matmul_v2', { X: from, Y: 'w' }, { Out: to });
  const open = (ops, ...blocks) =>
    openFiles({
      'm.pdmodel': paddle.programBytes(
        { vars, ops: [paddle.feed('x'), ...ops, paddle.fetch('r')] },
        ...blocks.map((each) => ({ ops: each })),
      ),
    });

  test('one of two conditional blocks runs', async () => {
    const ops = [
      paddle.feed('c', 1),
      op('conditional_block', { Cond: 'c' }, { Out: 'y' }, runs(1)),
      op('logical_not', { X: 'c' }, { Out: 'd' }),
      op('conditional_block', { Cond: 'd' }, { Out: 'z' }, runs(2)),
      op('select_input', { X: 'y z', Mask: 'c' }, { Out: 'r' }),
    ];
    expect(
      macsOf(await open(ops, [product('x', 'y')], [product('x', 'z'), product('z', 'z')])),
    ).toBe('8');
  });

  test('a counted loop runs that often', async () => {
    const number = (name, value) =>
      op('fill_constant', {}, { Out: name }, { value, shape: [1], dtype: 3 });
    const less = op('less_than', { X: 'i', Y: 'n' }, { Out: 'c' });
    const loop = op('while', { Condition: 'c', X: 'x i n' }, { Out: 'i c r' }, runs(1));
    const body = [product('x', 'r'), op('increment', { X: 'i' }, { Out: 'i' }, { step: 1 }), less];
    expect(macsOf(await open([number('i', 0), number('n', 6), less, loop], body))).toBe('24');
  });
});

describe('in ExecuTorch', () => {
  const product = (from, to) => et.kernel(0, [from, 1, to, to]);
  function open(instructions, dynamism = 0) {
    const row = () => et.tensor([1, 2], { dynamism });
    const values = [row(), et.tensor([2, 2]), et.tensor([]), et.int(0), row(), row()];
    const fields = {
      values,
      inputs: [0, 1, 2],
      outputs: [5],
      operators: ['aten::mm'],
      instructions,
    };
    return et.openPte(et.pteBytes([et.method(fields)]));
  }

  test.each([
    [
      'one side of a jump runs',
      [et.jumpFalse(2, 3), product(0, 5), et.jumpFalse(3, 5), product(0, 4), product(4, 5)],
      '8',
    ],
    ['a backward jump is a loop', [product(0, 5), et.jumpFalse(2, 0)], '≥ 4'],
  ])('%s', async (_, instructions, macs) => {
    expect(macsOf(await open(instructions))).toBe(macs);
  });

  test('dynamic shapes give an upper bound', async () => {
    expect(macsOf(await open([product(0, 5)], 1))).toBe('≤ 4');
  });
});

describe('in Caffe', () => {
  test('the layers of the TRAIN phase do not run', async () => {
    const dense = (top, phase) =>
      layer(
        'InnerProduct',
        `x -> ${top}`,
        `inner_product_param { num_output: 2 } include { phase: ${phase} }`,
      );
    expect(macsOf(await openNet(input('x', 1, 4), dense('a', 'TRAIN'), dense('b', 'TEST')))).toBe(
      '8',
    );
  });

  test.each([
    ['a static input is multiplied once', 'x cont s', '', 16 * (5 * 8 + 5 * 4 + 100)],
    [
      'an exposed state is no static input',
      'x cont s s',
      'expose_hidden: true',
      16 * (5 * 8 + 5 * 4),
    ],
  ])('%s', async (_, bottoms, settings, macs) => {
    const lstm = layer('LSTM', `${bottoms} -> y`, `recurrent_param { num_output: 4 ${settings} }`);
    const document = await openNet(
      input('x', 5, 1, 8),
      input('cont', 5, 1),
      input('s', 1, 100),
      lstm,
    );
    expect(macsOf(document)).toBe(String(macs));
  });
});
