import { describe, expect, test } from 'vitest';
import { formatAttribute } from '../../../electron/model/attribute';
import { formatTensorValues } from '../../../electron/model/tensor/format-values';
import { formatType } from '../../../electron/model/value-type';
import { onnxModel, valueNamed } from '../../support/onnx';

const shown = (model) => formatAttribute(model.operations[0].attributes[0], 8);

/** A model of one operation, whose attribute `a` has these fields. */
const withAttribute = (fields) =>
  onnxModel('y = com.example.Op()', ({ graph }) => {
    graph.node[0].attribute = [{ name: 'a', ...fields }];
  });

const SEVEN = { dataType: 7, dims: [1], int64Data: [7] };
const SPARSE = { values: SEVEN, indices: { dataType: 7, dims: [1], int64Data: [1] }, dims: [2] };
const BOOL = { tensorType: { elemType: 9, shape: {} } };

describe('an attribute', () => {
  test.each([
    ['0', '0'],
    ['-1', '-1'],
    ['0.1', '0.1'],
    ['1e-5', '0.00001'],
    ['"größe"', 'größe'],
    ['""', '""'],
    ['[]', '[]'],
    ['[0.1, 2]', '[0.1, 2]'],
    ['["a", "b, c"]', '["a", "b, c"]'],
    ['float32[2] = [1, 2.5]', 'f32 2 [1, 2.5]'],
  ])('written %s shows as %s', (written, text) => {
    expect(shown(onnxModel(`y = com.example.Op(a=${written})`))).toBe(text);
  });

  test('keeps every digit of a 64-bit integer', () => {
    const list = '[-1, 9007199254740993, 9223372036854775807, -9223372036854775808]';
    expect(shown(onnxModel(`y = com.example.Op(a=${list})`))).toBe(list);
    expect(shown(onnxModel('y = com.example.Op(a=9007199254740993)'))).toBe('9007199254740993');
  });

  test.each([
    ['binary text', { type: 'STRING', s: Buffer.from([0xff, 0]) }, '2 bytes: ff 00'],
    ['tensors', { type: 'TENSORS', tensors: [SEVEN] }, '[int64 1 [7]]'],
    ['a sparse tensor', { type: 'SPARSE_TENSOR', sparseTensor: SPARSE }, 'sparse int64 2 [0, 7]'],
    ['sparse tensors', { sparseTensors: [SPARSE] }, '[sparse int64 2 [0, 7]]'],
    ['a type', { type: 'TYPE_PROTO', tp: BOOL }, 'bool scalar'],
    ['types', { type: 'TYPE_PROTOS', typeProtos: [BOOL] }, '[bool scalar]'],
    ['a zero that the writer left out', { type: 'INT' }, '0'],
    ['a value of no declared type', { ints: [1, 2] }, '[1, 2]'],
    ['a zero of no declared type', { i: 0 }, '0'],
    ['a value of another type than declared', { type: 'INT', f: 0.5 }, '0.5'],
    ['a value beside zeros of other types', { type: 'INT', f: 0, i: 3 }, '3'],
  ])('may hold %s', (_, fields, text) => {
    const model = withAttribute(fields);
    expect(shown(model)).toBe(text);
    expect(model.warnings).toEqual([]);
  });

  test('may be a very long text or list', () => {
    const text = 'token '.repeat(100_000);
    const ints = Array.from({ length: 100_000 }, (_, i) => i - 5);
    const valueOf = (fields) => withAttribute(fields).operations[0].attributes[0].value;
    expect(valueOf({ s: Buffer.from(text) })).toBe(text);
    expect(valueOf({ ints })).toEqual(ints);
  });

  test('names the element type that it codes for, on standard operators only', () => {
    expect(shown(onnxModel('input x; y = Cast(x, to=10)'))).toBe('float16');
    expect(shown(onnxModel('input x; y = Cast(x, to=99)'))).toBe('99');
    expect(shown(onnxModel('input x; y = com.example.Send(x, to=10)'))).toBe('10');
  });

  test('that holds nothing is a warning on its operation', () => {
    expect(withAttribute({}).warnings).toEqual([
      {
        message: 'The attribute “a” of Op cannot be read: it holds no value of a known type.',
        element: { kind: 'operation', id: 0 },
      },
    ]);
  });

  test('that holds a faulty tensor is a warning', () => {
    const { warnings } = withAttribute({ tensors: [SEVEN, { ...SEVEN, dataType: 99 }] });
    expect(warnings).toMatchObject([{ message: expect.stringContaining('type 99 is unknown') }]);
  });
});

describe('a Constant', () => {
  test.each([
    ['value=int8[2] = [1, -2]', 'int8 2', '[1, -2]'],
    ['value_int=9007199254740993', 'int64 scalar', '9007199254740993'],
    ['value_ints=[0, -1]', 'int64 2', '[0, -1]'],
    ['value_ints=[]', 'int64 0', '[]'],
    ['value_float=0.1', 'float32 scalar', '0.1'],
    ['value_floats=[0.5, 2]', 'float32 2', '[0.5, 2]'],
    ['value_string="a"', 'string scalar', '"a"'],
    ['value_strings=["a", "b"]', 'string 2', '["a", "b"]'],
  ])('with %s gives its result that data', (attribute, type, values) => {
    const result = valueNamed(onnxModel(`y = Constant(${attribute})`), 'y');
    expect([formatType(result.type), formatTensorValues(result.tensor, 8)]).toEqual([type, values]);
  });

  test.each(['Constant(value=@given)', 'Constant(value_int=0.5)', 'my.Constant(value_int=1)'])(
    'written %s gives no data',
    (call) => {
      expect(valueNamed(onnxModel(`y = ${call}`), 'y').tensor).toBeUndefined();
    },
  );
});
