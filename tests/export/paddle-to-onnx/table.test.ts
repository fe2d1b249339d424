import { expect, test } from 'vitest';
import { dispatchOf } from '../../../scripts/generate/paddle-to-onnx.js';

const tableOf = (...rows: string[]) => `{ notes: [a, b_*], rows: [${rows.join(', ')}] }`;

test('a function becomes an import, so that one that does not exist fails the build', () => {
  const source = dispatchOf(tableOf('{ pir: [a], function: first }', '{ paddle: [a], onnx: A }'));
  expect(source).toContain('import { first } from');
  expect(source).toContain('NOTES = /^(a|b_.*)$/');
});

test.each([
  [['{ pir: [a], onx: A }'], 'has the unknown key “onx”'],
  [['{ pir: [a] }'], 'needs exactly one of'],
  [['{ pir: [a], drop: true, onnx: A }'], 'needs exactly one of'],
  [['{ onnx: A }'], 'names no operator'],
  [['{ pir: a, onnx: A }'], 'needs a list for “pir”'],
  [['{ pir: [a], function: f, attributes: {} }'], 'renames attributes, but is not plain'],
  [['{ pir: [a], onnx: A }', '{ pir: [a], onnx: B }'], 'names “a” a second time'],
])('the build refuses %j', (rows, message) => {
  expect(() => dispatchOf(tableOf(...rows))).toThrow(message);
});
