import { describe, expect, test } from 'vitest';
import { countOperators } from '../../../electron/analysis/operator-counts';
import { formatType } from '../../../electron/model/value-type';
import { byteVector, i32, u8, vectorOf } from '../../support/flatbuffers';
import { factsOf, listing, warningsOf } from '../../support/inspect';
import { boxesOf, firstPicture } from '../../support/pictures';
import { TYPE, openTfLite, operator, tensor, tensors, tfLiteBytes } from '../../support/tflite';

const open = (subgraphs, more?) => openTfLite(tfLiteBytes(subgraphs, more));

/** `y = code(x)` */
const unary = (code, more = {}, name?: string) => ({
  name,
  tensors: tensors('x y'),
  inputs: [0],
  outputs: [1],
  operators: [operator(code, [0], [1], more)],
});

/** The FlexBuffer `{ size: 7 }`. */
const SIZE_7 = Buffer.from([...Buffer.from('size\0'), 1, 6, 1, 1, 1, 7, 4, 2, 36, 1]);

describe('an operator', () => {
  test.each([
    ['RELU', true, 'RELU'],
    ['STABLEHLO_COMPOSITE', false, 'STABLEHLO_COMPOSITE'],
    ['MyKernel', false, 'MyKernel'],
    [999, false, 'BUILTIN_999'],
  ])('has the larger of its two codes: %s', async (code, isOld, name) => {
    const { model } = await open([unary(code)], { isOld });
    expect(model.operations[0].operator.name).toBe(name);
  });

  test.each([
    ['ethos-u', []],
    ['ADD', ['“arena” is read, but nothing defines it.']],
  ])('has scratch memory only if it is custom: %s', async (code, warnings) => {
    const all = [...tensors('x y'), tensor('arena', [64], { type: TYPE.int8 })];
    const operators = [operator(code, [0, 2], [1])];
    const { model } = await open([{ tensors: all, inputs: [0], outputs: [1], operators }]);
    expect(model.warnings.map(({ message }) => message)).toEqual(warnings);
  });

  test('keeps the position of an omitted input, and is named by its result', async () => {
    const operators = [operator('FULLY_CONNECTED', [0, -1, 0], [1])];
    const document = await open([{ tensors: tensors('x a/relu;a/dot'), inputs: [0], operators }]);
    expect(listing(document)).toEqual([
      'a/relu;a/dot = FULLY_CONNECTED(input: x, weights: -, bias: x)',
    ]);
    expect(document.model.operations[0].name).toBe('a/relu');
  });

  test('has its options by name, and its fused activation as a badge', async () => {
    const document = await open([
      unary('CONV_2D', { options: [1, [u8(1), i32(2), i32(3), u8(3)]] }),
    ]);
    expect(factsOf(document, 'main / y').Attributes).toMatchObject({
      padding: 'VALID',
      stride_w: '2',
      stride_h: '3',
      fused_activation_function: 'RELU6',
      dilation_w_factor: '1 (default)',
    });
    expect(document.model.operations[0].badge).toBe('+RELU6');
  });

  test('with damaged options costs a warning', async () => {
    const endless = { count: 1 << 28, items: [] };
    const document = await open([unary(22, { options: [17, [endless]] })]);
    expect(listing(document)).toEqual(['y = RESHAPE(input: x)']);
    expect(warningsOf(document)).toEqual([expect.stringMatching(/“ReshapeOptions”.*damaged/)]);
  });

  test.each([
    ['a FlexBuffer', SIZE_7, { size: '7' }, 0],
    ['a C structure', i32(1), { custom_options: '4 bytes: 01 00 00 00' }, 0],
    ['a damaged FlexBuffer', SIZE_7.subarray(6), { custom_options: undefined }, 1],
  ])('may have %s for custom options', async (_, custom, attributes, warnings) => {
    const document = await open([unary('MyKernel', { custom })]);
    expect(factsOf(document, 'main / y').Attributes).toStrictEqual(attributes);
    expect(warningsOf(document)).toHaveLength(warnings);
  });
});

