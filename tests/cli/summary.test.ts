import { expect, test } from 'vitest';
import { netloupe, netloupeJson } from '../support/cli';
import { onnxFile } from '../support/onnx';

const MODEL = `
  input x: float32[batch, ?, 9007199254740993], 图像: uint8, s: sequence<bool[]>
  a = Relu(x); b = Relu(a); y = __proto__(b)
  output y: int64[]
`;

test('summary prints aligned tables', () => {
  const { status, stdout, stderr } = netloupe('summary', onnxFile(MODEL));
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(/^model.onnx\n +Format +ONNX · opset 21\n +Size .*\n +Operations +3\n/);
  expect(stdout).toContain(`
Inputs
  x     float32 batch×?×9007199254740993
  图像  uint8 [*]
  s     sequence<bool scalar>

Outputs
  y  int64 scalar

Operators
  Relu       2
  __proto__  1
`);
});

test('summary --json keeps unknown, symbolic and huge dimensions apart', () => {
  const summary = netloupeJson('summary', onnxFile(MODEL));
  expect(summary).toMatchObject({
    format: 'onnx',
    operations: 3,
    inputs: [
      { name: 'x', dtype: 'float32', shape: ['batch', null, '9007199254740993'] },
      { name: '图像', dtype: 'uint8', shape: null },
      { name: 's', dtype: null, shape: null },
    ],
    outputs: [{ name: 'y', dtype: 'int64', shape: [] }],
    warnings: [],
  });
  expect(JSON.stringify(summary.operators)).toBe('{"Relu":2,"__proto__":1}');
});

test('the first warnings go to standard error, and the JSON has them all', () => {
  const ghosts = Array.from({ length: 12 }, (_, i) => `ghost${i}`);
  const { status, stdout, stderr } = netloupe('summary', onnxFile(`y = Sum(${ghosts})`), '--json');
  expect(status).toBe(0);
  expect(stderr).toMatch(/^(warning: “ghost\d” is read, but nothing defines it.\n){10}and 2 more/);
  expect(JSON.parse(stdout).warnings).toHaveLength(12);
});

test("a model's text cannot drive the terminal", () => {
  const file = onnxFile('input "\\u001b[2J"; y = Relu("\\u001b[H")');
  const { stdout, stderr } = netloupe('summary', file);
  expect(stdout).toContain('\\u001b[2J');
  expect(stdout + stderr).not.toContain('\x1b');
});
