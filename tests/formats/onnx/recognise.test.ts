import { describe, expect, test } from 'vitest';
import { recognise } from '../../../electron/formats/onnx/format';
import { bufferSource } from '../../../electron/io/byte-source';
import { encodeOnnx, onnxBytes, onnxModel } from '../../support/onnx';
import { parseOnnx } from '../../support/onnx-notation';
import { bytesField, intField } from '../../support/protobuf';

const TEXT = 'input x; y = Relu(x); output y';
const GRAPH = encodeOnnx('GraphProto', parseOnnx(TEXT).graph);
const TENSOR = encodeOnnx('TensorProto', { name: 't', dataType: 1, dims: [1], floatData: [7] });

const kindOf = (...parts) => recognise(bufferSource(Buffer.concat(parts)));

describe('a model is known by its structure', () => {
  test.each([
    ['as usually written', onnxBytes(TEXT)],
    ['without an IR version', onnxBytes(TEXT, (model) => (model.irVersion = null))],
    ['of a future IR version', onnxBytes(TEXT, (model) => (model.irVersion = 99))],
    ['after a long description', onnxBytes(TEXT, (model) => (model.docString = 'x'.repeat(1e5)))],
    ['with unknown fields', Buffer.concat([intField(90, 1), onnxBytes(TEXT), bytesField(91, 'x')])],
  ])('%s', (_, bytes) => {
    expect(kindOf(bytes)).toBe('model');
    expect(onnxModel(bytes).operations).toMatchObject([{ operator: { name: 'Relu' } }]);
  });

  test('with an empty graph', () => {
    expect(kindOf(intField(1, 8), bytesField(7))).toBe('model');
  });
});

test('a lone graph opens as a model', () => {
  expect(kindOf(GRAPH)).toBe('graph');
  expect(onnxModel(GRAPH)).toMatchObject({
    formatLabel: 'ONNX · lone graph',
    inputs: [{ name: 'x' }],
  });
});

test('a lone tensor opens as a model without operations', () => {
  expect(kindOf(TENSOR)).toBe('tensor');
  const model = onnxModel(TENSOR);
  expect(model).toMatchObject({ formatLabel: 'ONNX · lone tensor', operations: [] });
  expect([...model.values[0].tensor.read(0, 1)]).toEqual([7]);
});

test.each([
  ['nothing', Buffer.alloc(0)],
  ['zeros', Buffer.alloc(1000)],
  ['text', Buffer.from('A model will be put here.\n')],
  ['a zip archive', Buffer.from('PK\x03\x04\x14\0\0\0\0\0', 'latin1')],
  ['a TensorFlow graph', bytesField(1, bytesField(1, 'x'), bytesField(2, 'Placeholder'))],
  ['a Core ML model', Buffer.concat([intField(1, 4), bytesField(2, 'about'), bytesField(500)])],
])('%s is not ONNX', (_, bytes) => {
  expect(kindOf(bytes)).toBeUndefined();
});
