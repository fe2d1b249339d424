import { describe, expect, test } from 'vitest';
import { bytesInFile } from '../../../electron/analysis/weights/stored';
import { WEIGHTS_IN_PACKAGE, blobFile, blobValue, constant, debugInfo } from '../../support/coreml';
import { execuTorchPath, op, packageFiles, program } from '../../support/coreml';
import {
  delegateCall,
  flattened,
  method,
  openPte,
  pteBytes,
  tensor,
} from '../../support/executorch';
import { byteVector, flatBuffer, i32, ints, u8, vectorOf } from '../../support/flatbuffers';
import { elementsOf, factsOf, listing, resolved, warningsOf } from '../../support/inspect';
import { bytesOf } from '../../support/protobuf';

/** Delegates of one backend in a row, each with one input and one output. */
function open(id, payloads, named = {}) {
  const fields = {
    values: [tensor(), ...payloads.map(() => tensor())],
    inputs: [0],
    outputs: [payloads.length],
    delegates: payloads.map(() => id),
    instructions: payloads.map((_, i) => delegateCall(i, [i, i + 1])),
  };
  return openPte(pteBytes([method(fields)], { payloads, named }));
}

describe('a Core ML delegate', () => {
  const relu = [op('y', 'relu', { x: 'x' })];
  const metadata = { 'metadata.json': '{"inputNames": ["x"], "outputNames": ["y"], "note": "}{"}' };
  const payload = (model, others = {}) =>
    flattened({ ...packageFiles(model, {}, 'model.mlpackage'), ...others, ...metadata });
  const Y = 'program / main / block / y';

  test('holds its program, with its debug handles', async () => {
    const document = await open('CoreMLBackend', [
      payload(program(relu), { 'debug_info.json': debugInfo({ 'y:relu': [7] }) }),
    ]);
    expect(listing(document)).toEqual(['#1 = CoreMLBackend(x: #0)']);
    expect(resolved(document, '7').paths).toEqual([`forward / CoreMLBackend / ${Y}`]);
    expect(document.api.inspector.select({ kind: 'model', id: 0 }, []).details.summary).toContain(
      '1 operation, and 1 in delegates',
    );
  });

  test('is offered with each other one that a path fits', async () => {
    const document = await open(
      'CoreMLBackend',
      [relu, [op('z', 'tanh', { x: 'x' })], relu].map((body) => payload(program(body))),
    );
    for (const text of [execuTorchPath(['y']), 'y:relu', Y]) {
      expect(resolved(document, text)).toMatchObject({
        paths: [`forward / CoreMLBackend / ${Y}`, `forward / CoreMLBackend#3 / ${Y}`],
        isSet: false,
        error: undefined,
      });
    }
  });

  test('may run one function of a shared package', async () => {
    const reference = Buffer.from('CMJR{"version": 1, "key": "k", "functionName": "b"}');
    const document = await open('CoreMLBackend', [reference], {
      k: payload(program({ a: relu, b: relu })),
    });
    expect(resolved(document, 'y:relu').paths).toEqual([
      'forward / CoreMLBackend / program / b / block / y',
    ]);
  });

  const weighted = payload(program([constant('y', blobValue('FLOAT32', [4]))]), {
    [`model.mlpackage/${WEIGHTS_IN_PACKAGE}`]: blobFile(2, Buffer.alloc(16)),
  });

  test('has weights of its own, although they lie at the same place in each package', async () => {
    const { model } = await open('CoreMLBackend', [weighted, weighted]);
    expect([...bytesInFile(model).values()]).toEqual([16, 16]);
  });

  test('shares the weights of a shared package', async () => {
    const reference = Buffer.from('CMJR{"version": 1, "key": "k"}');
    const { model } = await open('CoreMLBackend', [reference, reference], { k: weighted });
    expect([...bytesInFile(model).values()]).toEqual([16, 0]);
  });

  const backwards = (nodes) => Buffer.from(JSON.stringify({ nodes })).reverse();
  test.each([
    [Buffer.from('nothing'), 'it does not end in an index of its files'],
    [flattened({ '../x': '' }), 'its entry “..” points outside its folder'],
    [backwards([{ kind: 1, children: { self: 0 } }]), 'its index is not a tree of files'],
    [flattened(metadata), 'it holds neither model.mlpackage nor model.mlmodelc'],
  ])('that is damaged stays one box, with a warning: %#', async (bytes, reason) => {
    const document = await open('CoreMLBackend', [bytes]);
    expect(warningsOf(document)).toEqual([
      `The payload of CoreMLBackend cannot be read: ${reason}.`,
    ]);
    expect(document.model.operations).toMatchObject([{ inputs: [0], outputs: [1], subgraphs: [] }]);
  });
});

