// Where sizes are open, only the run tells what a `squeeze` removes.
import { describe, expect, test } from 'vitest';
import { f32, noise, reshaped } from '../../support/arrays';
import { decoded } from '../../support/cuts';
import { feed, fetch, op, programBytes, variable } from '../../support/paddle';
import { expectOutputs, modelOf, onnxOf, reasonsOf } from '../../support/paddle-conversion';

const squeezeThen = (operator: string, declared: number[], attributes = {}, result = declared) =>
  modelOf({
    __model__: programBytes({
      vars: [variable('x', [2, -1, -1]), variable('t', declared), variable('y', result)],
      ops: [
        feed('x'),
        op('squeeze2', { X: 'x' }, { Out: 't' }, { axes: [1, 2] }),
        op(operator, { X: 't' }, { Out: 'y' }, attributes),
        fetch('y'),
      ],
    }),
  });

test.each([
  { given: [2, 1, 1], result: [2] },
  { given: [2, 3, 1], result: [2, 3] },
  { given: [2, 3, 4], result: [2, 3, 4] },
])('at the end of a model it turns $given into $result', async ({ given, result }) => {
  const onnx = await onnxOf(await squeezeThen('scale', [2]), 17);
  await expectOutputs(onnx, { x: noise(given) }, { y: noise(result) });
});

describe.each([13, 17])('within a model, at opset %i', (opset) => {
  test.each([
    [
      'assign',
      {},
      [2],
      [[2, 1, 1], [2]],
      [
        [2, 3, 1],
        [2, 3],
      ],
    ],
    [
      'unsqueeze2',
      { axes: [-1] },
      [2, 1],
      [
        [2, 1, 1],
        [2, 1],
      ],
      [
        [2, 1, 4],
        [2, 4, 1],
      ],
    ],
    [
      'squeeze2',
      { axes: [-1] },
      [2],
      [[2, 1, 1], [2]],
      [
        [2, 3, 4],
        [2, 3, 4],
      ],
    ],
    ['reshape2', { shape: [-1] }, [-1], [[2, 1, 1], [2]], [[2, 3, 4], [24]]],
    [
      'flatten_contiguous_range',
      { start_axis: 0, stop_axis: -1 },
      [2],
      [[2, 1, 1], [2]],
      [[2, 3, 4], [24]],
    ],
  ])('%s follows whichever rank it gives', async (operator, attributes, declared, ...runs) => {
    const onnx = await onnxOf(await squeezeThen(operator, [2], attributes, declared), opset);
    for (const [given, result] of runs) {
      await expectOutputs(onnx, { x: noise(given) }, { y: noise(result) });
    }
  });

  test('it is a plain Squeeze before an operation that takes only the declared rank', async () => {
    const onnx = await onnxOf(await squeezeThen('transpose2', [2], { axis: [0] }), opset);
    const x = noise([2, 1, 1]);
    await expectOutputs(onnx, { x }, { y: reshaped(x, [2]) });
    expect(decoded(onnx).graph.node.map(({ opType }) => opType)).toEqual(['Squeeze', 'Transpose']);
  });
});

test('it is refused where the declared rank is needed, and leaves the axis open', async () => {
  const reasons = await reasonsOf(await squeezeThen('transpose2', [2, -1], { axis: [1, 0] }), 17);
  expect(reasons).toEqual(['the size of an axis that it may remove is not fixed']);
});

test('it is refused before an operation that takes other ranks only in Paddle', async () => {
  const reasons = await reasonsOf(await squeezeThen('split', [2], { axis: -1, num: 1 }), 17);
  expect(reasons).toEqual([
    'the size of an axis that it may remove is not fixed, and split needs the rank of its result',
  ]);
});

test('a size that is 1 for every input need not be declared', async () => {
  const pooling = { pooling_type: 'max', global_pooling: true };
  const model = await modelOf({
    __model__: programBytes({
      vars: [
        ...[variable('x', [1, 2, 4, 4]), variable('pooled', [1, 2, 1, 1])],
        ...[variable('t', [1, 2]), variable('y', [1, 2])],
      ],
      ops: [
        feed('x'),
        op('pool2d', { X: 'x' }, { Out: 'pooled' }, pooling),
        op('squeeze2', { X: 'pooled' }, { Out: 't' }, { axes: [2, 3] }),
        op('split', { X: 't' }, { Out: 'y' }, { axis: -1, num: 1 }),
        fetch('y'),
      ],
    }),
  });
  const x = f32([[[[1, 2, 3]], [[6, 5, 4]]]]);
  await expectOutputs(await onnxOf(model, 17, { anySize: true }), { x }, { y: f32([[3, 6]]) });
});
