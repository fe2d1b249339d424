import { expect, test } from 'vitest';
import { THE_MODEL } from '../../../electron/contract/element';
import { literal, op, openCoreMl, program, tensorType, zeros } from '../../support/coreml';
import { onnxDocument } from '../../support/onnx';

function rowsOf({ api }, query = {}) {
  const sorting = { column: 'name', isDescending: false };
  const range = { start: 0, count: 100 };
  const { rows } = api.weights.rows({ filter: '', within: THE_MODEL, sorting, ...query }, range);
  return Object.fromEntries(rows.map(({ name, scheme, bits }) => [name, [scheme, bits]]));
}

test('a quantized weight counts its scales, and only large parameters are uncompressed', () => {
  const document = onnxDocument(`
    input x
    weight codes: int8[64, 64]; weight scales: float32[64]
    weight blocks: int8[128, 64]; weight blockScales: float16[128, 32]
    weight large: float16[64, 64]; weight small: float32[32, 64]
    a = DequantizeLinear(codes, scales); b = DequantizeLinear(blocks, blockScales, block_size=2)
    c = MatMul(x, a); d = MatMul(c, large); e = MatMul(b, d); y = MatMul(small, e)
    output y`);
  expect(rowsOf(document)).toMatchObject({
    codes: ['int8 with scales by channel', 8 + 32 / 64],
    blocks: ['int8 with scales by block', 8 + 16 / 2],
    large: ['', 16],
  });
  expect(rowsOf(document, { onlyLargeUncompressed: true })).toEqual({ large: ['', 16] });
  expect(document.api.weights.compression()).toEqual({
    hasCompressed: true,
    largeUncompressed: { count: 1, bytes: 64 * 64 * 2 },
  });
});

test('a palette and its codes have the bits of both codes and table', async () => {
  const parts = {
    indices: literal('UINT2', [4, 4], { bytes: Buffer.alloc(4) }),
    lut: zeros(1, 1, 4, 1),
  };
  const outputType = tensorType('FLOAT32', [4, 4]);
  const document = await openCoreMl(
    program([op('w', 'constexpr_lut_to_dense', parts, { outputType })]),
  );
  const palette = ['2-bit palette', 2 + (4 * 32) / 16];
  expect(rowsOf(document)).toEqual({ w: palette, 'w.indices': palette, 'w.lut': ['', 32] });
});
