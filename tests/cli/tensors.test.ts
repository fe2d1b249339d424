import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { netloupe, netloupeJson } from '../support/cli';
import { onnxFile } from '../support/onnx';

const MODEL = `
  weight w: int8[2, 2] = [1, 2, 3, 6]
  weight s: float32[] = [0.5]
  weight odd: float32[3] = [NaN, -Infinity, 1]
  weight big: int64[2] = [-1, 9007199254740993]
  weight none: float32[0, 3]
  weight short: float32[4] = [1]
  y = DequantizeLinear(w, s)
  output y`;

test('lists every tensor, with why one cannot be read', () => {
  const rows = netloupeJson('tensors', onnxFile(MODEL));
  expect(rows[0]).toEqual({
    scheme: 'int8 with a scale',
    bitsPerElement: 8 + 32 / 4,
    name: 'w',
    dtype: 'int8',
    shape: [2, 2],
    bytes: 4,
    path: 'main / %w',
  });
  expect(rows.filter(({ error }) => error).map(({ name }) => name)).toEqual(['short']);
});

test('gives values as stored or dequantized, with strings for what JSON cannot hold', () => {
  const file = onnxFile(MODEL);
  const [w, odd, big, none] = netloupeJson('tensors', file, 'w', 'odd', 'big', 'main / %none');
  expect(w).toMatchObject({ first: [1, 2, 3, 6], min: 1, max: 6, mean: 3 });
  expect(odd).toMatchObject({ first: ['NaN', '-Infinity', 1], nans: 1, infinities: 1, mean: 1 });
  expect(big).toMatchObject({ min: -1, max: '9007199254740993' });
  expect(none).not.toHaveProperty('mean');
  expect(netloupeJson('tensors', file, 'w', '--dequantize')).toMatchObject([
    { dtype: 'float32', first: [0.5, 1, 1.5, 3] },
  ]);
});

test('an unreadable tensor says why, and leaves the others their answers', () => {
  const { status, stdout } = netloupe('tensors', onnxFile(MODEL), 'short', 'w');
  expect(status).toBe(1);
  expect(stdout).toMatch(/short +unreadable: it has 4 bytes of data[^]*mean +3\n/);
});

test('saves one tensor by the extension of the output, and refuses to guess which', () => {
  const file = onnxFile(MODEL);
  const [npy, csv] = ['w.npy', 'w.csv'].map((name) => path.join(path.dirname(file), name));
  netloupe('tensors', file, 'w', '-o', npy);
  netloupe('tensors', file, 'w', '--dequantize', '-o', csv);
  expect([...fs.readFileSync(npy).subarray(-4)]).toEqual([1, 2, 3, 6]);
  expect(fs.readFileSync(csv, 'utf8')).toBe('0.5,1\n1.5,3\n');

  expect(netloupe('tensors', file, '-o', npy).stderr).toContain('holds one tensor, not 6 tensors');
  expect(netloupe('tensors', file, 'nope')).toMatchObject({ status: 2, stdout: '' });
});

test('--dequantize does not give codes for real numbers', () => {
  const file = onnxFile(`
    input x
    weight w: int8[2, 1, 1, 1] = [1, 2]
    weight zero: int8[] = [0]
    weight bias: int32[2] = [3, 4]
    weight sizes: int64[2] = [1, -1]
    c = QLinearConv(x, x, x, w, x, zero, x, x, bias)
    y = Reshape(c, sizes)
    output y`);
  const { status, stdout } = netloupe(
    'tensors',
    file,
    'w',
    'bias',
    'zero',
    'sizes',
    '--dequantize',
    '--json',
  );
  expect(status).toBe(1);
  expect(JSON.parse(stdout).map(({ error, first }) => error ?? first)).toEqual([
    'its int8 elements may be quantized, and their scale is not known',
    'its int32 elements may be quantized, and their scale is not known',
    [0],
    [1, -1],
  ]);

  const npy = path.join(path.dirname(file), 'w.npy');
  expect(netloupe('tensors', file, 'w', '--dequantize', '-o', npy).stderr).toContain(
    'may be quantized',
  );
  expect(fs.existsSync(npy)).toBe(false);
});