describe('a tensor', () => {
  async function typesOf(...all) {
    const operators = [operator('ADD', all.map((_, i) => i).slice(0, -1), [all.length - 1])];
    const document = await open([{ tensors: all, inputs: [0], operators }]);
    return [...document.model.values.map(({ type }) => formatType(type)), ...warningsOf(document)];
  }

  test('has dynamic sizes, and an empty shape is a scalar only if it has a rank', async () => {
    const batch = tensor('x', [1, 3], { signature: [-1, 3], hasRank: true });
    expect(await typesOf(batch, tensor('y', []))).toEqual(['float32 ?×3', 'float32 [*]']);
    expect(await typesOf(batch, tensor('y', [], { hasRank: true }))).toContain('float32 scalar');
  });

  test('without data is state, an empty constant, or undefined', async () => {
    const [x, lost, y] = tensors('x lost y');
    const state = tensor('h', [2], { isVariable: true });
    expect(await typesOf(x, state, tensor('none', [0]), lost, y)).toEqual([
      ...['float32 2', 'state<float32 2>', 'float32 0', 'float32 2', 'float32 2'],
      '“lost” is read, but nothing defines it.',
    ]);
  });
});

describe('subgraphs', () => {
  const branching = (then, otherwise) =>
    unary('IF', { options: [92, [i32(then), i32(otherwise)]] });
  const pathsOf = ({ model, paths }) =>
    model.operations.map(({ id }) => paths.textOf({ kind: 'operation', id }));

  test('lie in the operation that runs them', async () => {
    const loop = unary('WHILE', { options: [93, [i32(1), i32(2)]] });
    const document = await open([
      loop,
      unary('RELU'),
      branching(3, 4),
      unary('TANH'),
      unary('ADD'),
    ]);
    expect(pathsOf(document)).toEqual([
      'main / y',
      'main / y / cond / y',
      'main / y / body / y',
      'main / y / body / y / then / y',
      'main / y / body / y / else / y',
    ]);
  });

  test('that are shared are counted once, and called from each branch', async () => {
    const document = await open([branching(1, 1), unary('RELU', {}, 'both')]);
    const { model } = document;
    expect(countOperators(model).own.operators.map(({ name }) => name)).toEqual(['IF', 'RELU']);
    const calls = model.operations.filter(({ callee }) => model.graphs[callee]?.name === 'both');
    expect(calls.map(({ graph }) => model.graphs[graph].name)).toEqual(['then', 'else']);
  });

  test('may refer to themselves, or be missing', async () => {
    const document = await open([unary('RELU'), branching(1, 9)]);
    expect(countOperators(document.model).own.operations).toBe(2);
    expect(warningsOf(document)).toEqual([
      'The operation “y” refers to subgraph 9, which the model does not have.',
    ]);
  });

  test('of a composite are its function', async () => {
    const options2 = [21, ['odml.norm', i32(1), byteVector(SIZE_7)]];
    const document = await open([
      unary('STABLEHLO_COMPOSITE', { options2 }),
      unary('RELU', {}, 'norm'),
    ]);
    const { graphs, operations } = document.model;
    expect(graphs[operations[0].callee].name).toBe('norm');
    expect(factsOf(document, 'main / y').Attributes).toMatchObject({
      name: 'odml.norm',
      'composite_attributes.size': '7',
    });
  });

  test('are named by their signatures', async () => {
    const aliases = [vectorOf([['image', i32(0)]]), vectorOf([['scores', i32(1)]])];
    const document = await open([unary('RELU'), unary('TANH')], {
      signatures: [[...aliases, 'classify', undefined, i32(1)]],
      buffers: [Buffer.from('1.5.0\0\0\0')],
      metadata: [['min_runtime_version', i32(1)]],
    });
    expect(pathsOf(document)).toEqual(['main / y', 'classify / y']);
    expect(factsOf(document)).toMatchObject({
      'Signature classify': { 'Input image': 'x', 'Output scores': 'y' },
      Metadata: { min_runtime_version: '1.5.0' },
    });
  });
});

test('separable convolutions fold pair by pair, although their strides differ', async () => {
  const operators = [1, 2, 1, 2, 1, 1].flatMap((stride, i) => [
    operator('DEPTHWISE_CONV_2D', [2 * i], [2 * i + 1], { options: [2, [u8(0), i32(stride)]] }),
    operator('CONV_2D', [2 * i + 1], [2 * i + 2]),
  ]);
  const all = Array.from({ length: 13 }, () => tensor(''));
  const document = await open([{ tensors: all, inputs: [0], outputs: [12], operators }]);
  const stacks = boxesOf(firstPicture(document)).filter(({ repeat }) => repeat > 1);
  expect(stacks.map(({ repeat }) => repeat)).toEqual([6]);
});

test('a file that is cut off is refused', async () => {
  const bytes = tfLiteBytes([unary('RELU')]);
  await expect(openTfLite(bytes.subarray(0, 100))).rejects.toThrow(/cut off/);
});
