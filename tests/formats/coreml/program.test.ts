import { describe, expect, test } from 'vitest';
import { Document } from '../../../electron/document/document';
import { formatType } from '../../../electron/model/value-type';
import { WEIGHTS_IN_PACKAGE, arrayFeature, blobFile, blobValue, block } from '../../support/coreml';
import {
  constant,
  literal,
  op,
  openCoreMl,
  packageOnDisk,
  program,
  tensorType,
} from '../../support/coreml';
import { elementsOf, factsOf, listing, tensorNamed, warningsOf } from '../../support/inspect';
import { bytesOf } from '../../support/protobuf';

const int32 = (...ints) => literal('INT32', [ints.length], { ints });
const floats = (shape, values) => literal('FLOAT32', shape, { floats: values });
const packed = (type, shape, ...bytes) => literal(type, shape, { bytes: Buffer.from(bytes) });

test('data comes first in a fixed order, and small constants are arguments', async () => {
  const document = await openCoreMl(
    program([
      constant('s', int32(2, 2)),
      constant('p', literal('STRING', [], { strings: ['same'] })),
      constant('w', floats([1, 2], [1, 2])),
      op('y', 'conv', { strides: 's', weight: 'w', groups: int32(1), pad_type: 'p', x: 'x' }),
    ]),
  );
  const { Inputs, Arguments } = factsOf(document, 'y:conv');
  expect(Object.entries(Inputs)).toEqual([
    ['x', 'f32 4'],
    ['weight', 'f32 1×2'],
  ]);
  expect(Arguments).toEqual({ pad_type: 'same', strides: '[2, 2]', groups: '[1]' });
  expect(document.api.model.overview()).toMatchObject({ operations: 4, constants: 3 });
});

test("a loop's blocks have their own inputs of one name, and read outer values", async () => {
  const blocks = [
    block([op('go', 'less', { x: 'i', y: 'x' })], ['i']),
    block([op('next', 'relu', { x: 'i' })], ['i']),
  ];
  const { model } = await openCoreMl(
    program([op('y', 'while_loop', { loop_vars: ['x'] }, { blocks })]),
  );
  const sources = model.operations.map(({ inputs }) =>
    inputs.map((id) => model.graphs[model.values[id].graph].name),
  );
  expect(sources).toEqual([['block'], ['block[0]', 'block'], ['block[1]']]);
});

test('the default function is shown first, with its own features', async () => {
  const functions = ['a', 'b'].map((name) => ({
    name,
    input: [arrayFeature('x')],
    output: [arrayFeature(name)],
  }));
  const bodies = { a: [op('a', 'relu', { x: 'x' })], b: [op('b', 'tanh', { x: 'x' })] };
  const document = await openCoreMl(program(bodies, { functions, defaultFunctionName: 'b' }));
  expect(listing(document)).toEqual(['b = tanh(x: x)']);
  expect(document.model.outputs.map(({ name }) => name)).toEqual(['b']);
});

test("the block is the one that the function's opset names, and a dictionary is a map", async () => {
  const dictionaryType = {
    keyType: tensorType('STRING', []),
    valueType: tensorType('FLOAT64', []),
  };
  const classes = {
    ...literal('STRING', [2], { strings: ['cat', 'dog'] }),
    type: { listType: { type: tensorType('STRING', []) } },
  };
  const proto = program([op('old', 'relu', { x: 'x' })], { predictedFeatureName: 'y' });
  const main = proto.mlProgram.functions[0].value;
  const value = block([
    op('y', 'classify', { probabilities: 'x', classes }, { outputType: { dictionaryType } }),
  ]);
  main.blockSpecializations.push({ key: 'CoreML8', value });
  main.opset = 'CoreML8';

  const document = await openCoreMl(proto);
  expect(listing(document)).toEqual(['y = classify(probabilities: x)']);
  expect(formatType(document.model.outputs[0].type)).toBe('map<string, float64 scalar>');
  expect(factsOf(document)['Class labels']).toEqual({ 0: 'cat', 1: 'dog' });
});

