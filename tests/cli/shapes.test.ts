import { expect, test } from 'vitest';
import { netloupe, netloupeJson } from '../support/cli';
import { onnxFile } from '../support/onnx';

const MODEL = `
  input x: float32[batch, features]
  weight w: float32[4, 2]
  dense: y = MatMul(x, w)
`;

test('shapes prints the type of each value, and marks those that are inferred', () => {
  expect(netloupe('shapes', onnxFile(MODEL))).toEqual({
    status: 0,
    stdout: 'w  float32 4×2\nx  float32 batch×features\ny  float32 batch×2         inferred\n',
    stderr: '',
  });
});

test.each([
  ['--input', 'x=8,4'],
  ['--dim', 'batch=8', '--dim', 'features=4'],
])('%s sets sizes', (...options) => {
  expect(netloupeJson('shapes', onnxFile(MODEL), ...options).at(-1)).toEqual({
    name: 'y',
    dtype: 'float32',
    shape: [8, 2],
    inferred: true,
    type: 'float32 8×2',
    path: 'main / %y',
  });
});

test('a conflict is a finding', () => {
  expect(netloupe('shapes', onnxFile(MODEL), '--input', 'x=8,5')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('y  unknown'),
    stderr: 'conflict: MatMul at main / dense: 8×5 and 4×2 cannot be multiplied: 5 is not 4\n',
  });
});

test.each([
  ['--input', 'image=1', 'the model has no input “image”; it has “x”'],
  ['--dim', 'n=1', 'the model has no symbol “n”; it has “batch”, “features”'],
  ['--input', 'x=1,-4', '“-4” is no size; give a whole number, 0 or more'],
  ['--dim', 'batch', 'write it as SYMBOL=8'],
])('%s %s is wrong usage', (option, value, message) => {
  expect(netloupe('shapes', onnxFile(MODEL), option, value)).toEqual({
    status: 2,
    stdout: '',
    stderr: `netloupe: ${option} ${value}: ${message}\n`,
  });
});
