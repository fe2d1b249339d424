import { describe, expect, test } from 'vitest';
import { bytesInFile, formsOf } from '../../../electron/analysis/weights/stored';
import { formatType } from '../../../electron/model/value-type';
import {
  int,
  intList,
  jumpFalse,
  kernel,
  method,
  move,
  none,
  openPte,
} from '../../support/executorch';
import { double, ptdBytes, pteBytes, tensor, tensorList } from '../../support/executorch';
import { elementsOf, factsOf, listing, tensorNamed, warningsOf } from '../../support/inspect';
import { bytesOf } from '../../support/protobuf';
import { allOf } from '../../support/tensors';

const open = (fields, storage?, beside?) => openPte(pteBytes([method(fields)], storage), beside);
const tensors = (count) => Array.from({ length: count }, () => tensor());
const DATA = bytesOf(new Float32Array([1.5, -2]));

describe('a kernel call', () => {
  const call = (operator, values, inputs, args) =>
    open({ values, inputs, operators: [operator], instructions: [kernel(0, args)] });

  test('writes its out argument, and shows scalars as arguments', async () => {
    const document = await call('aten::add', [...tensors(3), int(3)], [0, 1], [0, 1, 3, 2, 2]);
    expect(listing(document)).toEqual(['#2 = add(self: #0, other: #1)']);
    expect(factsOf(document, 'forward / add')).toMatchObject({
      Arguments: { alpha: '3' },
      Instruction: { Kernel: 'aten::add.out' },
    });
  });

  test('may have several results', async () => {
    const document = await call('my::two', [...tensors(3), tensorList([1, 2])], [0], [0, 1, 2, 3]);
    expect(listing(document)).toEqual(['#1, #2 = two(arg0: #0)']);
  });

  test('reads each tensor of a list', async () => {
    const document = await call(
      'aten::cat',
      [...tensors(3), tensorList([0, 1]), int(0)],
      [0, 1],
      [3, 4, 2, 2],
    );
    expect(listing(document)).toEqual(['#2 = cat(tensors[0]: #0, tensors[1]: #1)']);
  });

  test('looks up the items of a list of integers', async () => {
    const document = await call(
      'aten::permute_copy',
      [...tensors(2), intList([4, 3]), int(0), int(1)],
      [0],
      [0, 2, 1, 1],
    );
    expect(factsOf(document, 'forward / permute_copy').Arguments).toEqual({ dims: '[1, 0]' });
  });

  test('in place reads what it writes', async () => {
    expect(listing(await call('aten::relu_', tensors(1), [0], [0, 0]))).toEqual([
      '#0 = relu_(arg0: #0)',
    ]);
  });

  test('that refers to a value which the method lacks is refused', async () => {
    await expect(call('aten::relu', tensors(1), [0], [0, 7, 7])).rejects.toThrow(
      'it refers to value 7, and has 1',
    );
  });
});

test('a tensor in the memory of another is a view of it, which is not counted', async () => {
  const values = [
    tensor(),
    tensor([2, 3], { at: 16 }),
    tensor([6], { at: 16 }),
    tensor([6], { at: 64 }),
  ];
  const instructions = [kernel(0, [0, 1, 1]), kernel(0, [2, 3, 3])];
  const document = await open({ values, inputs: [0], operators: ['aten::relu'], instructions });
  expect(listing(document)).toEqual([
    '#1 = relu(self: #0)',
    '#2 = view(self: #1)',
    '#3 = relu(self: #2)',
  ]);
  expect(document.api.model.overview().operations).toBe(2);
});

test('both sides of a jump reach the output', async () => {
  const instructions = [jumpFalse(0, 3), move(1, 3), jumpFalse(4, 4), move(2, 3)];
  const document = await open({
    values: [...tensors(4), int(0)],
    inputs: [0, 1, 2],
    outputs: [3],
    instructions,
  });
  expect(listing(document).filter((line) => line.includes('MoveCall'))).toEqual([
    '#3 = MoveCall(from: #1)',
    '#3 = MoveCall(from: #2, if skipped: #3)',
  ]);
});

test('forward is shown first, bounds are marked, and constant methods are listed', async () => {
  const methods = [
    method({ name: 'get_size', values: [int(2n ** 53n + 1n)], outputs: [0] }),
    method({ values: [tensor([8], { dynamism: 1 })], inputs: [0], outputs: [0] }),
  ];
  const document = await openPte(pteBytes(methods));
  expect(document.model.inputs.map(({ type }) => formatType(type))).toEqual(['float32 ≤ 8']);
  expect(factsOf(document)['Constant methods']).toEqual({ get_size: '9007199254740993' });
});