describe('inline constants', () => {
  const many = Array.from({ length: 5000 }, (_, i) => i - 2500);
  test.each([
    ['a float16 scalar', packed('FLOAT16', [], 0x00, 0x3c), [1]],
    ['float16', packed('FLOAT16', [2], 0x00, 0x3c, 0x00, 0xc0), [1, -2]],
    ['uint32 as bytes', packed('UINT32', [1], 255, 255, 255, 255), [2 ** 32 - 1]],
    ['uint3 across bytes', packed('UINT3', [4], 0b11_010_001, 0b111_0), [1, 2, 3, 7]],
    ['int64', literal('INT64', [1], { longInts: ['9007199254740993'] }), [2n ** 53n + 1n]],
    ['many int16', literal('INT16', [5000], { ints: many }), many],
    ['many floats', floats([5000], many), many],
  ])('%s', async (_, value, expected) => {
    expect(elementsOf(await openCoreMl(program([constant('c', value)])), 'c')).toEqual(expected);
  });

  test('of the wrong length cost a warning', async () => {
    const document = await openCoreMl(program([constant('c', floats([3], [1, 2]))]));
    expect(warningsOf(document)).toEqual([
      'The data of “c” cannot be read: it has 2 elements, and its shape needs 3.',
    ]);
  });
});

describe('weights in a blob file', () => {
  const model = (value = blobValue('FLOAT32', [2])) =>
    program([constant('v', value), constant('w', value)]);
  const data = bytesOf(new Float32Array([1.5, -2]));
  const open = (proto, weights) =>
    Document.open(packageOnDisk(proto, weights && { [WEIGHTS_IN_PACKAGE]: weights }));

  test('are read where their record says', async () => {
    expect(elementsOf(await open(model(), blobFile(2, data)), 'w')).toEqual([1.5, -2]);
  });

  test('are not shown if the record is of another type', async () => {
    const document = await open(model(), blobFile(14, data));
    expect(() => elementsOf(document, 'w')).toThrow('holds 8 bytes of int32, not 8 of float32');
  });

  test.each([
    [undefined, `the file “${WEIGHTS_IN_PACKAGE}” does not exist`],
    [
      blobFile(2, data).subarray(0, 130),
      'the file “weights/weight.bin” ends early, after 130 bytes',
    ],
    ['version https://git-lfs.github.com/spec/v1\nsize 5000\n', 'Git LFS pointer'],
  ])('that are missing cost one warning, which names the file', async (weights, reason) => {
    const [warning, ...others] = warningsOf(await open(model(), weights));
    expect(warning).toMatch(/^The data of 2 weights cannot be read: /);
    expect(warning).toContain(reason);
    expect(others).toEqual([]);
  });

  test('outside the package are not read', async () => {
    const proto = model(blobValue('FLOAT32', [2], '../../../other.bin'));
    const document = await Document.open(
      packageOnDisk(proto, { '../other.bin': blobFile(2, data) }),
    );
    expect(() => elementsOf(document, 'w')).toThrow("lies outside the model's folder");
  });
});

