import { describe, expect, test } from 'vitest';
import { inferSketch } from '../../../support/shapes';

test.each([
  ['Add(f32[n,3], f32[4])', 'Add: n×3 and 4 cannot be broadcast: 3 is not 4'],
  ['MatMul(f32[n,3], f32[4,5])', 'MatMul: n×3 and 4×5 cannot be multiplied: 3 is not 4'],
  ['Reshape(f32[2,3], <4,2>)', 'Reshape: 2×3 cannot be reshaped to [4, 2]: 6 elements are not 8'],
  [
    'Reshape(f32[2,3], <4,-1>)',
    'Reshape: 2×3 cannot be reshaped to [4, -1]: 6 elements do not divide by 4',
  ],
  [
    'Reshape(f32[n,6], <0,4>)',
    'Reshape: n×6 cannot be reshaped to [0, 4]: 6*n elements are not 4*n',
  ],
  [
    'Concat(f32[n,2], f32["n + 1",2], axis=1)',
    'Concat: n×2 and (n + 1)×2 cannot be joined along axis 1: n is not n + 1',
  ],
  [
    'Conv(f32[1,4,8], f32[2,3,3])',
    'Conv: the channels of 1×4×8 do not fit the weight 2×3×3: 4 is not 3',
  ],
  ['Conv(f32[1,3,2], f32[2,3,3])', 'Conv: 1×3×2 is too small for a window of 3'],
  ['Conv(f32[3,8], f32[2,3,3])', 'Conv: input X must have 3 axes, but is 3×8'],
  ['Squeeze(f32[n,3], <1>)', 'Squeeze: axis 1 of n×3 cannot be removed, as it is not 1'],
  ['Gather(f32[3], #3)', 'Gather: axis 0 of 3 has no index 3'],
  ['ArgMax(f32[3], axis=1)', 'ArgMax: there is no axis 1 among 1 axis'],
  ['Pad(f32[3], <-2,-2>)', 'Pad: the result would be -1, with a negative size'],
  ['y, z = Split(f32[5], <2,2>)', 'Split: the parts do not add up to axis 0 of 5: 4 is not 5'],
  [
    'Add(f32[n], i64[n])',
    'Add: input A is float32 and input B is int64, but they must be of one type',
  ],
  [
    'Max(f32[n], f32[n], f16[n])',
    'Max: input data_0[0] is float32 and input data_0[2] is float16, but they must be of one type',
  ],
  ['s = SequenceEmpty(); y = Relu(s)', 'Relu: input X must be a tensor, but is of kind sequence'],
])('%s is a conflict', (sketch, conflict) => {
  const found = inferSketch(sketch);
  expect([found.conflicts, found.type()]).toEqual([[conflict], 'unknown']);
});

test('sizes that some run makes equal are no conflict', () => {
  expect(inferSketch('MatMul(f32[n,h], f32[4,5])').conflicts).toEqual([]);
  expect(inferSketch('Reshape(f32[n,6], <4,-1>)').conflicts).toEqual([]);
  expect(inferSketch('Add(f32[n], f32["n + 1"])').conflicts).toEqual([]);
});

test('only the first operation is named, also where the file lists it last', () => {
  const { conflicts } = inferSketch(`
    later: y = MatMul(a, f32[7,7])
    first: a = Add(f32[3], f32[4])
    value a: float32[4]`);
  expect(conflicts).toEqual(['first: 3 and 4 cannot be broadcast: 3 is not 4']);
});

describe('a stored type', () => {
  const CUSTOM = 'input x: float32[batch, 4]; a = com.example.Thing(x); y = Transpose(a)';

  test('carries inference past an unknown operator', () => {
    expect(inferSketch(`${CUSTOM}; value a: int8[batch, 9]`).type()).toBe('int8 9×batch');
  });

  test('takes the size of a symbol', () => {
    const found = inferSketch(`${CUSTOM}; value a: int8["2*batch", 9]`, { symbols: { batch: 4 } });
    expect(found.type()).toBe('int8 9×8');
  });

  test('gives up a made-up symbol for a formula, and keeps it where there is none', () => {
    const { type } = inferSketch(`
      y = Flatten(f32[n,h], axis=2); value y: float32[unk__1, unk__2]
      z = NonZero(y); value z: int64[unk__3, unk__4]`);
    expect([type(), type('z')]).toEqual(['float32 (h*n)×1', 'int64 2×unk__4']);
  });

  test('that is wrong is reported once, and gives way', () => {
    const { conflicts, type, inference } = inferSketch(`
      a = Relu(f32[4,3]); y = Neg(a); value a: float32[1, 3], y: float32[1, 3]`);
    expect(conflicts).toEqual([
      'Relu: “a” is stored as float32 1×3, but the operation gives float32 4×3',
    ]);
    expect(inference.conflicts[0]).toMatchObject({ kind: 'shape', isWithStoredType: true });
    expect(type()).toBe('float32 4×3');
  });

  test('is neither reported nor used once the input that it was made for is replaced', () => {
    const { conflicts, type } = inferSketch(
      `input x: float32[1, 3]; a = Relu(x); y = com.example.Thing(x); z = com.example.Thing(<1>)
       value a: float32[1, 3], y: float32[1, 3], z: float32[5]`,
      { inputs: { x: [8, 3] } },
    );
    expect(conflicts).toEqual([]);
    expect(['a', 'y', 'z'].map((name) => type(name))).toEqual([
      'float32 8×3',
      'float32 [*]',
      'float32 5',
    ]);
  });

  test('of the wrong element type is reported whatever the sizes', () => {
    const { inference } = inferSketch('Relu(f32[n]); value y: int8[n]', { symbols: { n: 2 } });
    expect(inference.conflicts).toMatchObject([{ kind: 'type' }]);
  });
});

describe('assumptions', () => {
  const DECODER = `
    input ids: int64[batch, new], mask: int64[batch, "past + new"], cache: float32[batch, past]
    y = Identity(cache)`;

  test("an input's shape sets its symbols for the other inputs, through formulas too", () => {
    const found = inferSketch(DECODER, { inputs: { mask: [2, 12], ids: [2, 5] } });
    expect(found.type()).toBe('float32 2×7');
  });

  test('symbols that are not set stay', () => {
    expect(inferSketch(DECODER, { symbols: { new: 1 } }).type('mask')).toBe(
      'int64 batch×(past + 1)',
    );
  });

  test('sizes that do not fit lead to the operation', () => {
    const sketch = 'input x: float32[n, h]; y = MatMul(x, f32[4,2])';
    expect(inferSketch(sketch, { symbols: { h: 5 } }).conflicts).toEqual([
      'MatMul: n×5 and 4×2 cannot be multiplied: 5 is not 4',
    ]);
  });

  test('an input may be named like a property of all objects', () => {
    const sketch = 'input constructor: float32[toString]; y = Relu(constructor)';
    expect(inferSketch(sketch).type()).toBe('float32 toString');
  });
});
