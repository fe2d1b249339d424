import { describe, expect, test } from 'vitest';
import { netloupe, netloupeJson } from '../support/cli';
import * as et from '../support/executorch';
import { onnxFile } from '../support/onnx';
import { scratchFolder } from '../support/scratch';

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

test('the peak is given with its operation and the values that are alive there', () => {
  expect(netloupeJson('cost', onnxFile(SOURCE))).toMatchObject({
    peakActivationBytes: 40,
    cacheBytes: 0,
    cacheBytesPerToken: null,
    peak: {
      path: 'main / large',
      values: [
        { name: 'y', bytes: 32 },
        { name: 'a', bytes: 8 },
      ],
    },
  });
});

test('a preset sets the lengths of a cache, and is refused without one', () => {
  const file = onnxFile(`input x: float32[1, new, 4], past_key: float32[1, past, 4]
    present_key = Concat(past_key, x, axis=1); output present_key`);
  expect(netloupeJson('cost', file, '--decode', '9')).toMatchObject({
    cacheBytes: 160,
    cacheBytesPerToken: 16,
    assumed: [],
  });
  const { status, stderr } = netloupe('cost', onnxFile(SOURCE), '--prefill', '9');
  expect([status, stderr]).toEqual([2, expect.stringContaining('has no KV cache')]);
});

describe('of several functions', () => {
  // Both multiply by the first buffer, and `wide` then by the second.
  const product = (name: string, rows: number, buffers: number[]) =>
    et.method({
      name,
      values: [
        et.tensor([rows, 2]),
        ...buffers.flatMap((buffer) => [et.tensor([2, 2], { buffer }), et.tensor([rows, 2])]),
      ],
      inputs: [0],
      outputs: [2 * buffers.length],
      operators: ['aten::mm'],
      instructions: buffers.map((_, i) => et.kernel(0, [2 * i, 2 * i + 1, 2 * i + 2, 2 * i + 2])),
    });
  const bytes = et.pteBytes([product('forward', 1, [1]), product('wide', 3, [1, 2])], {
    buffers: [Buffer.alloc(16, 1), Buffer.alloc(16, 2)],
  });
  const file = () => `${scratchFolder({ 'model.pte': bytes })}/model.pte`;

  test.each([
    [[], { function: 'forward', macs: 4, parameters: 8, weightBytes: 32 }],
    [['--function', 'forward'], { macs: 4, parameters: 4, weightBytes: 16 }],
    [['--function', 'wide'], { function: 'wide', macs: 24, parameters: 8, weightBytes: 32 }],
  ])('the cost with %j', (flags, totals) => {
    expect(netloupeJson('cost', file(), ...flags)).toMatchObject({
      ...totals,
      weightsByFunction: [
        { functions: expect.arrayContaining(['forward', 'wide']), parameters: 4 },
        { functions: ['wide'], parameters: 4 },
      ],
    });
  });

  test('shapes are those of the one that is named, at the sizes of its inputs', () => {
    const rows = netloupeJson('shapes', file(), '--function', 'wide', '--input', '#0=5,2');
    expect(rows).toHaveLength(5);
    expect(rows[0]).toMatchObject({ name: '#0', shape: [5, 2] });
  });

  test('an unknown name is answered with the known ones', () => {
    const { status, stderr } = netloupe('cost', file(), '--function', 'main');
    expect([status, stderr]).toEqual([2, expect.stringContaining('it has “forward”, “wide”')]);
  });
});
