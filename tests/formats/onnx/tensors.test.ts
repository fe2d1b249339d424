import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { formatTensorValues } from '../../../electron/model/tensor/format-values';
import { encodeOnnx, onnxModel } from '../../support/onnx';
import { DATA_TYPES } from '../../support/onnx-notation';
import { bytesField, bytesOf, packedInts } from '../../support/protobuf';

const tensorProto = (type, dims, data) => ({
  name: 'w',
  dataType: DATA_TYPES[type] ?? type,
  dims,
  ...data,
});

const withWeights = (...weights) => onnxModel('', ({ graph }) => (graph.initializer = weights));
const tensorOf = (type, dims, data) => withWeights(tensorProto(type, dims, data)).values[0].tensor;
const raw = (...bytes) => ({ rawData: Buffer.from(bytes) });

describe('stored values', () => {
  test.each([
    ['float32', [2, 2], { floatData: [1, 2, 3, 0.1] }, '[[1, 2], [3, 0.1]]'],
    ['float32', [], { floatData: [7] }, '7'],
    ['float32', [0, 3], {}, '[]'],
    ['float32', [1], { ...raw(), floatData: [7] }, '[7]'],
    ['float64', [1], { doubleData: [0.1] }, '[0.1]'],
    ['complex64', [1], { floatData: [1, 2] }, '[1+2i]'],
    ['complex128', [1], { doubleData: [1, -2] }, '[1-2i]'],
    ['bfloat16', [2], { int32Data: [0x3f80, 0xc020] }, '[1, -2.5]'],
    ['float16', [2], { int32Data: [0x3c00, 0xc000] }, '[1, -2]'],
    ['float16', [3], { int32Data: [1, 0x7bff, 0x7c00] }, '[5.9604645e-8, 65504, Infinity]'],
    ['float8_e4m3fn', [2], { int32Data: [0x38, 0x7e] }, '[1, 448]'],
    ['int8', [2], { int32Data: [-128, 127] }, '[-128, 127]'],
    ['uint32', [1], { uint64Data: [4294967295] }, '[4294967295]'],
    ['uint64', [1], { uint64Data: ['18446744073709551615'] }, '[18446744073709551615]'],
    ['bool', [2], raw(0, 1), '[false, true]'],
    ['int16', [1], raw(0x00, 0x80), '[-32768]'],
    ['int4', [3], raw(0x8f, 0x07), '[-1, -8, 7]'],
    ['int4', [3], { int32Data: [0x8f, 0x07] }, '[-1, -8, 7]'],
    ['uint2', [5], raw(0xe4, 0x02), '[0, 1, 2, 3, 2]'],
    ['string', [2], { stringData: [Buffer.from('模型'), Buffer.alloc(0)] }, '["模型", ""]'],
  ])('%s %j from %j are %s', (type, dims, data, text) => {
    expect(formatTensorValues(tensorOf(type, dims, data), 8)).toBe(text);
  });

  test('of int64 keep every digit, raw or typed', () => {
    const values = [-1n, 2n ** 53n + 1n, 2n ** 63n - 1n, -(2n ** 63n)];
    const encodings = [
      { int64Data: values.map(String) },
      { rawData: bytesOf(BigInt64Array.from(values)) },
    ];
    for (const data of encodings) {
      expect([...tensorOf('int64', [4], data).read(0, 4)]).toEqual(values);
    }
  });
});

