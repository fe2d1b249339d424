import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bufferSource } from '../../electron/io/byte-source';
import { ELEMENT_TYPES, packedSize } from '../../electron/model/element-type';
import { formatFloat32, formatTensorValues } from '../../electron/model/tensor/format-values';
import { smallFloatDecoder } from '../../electron/model/tensor/small-floats';
import { sparseTensor } from '../../electron/model/tensor/sparse';
import { packedTensor } from '../../electron/model/tensor/tensor';
import { bytesOf } from '../support/protobuf';

const header = (elementType, shape) => ({ name: 't', elementType, shape, storage: 'in memory' });
const tensor = (type, shape, array) =>
  packedTensor(header(type, shape), bufferSource(bytesOf(array)));

describe('small floats', () => {
  test.each([
    ['float16', { 0x0001: 2 ** -24, 0x0400: 2 ** -14, 0x7bff: 65504, 0x8000: -0 }],
    ['float16', { 0x7c00: Infinity, 0xfc00: -Infinity, 0x7c01: NaN }],
    ['float8_e5m2', { 0x01: 2 ** -16, 0x7b: 57344, 0x7c: Infinity, 0x7d: NaN }],
    ['float8_e4m3fn', { 0x01: 2 ** -9, 0x78: 256, 0x7e: 448, 0x7f: NaN, 0xff: NaN, 0x80: -0 }],
    ['float8_e4m3fnuz', { 0x01: 2 ** -10, 0x7f: 240, 0x80: NaN, 0xff: -240 }],
    ['float8_e5m2fnuz', { 0x01: 2 ** -17, 0x7f: 57344, 0x80: NaN }],
    ['float8_e8m0fnu', { 0x00: 2 ** -127, 0x7f: 1, 0xfe: 2 ** 127, 0xff: NaN }],
    ['float4_e2m1fn', { 0: 0, 1: 0.5, 2: 1, 3: 1.5, 4: 2, 5: 3, 6: 4, 7: 6, 15: -6 }],
  ])('%s has its limits and special values', (type, values) => {
    const decode = smallFloatDecoder(type);
    expect(Object.keys(values).map((bits) => decode(Number(bits)))).toEqual(Object.values(values));
  });

  test('every bfloat16 is the upper half of a float32', () => {
    const patterns = Uint32Array.from({ length: 1 << 16 }, (_, bits) => bits);
    const float32s = new Float32Array(patterns.map((bits) => bits << 16).buffer);
    const decode = smallFloatDecoder('bfloat16');
    expect(patterns.find((bits) => !Object.is(decode(bits), float32s[bits]))).toBeUndefined();
  });
});

test('a stretch of a packed tensor is that stretch of the whole, for every type', () => {
  const COUNT = 13;
  const types = fc.constantFrom(...Object.keys(ELEMENT_TYPES).filter((type) => type !== 'string'));
  const data = fc.uint8Array({ minLength: 16 * COUNT + 1, maxLength: 16 * COUNT + 1 });
  const agrees = fc.property(types, data, fc.nat(6), fc.nat(7), (type, bytes, start, count) => {
    const unaligned = tensor(type, [COUNT], bytes.subarray(1, 1 + packedSize(type, COUNT)));
    const places = type.startsWith('complex') ? 2 : 1;
    const whole = [...unaligned.read(0, COUNT)];
    expect(whole).toHaveLength(COUNT * places);
    expect([...unaligned.read(start, count)]).toEqual(
      whole.slice(start * places, (start + count) * places),
    );
  });
  fc.assert(agrees, { seed: 1, numRuns: 300 });
});

test('a sparse tensor reads like the dense one that it stands for', () => {
  const entry = fc.oneof(fc.constant(0), fc.integer());
  const matrix = fc.array(entry, { minLength: 12, maxLength: 12 });
  const agrees = fc.property(matrix, fc.boolean(), fc.nat(11), (dense, hasCoordinates, start) => {
    const offsets = [...dense.keys()].filter((at) => dense[at] !== 0);
    const count = offsets.length;
    const values = tensor('int32', [count], new Int32Array(offsets.map((at) => dense[at])));
    const coordinates = offsets.flatMap((at) => [Math.floor(at / 4), at % 4]);
    const indices = hasCoordinates
      ? tensor('int32', [count, 2], new Int32Array(coordinates))
      : tensor('int32', [count], new Int32Array(offsets));
    const sparse = sparseTensor(header('int32', [3, 4]), values, indices);
    expect([...sparse.read(start, 12 - start)]).toEqual(dense.slice(start));
  });
  fc.assert(agrees, { seed: 2 });
});

describe('values as text', () => {
  test('a float32 reads back as itself', () => {
    const readsBack = fc.property(fc.float(), (value) => {
      expect(Math.fround(Number(formatFloat32(value)))).toBe(value);
    });
    fc.assert(readsBack, { seed: 3, numRuns: 1000 });
  });

  test('a float32 has no more digits than it needs', () => {
    const shown = [0.1, 1e-5, 1 / 3, -0].map((value) => formatFloat32(Math.fround(value)));
    expect(shown).toEqual(['0.1', '0.00001', '0.33333334', '-0']);
  });

  test('are nested by shape, unless some are left out', () => {
    const values = tensor('int8', [2, 1, 2], Int8Array.of(1, 2, 3, 4));
    expect(formatTensorValues(values, 4)).toBe('[[[1, 2]], [[3, 4]]]');
    expect(formatTensorValues(values, 3)).toBe('1, 2, 3, …');
  });
});
