import { expect, test } from 'vitest';
import { netloupe, netloupeJson } from '../support/cli';
import { onnxFile } from '../support/onnx';

const SOURCE = `
  input x: float32[batch, 4]; weight u: float32[4, 2]; weight v: float32[2, 8]
  small: a = MatMul(x, u); large: y = Gemm(a, v); output y`;

test('the JSON has the totals and the costliest operations', () => {
  expect(netloupeJson('cost', onnxFile(SOURCE), '--dim', 'batch=3', '--top', '1')).toMatchObject({
    parameters: 24,
    macs: 72,
    macsByOperator: { Gemm: 48, MatMul: 24 },
    unestimated: 0,
    assumed: [],
    top: [{ path: 'main / large', macs: 48, parameters: 16 }],
  });
});

test('the text says what was assumed', () => {
  const { stdout } = netloupe('cost', onnxFile(SOURCE));
  expect(stdout).toMatch(/^Gemm +16 +67%$/m);
  expect(stdout).toContain('Taken as 1: batch.');
});

test('what is left out is marked, and what is wholly unknown is not 0', () => {
  const partly = onnxFile(SOURCE.replace('Gemm', 'com.example.Gemm'));
  expect(netloupe('cost', partly).stdout).toMatch(/^MACs +≥ 8 +≥ 8$/m);
  const wholly = onnxFile(SOURCE.replace('MatMul', 'com.example.MatMul'));
  expect(netloupeJson('cost', wholly, '--top', '1')).toMatchObject({
    macs: null,
    bounds: { parameters: 'exact', macs: 'unknown' },
    top: [{ macs: null, parameters: 16, bounds: { macs: 'unknown' } }],
  });
});

test('sizes that do not fit are warned of', () => {
  const { stderr } = netloupe('cost', onnxFile(SOURCE), '--input', 'x=1,5');
  expect(stderr).toContain('these sizes do not fit at main / small');
});
