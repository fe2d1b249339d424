import { describe, expect, test } from 'vitest';
import { checkStructure } from '../../../electron/analysis/checks/checks';
import { caveatsOf, costOf } from '../../../electron/analysis/cost/cost';
import { finish } from '../../../electron/model/job';
import { inferSketch } from '../../support/shapes';

function sizesFor(sketch: string, given = {}) {
  const cost = finish(costOf(inferSketch(sketch).model, { inputs: {}, symbols: {}, ...given }));
  expect(cost.conflicts).toEqual([]);
  return { ...Object.fromEntries(cost.assumed.map((name) => [name, 1])), ...cost.fitted };
}

describe('the sizes that are assumed', () => {
  const decoder = `input ids: float32[new], mask: float32[total], cache: float32[past]
    all = Concat(cache, ids, axis=0); y = Add(all, mask)`;

  test.each([
    [{}, { new: 1, past: 1, total: 2 }],
    [{ new: 128, past: 0 }, { total: 128 }],
    [{ past: 511 }, { new: 1, total: 512 }],
    [{ total: 30 }, { new: 1, past: 29 }],
    [{ total: 1 }, { new: 1, past: 0 }],
  ])('add up in a decoder, given %j', (symbols, expected) => {
    expect(sizesFor(decoder, { symbols })).toEqual(expected);
  });

  test('add up where the sizes have no names', () => {
    const source = `input ids: float32["?"], mask: float32["?"], cache: float32["?"]
      all = Concat(cache, ids, axis=0); y = Add(all, mask)`;
    expect(sizesFor(source, { inputs: { ids: [4], cache: [6] } })).toEqual({ 'mask[0]': 10 });
  });

  test('add up where only the interface says so', () => {
    const source = `input input_ids: float32[1,new], attention_mask: float32[1,total]
      input past_key: float32[1,2,past,4], key: float32[1,2,new,4]
      present_key = Concat(past_key, key, axis=2); output present_key`;
    expect(sizesFor(source)).toEqual({ new: 1, past: 1, total: 2 });
  });

  test('leave room for each window', () => {
    const source = `a = Conv(f32[n,3,h,w], f32[4,3,3,5], strides=[2,2]); y = MaxPool(a, kernel_shape=[2,2])`;
    expect(sizesFor(source)).toEqual({ n: 1, h: 5, w: 7 });
  });

  test('make a square image of what a dense layer takes', () => {
    const source = 'a = Flatten(f32[n,3,h,w]); y = MatMul(a, f32[192,10])';
    expect(sizesFor(source)).toEqual({ n: 1, h: 8, w: 8 });
  });

  test('divide as often as a skip connection needs', () => {
    const pool = 'MaxPool(x, kernel_shape=[4], strides=[4], ceil_mode=1)';
    const source = `input x: float32[1,1,h]; a = ${pool}; b = Resize(a, _, <1.,1.,4.>); y = Concat(x, b, axis=1)`;
    expect(sizesFor(source)).toEqual({ h: 4 });
  });

  test('stay 1 where that is broadcast against a number', () => {
    expect(sizesFor('Add(f32[n,3], f32[4,3])')).toEqual({ n: 1 });
  });
});

describe('a symbol that can take only one value', () => {
  function findings(sketch: string) {
    const { model, inference } = inferSketch(sketch);
    const found = finish(checkStructure(model, inference));
    return found.filter(({ rule }) => rule === 'fixed-symbol').map(({ message }) => message);
  }

  test.each([
    [
      'Concat(f32[batch,4], f32[1,4], axis=1)',
      '“batch” is declared open, but must be 1, because of Concat.',
    ],
    [
      'Reshape(f32[batch,6], <4,3>)',
      '“batch” is declared open, but must be 2, because of Reshape.',
    ],
    ['Squeeze(f32[batch,6], <0>)', '“batch” is declared open, but must be 1, because of Squeeze.'],
    [
      'MatMul(f32[2,"?"], f32[5,3])',
      '“in0[1]” is declared open, but must be 5, because of MatMul.',
    ],
  ])('is found in %s', (sketch, message) => {
    expect(findings(sketch)).toEqual([message]);
  });

  test.each([
    'Add(f32[batch,3], f32[4,3])',
    'Reshape(f32[batch,6], <-1,4>)',
    'Concat(f32[a,4], f32[b,4], axis=1)',
    'a = MaxPool(f32[1,1,h], kernel_shape=[2], strides=[2]); y = MatMul(a, f32[7,2])',
    `input c: bool[], x: float32[batch,4]
     y = If(c, then_branch={ a = Reshape(x, <1,4>); output a }, else_branch={ b = Relu(x); output b })`,
  ])('is not claimed of %s', (sketch) => {
    expect(findings(sketch)).toEqual([]);
  });
});

test('an input without a rank is named, until it is set', () => {
  const { model } = inferSketch('input x: float32; y = MatMul(x, f32[4,2])');
  const caveats = (inputs) => caveatsOf(finish(costOf(model, { inputs, symbols: {} })));
  expect(caveats({})).toContain('The file gives no shape for x. Set one to count what follows.');
  expect(caveats({ x: [3, 4] })).toEqual([]);
});