describe('compressed weights', () => {
  const axis = (number) => literal('INT32', [], { ints: [number] });
  test.each([
    [
      'lut_to_dense',
      [4],
      { indices: packed('UINT8', [1], 0xe4), lut: floats([4], [-1, 0, 0.5, 2]) },
      [-1, 0, 0.5, 2],
    ],
    [
      'affine_dequantize',
      [2, 2],
      {
        quantized_data: packed('INT8', [2, 2], 1, 2, 3, 255),
        zero_point: packed('INT8', [], 1),
        scale: floats([2], [10, 0.5]),
        axis: axis(-1),
      },
      [0, 0.5, 20, -1],
    ],
    [
      'sparse_to_dense',
      [2, 2],
      { mask: packed('UINT8', [1], 0b1010), nonzero_data: floats([2], [5, 6]) },
      [0, 5, 0, 6],
    ],
    [
      'blockwise_shift_scale',
      [1, 4],
      { data: packed('INT4', [1, 4], 0x21, 0xf3), scale: floats([1, 2], [1, 10]) },
      [1, 2, 30, -10],
    ],
    // Two indices, each for a column of two.
    [
      'lut_to_dense',
      [2, 2],
      {
        indices: packed('UINT1', [1, 2], 0b01),
        lut: floats([1, 1, 2, 2], [1, 2, 3, 4]),
        vector_axis: axis(0),
      },
      [3, 1, 4, 2],
    ],
  ])('%s expands, from any element on', async (scheme, shape, args, expected) => {
    const document = await openCoreMl(
      program([op('w', `constexpr_${scheme}`, args, { outputType: tensorType('FLOAT32', shape) })]),
    );
    expect(elementsOf(document, 'w')).toEqual(expected);
    expect([...tensorNamed(document, 'w').read(1, 3)]).toEqual(expected.slice(1));
  });

  test.each([
    [
      'sparse_blockwise_shift_scale',
      {
        data_mask: packed('UINT1', [2, 2], 0b1101),
        nonzero_data: packed('INT8', [3], 1, 2, 3),
        scale: floats([2, 1], [1, 10]),
      },
      [1, 0, 20, 30],
    ],
    // One index of two is stored, and stands for a column of two.
    [
      'lut_to_sparse',
      {
        indices_mask: packed('UINT1', [1, 2], 0b10),
        indices_nonzero_data: packed('UINT1', [1], 0b1),
        lut: floats([1, 1, 2, 2], [1, 2, 3, 4]),
        vector_axis: axis(0),
      },
      [0, 3, 0, 4],
    ],
  ])('%s gives the mask and values of a sparse weight', async (scheme, args, expected) => {
    const sparse = op('m v', `constexpr_${scheme}`, args);
    sparse.outputs[0].type = tensorType('UINT1', [2, 2]);
    sparse.outputs[1].type = tensorType('FLOAT32', [expected.filter(Boolean).length]);
    const outputType = tensorType('FLOAT32', [2, 2]);
    const dense = op(
      'w',
      'constexpr_sparse_to_dense',
      { mask: 'm', nonzero_data: 'v' },
      { outputType },
    );
    const document = await openCoreMl(program([sparse, dense]));
    expect(elementsOf(document, 'w')).toEqual(expected);
    expect([...tensorNamed(document, 'w').read(3, 1)]).toEqual(expected.slice(3));
  });

  test('in float16 are rounded as the model would', async () => {
    const args = { source_val: floats([3], [0.1, 2049, 70000]) };
    const document = await openCoreMl(
      program([op('w', 'constexpr_cast', args, { outputType: tensorType('FLOAT16', [3]) })]),
    );
    expect(elementsOf(document, 'w')).toEqual([1638 / 16384, 2048, Infinity]);
  });
});

test('long blocks, which are decoded an operation at a time, nest like short ones', async () => {
  const chain = (prefix) =>
    Array.from({ length: 300 }, (_, i) =>
      op(`${prefix}${i}`, 'relu', { x: i ? `${prefix}${i - 1}` : 'x' }),
    );
  const loop = op(
    'y',
    'while_loop',
    { loop_vars: 'a299' },
    { blocks: [block(chain('b')), block(chain('c'))] },
  );
  const document = await openCoreMl(program([...chain('a'), loop, op('z', 'tanh', { x: 'y' })]));
  expect(document.model.graphs.map(({ operations }) => operations.length)).toEqual([302, 300, 300]);
  expect(listing(document).at(-1)).toBe('z = tanh(x: y)');
  expect(warningsOf(document)).toEqual([]);
});
