import { expect, test } from 'vitest';
import { formsOf } from '../../../electron/analysis/weights/stored';
import { onnxModel, valueNamed } from '../../support/onnx';
import { allOf } from '../../support/tensors';

function dequantized(text: string) {
  const model = onnxModel(`input x; ${text}; output y`);
  return formsOf(model, valueNamed(model, 'w')).dequantized;
}

const W = 'weight w: int8[2, 3] = [1, 2, 3, 4, 5, 6]';
const BY_COLUMN = 'weight s: float32[3] = [1, 10, 100]; weight z: int8[3] = [1, 0, 0]';
const BY_ROW = 'weight s: float32[2] = [0.5, 2]; weight z: int8[2] = [0, 4]';
const ONE = 'weight s: float32[] = [0.5]; weight z: int8[] = [2]';

test.each([
  [ONE, 'y = DequantizeLinear(w, s, z)', [-0.5, 0, 0.5, 1, 1.5, 2]],
  [ONE, 'y = DequantizeLinear(w, s)', [0.5, 1, 1.5, 2, 2.5, 3]],
  [ONE, 'g = Gather(w, x); y = DequantizeLinear(g, s, z)', [-0.5, 0, 0.5, 1, 1.5, 2]],
  [ONE, 't = Transpose(w); y = DequantizeLinear(t, s, z)', [-0.5, 0, 0.5, 1, 1.5, 2]],
  [ONE, 'y = com.microsoft.QLinearConcat(x, x, x, x, x, w, s, z)', [-0.5, 0, 0.5, 1, 1.5, 2]],
  [BY_COLUMN, 'y = DequantizeLinear(w, s, z)', [0, 20, 300, 3, 50, 600]],
  [BY_ROW, 'y = DequantizeLinear(w, s, z, axis=-2)', [0.5, 1, 1.5, 0, 2, 4]],
  [BY_ROW, 'y = QLinearConv(x, x, x, w, s, z, x, x)', [0.5, 1, 1.5, 0, 2, 4]],
  [BY_COLUMN, 'y = QLinearMatMul(x, x, x, w, s, z, x, x)', [0, 20, 300, 3, 50, 600]],
  [BY_ROW, 'y = com.microsoft.QGemm(x, x, x, w, s, z, transB=1)', [0.5, 1, 1.5, 0, 2, 4]],
  [
    BY_COLUMN,
    'i = MatMulInteger(x, w, x, z); f = Cast(i, to=1); both = Mul(x, s); y = Mul(f, both)',
    [0, 20, 300, 3, 50, 600],
  ],
  [
    'weight s: float32[2, 2] = [1, 10, 100, 1000]',
    'y = DequantizeLinear(w, s, axis=1, block_size=2)',
    [1, 2, 30, 400, 500, 6000],
  ],
])('%s; %s', (parameters, operations, expected) => {
  expect(allOf(dequantized(`${W}; ${parameters}; ${operations}`))).toEqual(expected);
});

test('MatMulNBits: rows of codes padded to blocks, about 8 or about packed zero points', () => {
  const weights =
    'weight w: uint8[2, 2, 1] = [0x98, 0x0a, 0x76, 0x05]; weight s: float32[4] = [1, 2, 3, 4]';
  const call = (zero) =>
    `y = com.microsoft.MatMulNBits(x, w, s${zero}, K=3, N=2, bits=4, block_size=2)`;
  const tensor = dequantized(`${weights}; ${call('')}`);
  expect([tensor.shape, allOf(tensor)]).toEqual([
    [2, 3],
    [0, 1, 4, -6, -3, -12],
  ]);
  expect([...tensor.read(2, 2)]).toEqual([4, -6]);

  const zeros = 'weight z: uint8[2] = [0x10, 0x32]';
  expect(allOf(dequantized(`${weights}; ${zeros}; ${call(', z')}`))).toEqual([8, 9, 18, 12, 15, 8]);
});

test('DequantizeLinear gives its output_dtype, where its scale’s type would overflow', () => {
  // The scale is 1000.
  const weights = 'weight w: int8[1] = [-118]; weight s: float16[] = [0x63d0]';
  const tensor = dequantized(`${weights}; y = DequantizeLinear(w, s, output_dtype=1)`);
  expect([tensor.elementType, allOf(tensor)]).toEqual(['float32', [-118000]]);
});

test.each([
  ['y = QLinearConv(x, a, x, x, s, x, x, x, w)', [50, -2000]],
  ['y = com.microsoft.QGemm(x, a, x, x, s, x, w, alpha=0.5)', [25, -1000]],
])('a bias has the product of both scales: %s', (operation, expected) => {
  const scales = 'weight a: float32[] = [0.5]; weight s: float32[2] = [1, 10]';
  const tensor = dequantized(`weight w: int32[2] = [100, -400]; ${scales}; ${operation}`);
  expect(allOf(tensor)).toEqual(expected);
});

test.each([
  ['[2] = [1, 10]', '[2] = [0, 1]', [1, 2, 3, 4, 40, 50, 60, 70]],
  ['[2, 2] = [1, 10, 100, 1000]', '[2, 2] = [0, 0, 0, 6]', [1, 20, 3, 40, 500, 0, 700, 2000]],
])('DynamicQuantizeLSTM, with the scales %s', (scales, zeros, expected) => {
  const weights = `weight w: int8[2, 2, 2] = [1, 2, 3, 4, 5, 6, 7, 8]; weight s: float32${scales}; weight z: int8${zeros}`;
  for (const inputs of [
    'x, w, x, x, x, x, x, x, s, z, x, x',
    'x, x, w, x, x, x, x, x, x, x, s, z',
  ]) {
    const tensor = dequantized(`${weights}; y = com.microsoft.DynamicQuantizeLSTM(${inputs})`);
    expect(allOf(tensor)).toEqual(expected);
  }
});

test('GatherBlockQuantized: bytes hold two codes each, about 8', () => {
  const weights = 'weight w: uint8[2, 1] = [0xa9, 0x67]; weight s: float32[2, 1] = [1, 10]';
  const tensor = dequantized(
    `${weights}; y = com.microsoft.GatherBlockQuantized(w, x, s, block_size=2)`,
  );
  expect(allOf(tensor)).toEqual([1, 2, -10, -20]);
});

test('nothing is guessed where the scale or the zero point comes only at run time', () => {
  expect(dequantized(`${W}; y = DequantizeLinear(w, x)`)).toBeUndefined();
  expect(dequantized(`${W}; ${ONE}; y = DequantizeLinear(w, s, x)`)).toBeUndefined();
  expect(dequantized(`${W}; y = Relu(w)`)).toBeUndefined();
});

test('scales that do not fit say so', () => {
  const tensor = dequantized(`${W}; ${BY_ROW}; y = DequantizeLinear(w, s, z, axis=1)`);
  expect(tensor.error).toBe('its 2 scales or zero points do not fit its axis 1');
});
