import { expect, test } from 'vitest';
import { formsOf } from '../../../electron/analysis/weights/stored';
import { airBytes, attrs, constant, desc, modelOf, op } from '../../support/geir';
import { allOf } from '../../support/tensors';
import { openGeIr } from './open';

/** The stored elements are 0, 1, 2 and so on, in tiles of 2 × 2. */
async function untiled(layout, tiled, origin_format, origin_shape, groups = 1) {
  const descriptor = desc(tiled, {
    layout,
    attr: origin_shape && attrs({ origin_format, origin_shape }),
  });
  const offsets = Array.from({ length: tiled.reduce((a, b) => a * b) }, (_, i) => i);
  const ops = [constant('w', descriptor, offsets), op('y = Conv2D', ['w:0'], { groups })];
  const { model } = await openGeIr(airBytes(modelOf(...ops)));
  return formsOf(model, model.values[0]).dequantized;
}

test.each([
  ['FRACTAL_NZ', [2, 2, 2, 2], 'ND', [3, 3], [0, 1, 8, 2, 3, 10, 4, 5, 12]],
  ['NC1HWC0', [1, 2, 1, 2, 2], 'NCHW', [1, 3, 1, 2], [0, 2, 1, 3, 4, 6]],
  ['FRACTAL_Z', [4, 1, 2, 2], 'HWCN', [1, 2, 3, 2], [0, 2, 1, 3, 8, 10, 4, 6, 5, 7, 12, 14]],
])('%s %j is read as %s %j, without its padding', async (layout, tiled, format, shape, offsets) => {
  const tensor = await untiled(layout, tiled, format, shape);
  expect([tensor.shape, allOf(tensor)]).toEqual([shape, offsets]);
});

test('a filter that has its plain sizes is in tiles of 16 × 16', async () => {
  expect([...(await untiled('FRACTAL_Z', [16, 16, 1, 2])).read(30, 4)]).toEqual([15, 271, 16, 272]);
});

test('nothing is guessed of grouped filters, or of tiles that do not fit', async () => {
  expect(await untiled('FRACTAL_Z', [1, 1, 2, 2], 'NCHW', [2, 1, 1, 1], 2)).toBeUndefined();
  expect(await untiled('FRACTAL_NZ', [1, 1, 2, 2], 'ND', [3, 3])).toBeUndefined();
});
