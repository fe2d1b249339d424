// for (i = 0; i < 3; i++) x = x · w, with 4 MACs an iteration.
import { expect, test } from 'vitest';
import { openFiles } from '../../support/caffe';
import { totalText } from '../../support/cost';
import { i32 } from '../../support/flatbuffers';
import * as ge from '../../support/geir';
import { pirOp, pirParameter, pirRegion, pirText, pirType, typed } from '../../support/paddle';
import { bytesOf } from '../../support/protobuf';
import { TYPE, openTfLite, operator, tensor, tfLiteBytes } from '../../support/tflite';

test('in TFLite', async () => {
  const LESS = 58;
  const WHILE_OPTIONS = 93;
  const number = (name, buffer = 0) => tensor(name, [1], { type: TYPE.int32, buffer });
  const carried = [number('i'), tensor('x', [1, 2])];
  const results = [number('j'), tensor('y', [1, 2])];
  const main = {
    tensors: [number('zero', 1), tensor('x', [1, 2]), ...results],
    inputs: [1],
    outputs: [3],
    operators: [operator('WHILE', [0, 1], [2, 3], { options: [WHILE_OPTIONS, [i32(1), i32(2)]] })],
  };
  const condition = {
    tensors: [...carried, number('three', 2), tensor('go', [1])],
    inputs: [0, 1],
    outputs: [3],
    operators: [operator(LESS, [0, 2], [3])],
  };
  const body = {
    tensors: [...carried, ...results, number('one', 3), tensor('w', [2, 2], { buffer: 4 })],
    inputs: [0, 1],
    outputs: [2, 3],
    operators: [operator('ADD', [0, 4], [2]), operator('FULLY_CONNECTED', [1, 5], [3])],
  };
  const buffers = [...[0, 3, 1].map((each) => Int32Array.of(each)), new Float32Array(4)];
  const { model } = await openTfLite(tfLiteBytes([main, condition, body], { buffers }));
  expect(totalText(model, 'macs')).toBe('12');
});

test('in PIR', async () => {
  const [INTEGER, TRUTH, ROW] = [pirType([1], 'i64'), pirType([1], 'bool'), pirType([1, 2])];
  const number = (id, value) =>
    pirOp('1.full', [], [[id, INTEGER]], { value: typed('f64', value) });
  const body = [
    pirOp('1.add', [-1, 5], [[7, INTEGER]]),
    pirOp('1.matmul', [-2, 2], [[8, ROW]]),
    pirOp('1.less_than', [7, 4], [[9, TRUTH]]),
    pirOp('2.yield', [9, 7, 8], []),
  ];
  const program = pirText(
    pirOp('1.data', [], [[1, ROW]], { name: 'x' }),
    pirParameter(2, 'w', [2, 2]),
    ...[number(3, 0), number(4, 3), number(5, 1)],
    pirOp('1.less_than', [3, 4], [[6, TRUTH]]),
    pirOp(
      '1.while',
      [6, 3, 1],
      [
        [10, INTEGER],
        [11, ROW],
      ],
      {},
      {
        regions: [
          pirRegion(body, [
            [-1, INTEGER],
            [-2, ROW],
          ]),
        ],
      },
    ),
    pirOp('1.fetch', [11], [[12, ROW]], { name: 'y' }),
  );
  const { model } = await openFiles({ 'm.json': program });
  expect(totalText(model, 'macs')).toBe('12');
});

test('in GE IR', async () => {
  const [INTEGER, ROW] = [ge.desc([], { dtype: 'DT_INT32' }), ge.desc([1, 2])];
  const number = (name, item) => {
    const value = { t: { desc: INTEGER, data: bytesOf(Int32Array.of(item)) } };
    return ge.op(`${name} = Const`, [], { value }, { outputDesc: [INTEGER] });
  };
  const carried = [
    ge.data('i', [], { _parent_node_index: 0 }),
    ge.data('a', [1, 2], { _parent_node_index: 1 }),
  ];
  const loop = { subgraphName: ['cond', 'body'], outputDesc: [INTEGER, ROW] };
  const main = [
    ge.data('x', [1, 2]),
    number('zero', 0),
    ge.op('loop = While', ['zero:0', 'x:0'], {}, loop),
    ge.netOutput('loop:1'),
  ];
  const cond = [
    ...carried,
    number('three', 3),
    ge.op('go = Less', ['i:0', 'three:0']),
    ge.netOutput('go:0'),
  ];
  const body = [
    ...carried,
    number('one', 1),
    ge.constant('w', ge.desc([2, 2]), [1, 2, 3, 4]),
    ge.op('j = Add', ['i:0', 'one:0'], {}, { outputDesc: [INTEGER] }),
    ge.op('b = MatMul', ['a:0', 'w:0'], {}, { outputDesc: [ROW] }),
    ge.netOutput('j:0', 'b:0'),
  ];
  const graph = Object.entries({ main, cond, body }).map(([name, op]) => ({ name, op }));
  const { model } = await openFiles({ 'm.air': ge.airBytes({ graph }) });
  expect(totalText(model, 'macs')).toBe('12');
});
