import { expect, test } from 'vitest';
import { onnxModel } from '../support/onnx';
import { OPERATIONS_A_LAYER, transformerOnnx } from './transformer';

test("the benchmark's model has the size that it claims, and no loose ends", () => {
  const { operations, values, warnings } = onnxModel(transformerOnnx(3));
  expect(operations.length).toBe(3 * OPERATIONS_A_LAYER);
  expect(warnings).toEqual([]);
  const unread = values.filter(({ users }) => users.length === 0);
  expect(unread.map(({ name }) => name)).toEqual(['/layers.2/out']);
});