test('an XNNPACK delegate holds its graph and its weights', async () => {
  const value = (id, constant = 0) => [
    u8(1),
    [Buffer.of(1, 0), i32(1), ints([2]), i32(constant), i32(id), i32(0), i32(id)],
  ];
  const fullyConnected = [u8(2), [0, 1, -1, 2].map(i32)];
  const concatenate2 = [u8(32), [i32(1), i32(2), i32(0), undefined, undefined, i32(3)]];
  const buffers = [Buffer.alloc(0), bytesOf(new Float32Array([1, 2]))].map((bytes) => [
    byteVector(bytes),
  ]);
  const values = vectorOf([value(0), value(1, 1), value(2), value(3)]);
  const graph = [
    '0',
    vectorOf([fullyConnected, concatenate2]),
    values,
    i32(2),
    ints([0]),
    ints([3]),
    vectorOf(buffers),
  ];

  const document = await open('XnnpackBackend', [flatBuffer(graph, Buffer.from('XN01'))]);
  expect(listing(document, 1)).toEqual([
    '#2 = XNNFullyConnected(input1: #0, filter: #1, bias: -)',
    '#3 = XNNConcatenate2(input1: #2, input2: #0)',
  ]);
  expect(elementsOf(document, '#1')).toEqual([1, 2]);
});

test("another backend's delegate is one box, which writes what nothing has filled", async () => {
  const document = await open('OtherBackend', [Buffer.alloc(3)]);
  expect(listing(document)).toEqual(['#1 = OtherBackend(arg0: #0)']);
  expect(factsOf(document, 'forward / OtherBackend').Delegate).toEqual({ Payload: '3 B' });
  expect(warningsOf(document)).toEqual([]);
});

const floats = (...numbers) => vectorOf(numbers.map((each) => bytesOf(Float32Array.of(each))));

test.each([
  ['by tensor', 3, [u8(2), [bytesOf(Float32Array.of(0.5)), i32(1)]], [0, 0.5, 1, 1.5]],
  ['by channel', 6, [u8(1), [floats(1, 10), i32(0)]], [1, 2, 30, 40]],
  [
    'by group, in 4 bits',
    10,
    [u8(4), [floats(), i32(1), i32(1), undefined, i32(2)]],
    [-7, -12, -20, -32],
  ],
])('an XNNPACK weight is dequantized %s', async (_, type, quantization, expected) => {
  const codes = type === 10 ? Buffer.of(0x21, 0x43) : Buffer.of(1, 2, 3, 4);
  const bfloat16Scales = bytesOf(Uint16Array.of(0x3f80, 0x4000, 0x4080, 0x4100));
  const tensor = [Buffer.of(type, 0), i32(2), ints([2, 2]), i32(1), i32(0), i32(0), i32(0)];
  const values = vectorOf([[u8(2), [tensor, ...quantization]]]);
  const buffers = [Buffer.alloc(0), codes, bfloat16Scales].map((bytes) => [byteVector(bytes)]);
  const graph = ['0', vectorOf([]), values, i32(1), ints([]), ints([0]), vectorOf(buffers)];

  const { model } = await open('XnnpackBackend', [flatBuffer(graph, Buffer.from('XN01'))]);
  const { dequantized } = model.values.find((value) => value.tensor).tensor;
  expect([...dequantized.read(0, 4)]).toEqual(expected);
});

test('the half byte that pads an odd 4-bit row of XNNPACK is no element', async () => {
  const tensor = [Buffer.of(8, 0), i32(2), ints([2, 3]), i32(1), i32(0), i32(0), i32(0)];
  const values = vectorOf([[u8(2), [tensor, u8(1), [floats(1, 10), i32(0)]]]]);
  const buffers = [[], [0xa9, 0x0b, 0x67, 0x05]].map((bytes) => [byteVector(Buffer.from(bytes))]);
  const graph = ['0', vectorOf([]), values, i32(1), ints([]), ints([0]), vectorOf(buffers)];

  const document = await open('XnnpackBackend', [flatBuffer(graph, Buffer.from('XN01'))]);
  const { dequantized } = document.model.values.find((value) => value.tensor).tensor;
  expect([...dequantized.read(0, 6)]).toEqual([1, 2, 3, -10, -20, -30]);
  expect([...bytesInFile(document.model).values()]).toEqual([4]);
  expect(warningsOf(document)).toEqual([]);
});