describe('a weight that is too large to be decoded on opening', () => {
  const COUNT = 6000;
  const numbers = Array.from({ length: COUNT }, (_, i) => ((i * 7919) % 60_000) - 30_000);

  /** The data comes as written, to choose between packed and unpacked numbers. */
  function largeTensor(type, data, count = COUNT) {
    const header = encodeOnnx('TensorProto', tensorProto(type, [count], {}));
    return onnxModel(bytesField(7, bytesField(5, header, data))).values[0].tensor;
  }
  const unpacked = (fields) => encodeOnnx('TensorProto', fields);
  const inTwoRuns = [numbers.slice(0, 100), numbers.slice(100)].map((run) => packedInts(5, run));

  test.each([
    ['raw', 'int16', bytesField(9, bytesOf(Int16Array.from(numbers)))],
    ['packed floats', 'float32', bytesField(4, bytesOf(Float32Array.from(numbers)))],
    ['packed doubles', 'float64', bytesField(10, bytesOf(Float64Array.from(numbers)))],
    ['packed varints', 'int16', packedInts(5, numbers)],
    ['packed 64-bit varints', 'int64', packedInts(7, numbers)],
    ['two packed runs', 'int32', Buffer.concat(inTwoRuns)],
    ['unpacked floats', 'float32', unpacked({ floatData: numbers })],
    ['unpacked varints', 'int32', unpacked({ int32Data: numbers })],
    ['strings', 'string', unpacked({ stringData: numbers.map((each) => Buffer.from(`${each}`)) })],
  ])('gives any stretch of its values, stored as %s', (_, type, data) => {
    const tensor = largeTensor(type, data);
    const stretch = [fc.nat(COUNT - 50), fc.nat(50)] as const;
    const givesStretch = fc.property(...stretch, (start, count) => {
      const read = Array.from(tensor.read(start, count), Number);
      expect(read).toEqual(numbers.slice(start, start + count));
    });
    fc.assert(givesStretch, { seed: 1, numRuns: 20, examples: [[COUNT - 50, 50]] });
  });

  test('says so when it has too few numbers', () => {
    const readAll = (data) => () => largeTensor('int32', data, 7000).read(0, 7000);
    expect(readAll(packedInts(5, numbers))).toThrow('its data ends after 6000 of 7000 numbers');
    expect(readAll(unpacked({ int32Data: numbers }))).toThrow(
      'it has 6,000 numbers, and its shape needs 7,000',
    );
  });
});

describe('a faulty weight', () => {
  test.each([
    [99, [1], raw(0), 'its element type 99 is unknown'],
    ['float32', [2], {}, 'the file holds no data for it'],
    ['int8', [2], raw(1, 2, 3), 'it has 3 bytes of data, and its type and shape need 2'],
    ['int32', [2], { int32Data: [1] }, 'it has 4 bytes of data, and its type and shape need 8'],
    ['int8', [-1], raw(1), 'it has a negative dimension'],
    ['int8', [2 ** 40, 2 ** 40], raw(1), 'its shape is impossibly large'],
    ['string', [2], raw(1, 2), 'it has 0 strings, and its shape needs 2'],
  ])('(%s %j) costs a warning, and the others can be read', (type, dims, data, error) => {
    const sound = { ...tensorProto('int8', [1], raw(7)), name: 'sound' };
    const { values, warnings } = withWeights(tensorProto(type, dims, data), sound);
    expect(warnings).toEqual([
      { message: `The data of “w” cannot be read: ${error}.`, element: { kind: 'value', id: 0 } },
    ]);
    expect(() => values[0].tensor.read(0, 1)).toThrow(error);
    expect([...values[1].tensor.read(0, 1)]).toEqual([7]);
  });
});

describe('a sparse weight', () => {
  function withSparse(indexDims, int64Data) {
    const values = tensorProto('float32', [1], { floatData: [5] });
    const indices = tensorProto('int64', indexDims, { int64Data });
    return onnxModel('input w', ({ graph }) => {
      graph.sparseInitializer = [{ values, indices, dims: [2, 2] }];
    });
  }
  const shown = (model) => formatTensorValues(model.values[0].tensor, 8);

  test('has flat offsets or coordinates', () => {
    expect(shown(withSparse([1], [3]))).toBe('[[0, 0], [0, 5]]');
    expect(shown(withSparse([1, 2], [1, 0]))).toBe('[[0, 0], [5, 0]]');
  });

  test('is no input, though it is listed as one', () => {
    expect(withSparse([1], [3]).inputs).toEqual([]);
  });

  test('with wrong indices shows no values', () => {
    expect(() => shown(withSparse([1], [4]))).toThrow('sparse index 4 lies outside its shape');
    expect(withSparse([2], [0, 1]).warnings[0].message).toContain('do not match its values');
  });
});
