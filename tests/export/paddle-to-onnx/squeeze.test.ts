// Where sizes are open, only the declared rank says what a `squeeze` is meant to remove.
import { expect, test } from 'vitest';
import { noise, reshaped } from '../../support/arrays';
import { feed, fetch, op, programBytes, variable } from '../../support/paddle';
import { expectOutputs, modelOf, onnxOf, reasonsOf } from '../../support/paddle-conversion';

const squeezeThen = (operator: string, declared: number[], attributes = {}) =>
  modelOf({
    __model__: programBytes({
      vars: [variable('x', [2, -1, -1]), variable('t', declared), variable('y', declared)],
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

test('within a model it gives the declared rank', async () => {
  const onnx = await onnxOf(await squeezeThen('transpose2', [2], { axis: [0] }), 17);
  const x = noise([2, 1, 1]);
  await expectOutputs(onnx, { x }, { y: reshaped(x, [2]) });
});

test('it is refused where that leaves the axis open', async () => {
  const reasons = await reasonsOf(await squeezeThen('relu', [2, -1]), 17);
  expect(reasons).toEqual(['the size of an axis that it may remove is not fixed']);
});