describe('weights', () => {
  const external = { values: [tensor([2], { external: 'w' })], outputs: [0] };

  test('are read from the program', async () => {
    const document = await open(
      { values: [tensor([2], { buffer: 1 })], outputs: [0] },
      { buffers: [DATA] },
    );
    expect(elementsOf(document, '#0')).toEqual([1.5, -2]);
  });

  const inOrder = (sizes, dimOrder) =>
    open(
      { values: [tensor(sizes, { buffer: 1, dimOrder })], outputs: [0] },
      { buffers: [bytesOf(Float32Array.from({ length: 12 }, (_, i) => i))] },
    );

  // The values of numpy.arange(12).reshape(stored sizes).transpose(numpy.argsort(order)).
  test.each([
    [
      [3, 4],
      [1, 0],
      [0, 3, 6, 9, 1, 4, 7, 10, 2, 5, 8, 11],
    ],
    [
      [2, 3, 1, 2],
      [0, 2, 3, 1],
      [0, 3, 1, 4, 2, 5, 6, 9, 7, 10, 8, 11],
    ],
  ])('of sizes %j and dim order %j read in logical order', async (sizes, dimOrder, expected) => {
    const document = await inOrder(sizes, dimOrder);
    const weight = tensorNamed(document, '#0');
    expect([...weight.read(5, 3), ...weight.read(0, 2)]).toEqual([
      ...expected.slice(5, 8),
      ...expected.slice(0, 2),
    ]);
    expect(elementsOf(document, '#0')).toEqual(expected);
  });

  test('with a dim order that is none are not read', async () => {
    expect(tensorNamed(await inOrder([3, 4], [1, 1]), '#0').error).toBe(
      'its dim order 1, 1 is no order of its 2 axes',
    );
  });

  test('count once where two methods share a buffer', async () => {
    const methods = [1, 1, 2].map((buffer, i) =>
      method({ name: `m${i}`, values: [tensor([2], { buffer })], outputs: [0] }),
    );
    const { model } = await openPte(pteBytes(methods, { buffers: [DATA, DATA] }));
    expect([...bytesInFile(model).values()]).toEqual([8, 0, 8]);
  });

  const RANGE = [int(-128), int(127)];
  const scales = (...sizes) => tensor(sizes, { buffer: 2 });
  test.each([
    ['dequantize_per_tensor', [double(0.5), int(1), ...RANGE, int(1)], [0, 0.5, 1, 1.5]],
    [
      'dequantize_per_channel',
      [scales(2), tensor([2], { buffer: 3, type: 4 }), int(1), ...RANGE, int(1)],
      [0, -4, 3, -8],
    ],
    ['embedding_byte', [scales(2), none(), ...RANGE, tensor()], [1.5, 3, -6, -8]],
  ])('are dequantized by %s', async (name, args, expected) => {
    const values = [tensor([2, 2], { buffer: 1, type: 1 }), ...args, tensor([2, 2])];
    const instructions = [kernel(0, [...values.keys(), values.length - 1])];
    const { model } = await open(
      { values, instructions, operators: [`quantized_decomposed::${name}`] },
      { buffers: [Buffer.of(1, 2, 3, 4), DATA, bytesOf(BigInt64Array.of(1n, 0n))] },
    );
    expect(allOf(formsOf(model, model.values[0]).dequantized)).toEqual(expected);
  });

  test('are read from the .ptd beside it', async () => {
    const document = await open(
      external,
      {},
      { 'model.ptd': ptdBytes({ other: DATA.subarray(4), w: DATA }) },
    );
    expect(elementsOf(document, '#0')).toEqual([1.5, -2]);
  });

  test.each([
    [{}, 'the file “model.ptd” does not exist'],
    [
      { 'model.ptd': 'text' },
      'the file “model.ptd” cannot be used, since it is no ExecuTorch tensor file',
    ],
  ])('that are missing cost a warning', async (beside, reason) => {
    expect(warningsOf(await open(external, {}, beside))).toEqual([
      `The data of 1 weight cannot be read: ${reason}.`,
    ]);
  });
});

test('a file that is shorter than its header says is refused', async () => {
  const bytes = pteBytes([method({ values: [] })], { named: { a: DATA } });
  await expect(openPte(bytes.subarray(0, -1))).rejects.toThrow('it ends early');
});
