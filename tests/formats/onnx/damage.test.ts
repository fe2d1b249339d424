import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { recognise } from '../../../electron/formats/onnx/format';
import { bufferSource } from '../../../electron/io/byte-source';
import { InputError } from '../../../electron/io/input-error';
import { encodeOnnx, onnxBytes, onnxDocument, onnxModel } from '../../support/onnx';
import { bytesField, fieldHeader, intField } from '../../support/protobuf';

/** A field that claims more bytes than its message has. */
const OVERRUN = fieldHeader(9, 100);

const modelOf = (...graph) => Buffer.concat([intField(1, 10), bytesField(7, ...graph)]);
const node = (opType, ...rest) => bytesField(1, encodeOnnx('NodeProto', { opType }), ...rest);
const attribute = (name, ...rest) => bytesField(5, bytesField(1, name), ...rest);

describe('damage within', () => {
  test('an attribute spoils only that attribute', () => {
    const damaged = node('Pool', attribute('pads', OVERRUN), attribute('axis', intField(3, 1)));
    const model = onnxModel(modelOf(damaged, node('Relu')));
    expect(model.operations).toHaveLength(2);
    expect(model.operations[0].attributes).toMatchObject([
      { name: 'pads', value: { kind: 'unreadable' } },
      { name: 'axis', value: 1 },
    ]);
    expect(model.warnings).toMatchObject([
      { message: expect.stringMatching(/^The attribute “pads” of Pool .* damaged at byte 20:/) },
    ]);
  });

  test('a weight spoils only that weight', () => {
    const header = encodeOnnx('TensorProto', { name: 'w', dataType: 1, dims: [2] });
    const model = onnxModel(modelOf(node('Relu'), bytesField(5, header, OVERRUN)));
    expect(model.values).toMatchObject([{ name: 'w', type: { shape: [2] } }]);
    expect(model.warnings[0].message).toMatch(/^The data of “w” cannot be read: it is damaged/);
  });

  test('a type leaves that type unknown', () => {
    const input = bytesField(11, bytesField(1, 'x'), bytesField(2, OVERRUN));
    const model = onnxModel(modelOf(node('Relu'), input));
    expect(model.inputs).toMatchObject([{ name: 'x', type: undefined }]);
    expect(model.warnings[0].message).toMatch(/^The type of “x” cannot be read: it is damaged/);
  });

  test('a node refuses the model, and says where', () => {
    expect(() => onnxModel(modelOf(node('Relu'), node('Relu', OVERRUN)))).toThrow(
      'it is damaged at byte 20: a field runs past the end of its NodeProto',
    );
  });
});

test('names that are not UTF-8 stay distinct', () => {
  const inputs = [0xe9, 0xe8].map((byte) => bytesField(11, bytesField(1, Buffer.of(0x61, byte))));
  expect(onnxModel(modelOf(...inputs)).inputs.map(({ name }) => name)).toEqual([
    'a\\xe9',
    'a\\xe8',
  ]);
});

describe('subgraphs nested', () => {
  const nested = (depth) =>
    depth === 0 ? node('Relu') : node('If', attribute('body', bytesField(6, nested(depth - 1))));

  test('deeper than protobuf libraries go are read', () => {
    expect(onnxModel(modelOf(nested(100))).graphs).toHaveLength(101);
  });

  test.each([101, 500])('%d deep are refused', (depth) => {
    expect(() => onnxModel(modelOf(nested(depth)))).toThrow("exceeds Netloupe's limit");
  });
});

describe('a model', () => {
  const bytes = onnxBytes(`
    input x: float32[n, 3], c: bool[]
    weight w: float32[3] = [1, 2, 3]
    k = Constant(value=int64[2] = [0, -1])
    scale: a = local.Scale(x, by=0.5)
    y = If(c, then_branch={ t = Add(a, w); output t }, else_branch={ e = Reshape(a, k); output e })
    output y: sequence<float32[3]>
    function local.Scale(p) { q = LeakyRelu(p, alpha=@by); output q }
  `);

  test('that is cut off anywhere in its graph is said to end early', () => {
    const graphEnd = bytes.indexOf(bytesField(8, intField(2, 21)));
    expect(graphEnd).toBeGreaterThan(100);
    for (let size = 5; size < graphEnd; size++) {
      const start = bytes.subarray(0, size);
      expect(recognise(bufferSource(start)), `at ${size}`).toBe('model');
      expect(() => onnxModel(start)).toThrow(`it ends early, after ${size} bytes`);
    }
  });

  test('with any bytes changed is refused with a reason, or opens and can be inspected', () => {
    const outcomes = new Set();
    const change = fc.tuple(fc.nat(bytes.length - 1), fc.nat(255));
    const survives = fc.property(fc.array(change, { minLength: 1, maxLength: 3 }), (changes) => {
      const changed = Buffer.from(bytes);
      for (const [offset, byte] of changes) changed[offset] = byte;
      let document;
      try {
        document = onnxDocument(changed);
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
        outcomes.add('refused');
        return;
      }
      outcomes.add(document.model.warnings.length > 0 ? 'warned' : 'opened');
      for (const kind of ['graph', 'operation', 'value']) {
        for (const { id } of document.model[`${kind}s`]) {
          const { path } = document.api.inspector.select({ kind, id }, []);
          expect(document.api.model.resolvePath(path).hits[0].element).toEqual({ kind, id });
        }
      }
    });
    fc.assert(survives, { seed: 2, numRuns: 500 });
    expect(outcomes).toEqual(new Set(['refused', 'warned', 'opened']));
  });
});
