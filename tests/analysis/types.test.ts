import { describe, expect, test } from 'vitest';
import { isInferred, openSizesOf } from '../../electron/analysis/types';
import { formatType } from '../../electron/model/value-type';
import { onnxModel, valueNamed } from '../support/onnx';
import { inferred } from '../support/shapes';

describe('operators without a mapping', () => {
  const model = onnxModel(`
    input x: float32[batch, 3]; weight w: float32[3]
    y = com.example.Add(x, w); z = com.example.Relu(y); value y: float32["2*batch", other, 3]`);
  const types = (assumptions?) => {
    const { typeOf } = inferred(model, assumptions);
    return ['x', 'w', 'y', 'z'].map((name) =>
      formatType(typeOf(valueNamed(model, name).id), 'short'),
    );
  };

  test('have their stored types', () => {
    expect(types()).toEqual(['f32 batch×3', 'f32 3', 'f32 (2*batch)×other×3', 'unknown']);
  });

  test.each([{ symbols: { batch: 4 } }, { inputs: { x: [4, 3] } }])(
    'take %j into them',
    (given) => {
      expect(types(given)).toEqual(['f32 4×3', 'f32 3', 'f32 8×other×3', 'unknown']);
    },
  );

  test('lose the shapes of results when an input gets a shape that the file rules out', () => {
    expect(types({ inputs: { x: [4, 5] } })).toEqual(['f32 4×5', 'f32 3', 'f32 [*]', 'unknown']);
  });
});

test('a type is inferred if it says something else than the stored one', () => {
  const tensor = (...shape) => ({ kind: 'tensor', elementType: 'float32', shape }) as const;
  expect(isInferred(undefined, tensor(1))).toBe(true);
  expect(isInferred(tensor('unk__1'), tensor('batch'))).toBe(true);
  expect(isInferred({ ...tensor('batch'), isSparse: undefined }, tensor('batch'))).toBe(false);
  expect(isInferred(undefined, undefined)).toBe(false);
});

test('what can be set are the inputs that are tensors, and the symbols that inputs use', () => {
  const model = onnxModel(`
    input a: int64[batch, "past + new", "?"], b, c: sequence<float32[length]>, w
    weight w: float32[2]; y = Relu(a); output y: float32[made_up]`);
  expect(openSizesOf(model)).toEqual({
    inputs: [
      { name: 'a', shape: ['batch', 'past + new', '?'] },
      { name: 'b', shape: undefined },
    ],
    symbols: ['batch', 'past', 'new', 'length'],
  });
});
