import { describe, expect, test } from 'vitest';
import { bytesInFile } from '../../../electron/analysis/weights/stored';
import { byteVector, i32, i64, ints, u8, vectorOf } from '../../support/flatbuffers';
import { elementsOf, tensorNamed, warningsOf } from '../../support/inspect';
import { bytesOf } from '../../support/protobuf';
import { allOf } from '../../support/tensors';
import { TYPE, openTfLite, operator, scaled, tensor, tfLiteBytes } from '../../support/tflite';

const weightBytes = (shape, fields, ...buffers) =>
  tfLiteBytes([{ tensors: [tensor('w', shape, { buffer: 1, ...fields })] }], { buffers });
const openWeight = (shape, fields, data) => openTfLite(weightBytes(shape, fields, data));
const realsOf = (document) => allOf(tensorNamed(document, 'w').dequantized);
const PAIR = new Float32Array([1.5, -2]);

describe('data', () => {
  const appended = () => weightBytes([2], {}, [undefined, i64(1024), i64(8)]);

  test('may lie after the FlatBuffer', async () => {
    const bytes = Buffer.concat([Buffer.concat([appended()], 1024), bytesOf(PAIR)]);
    expect(elementsOf(await openTfLite(bytes), 'w')).toEqual([1.5, -2]);
  });

  test('that is cut off costs a warning', async () => {
    expect(warningsOf(await openTfLite(Buffer.concat([appended()], 1028)))).toEqual([
      'The data of “w” cannot be read: the file ends after 1,028 of at least 1,032 bytes.',
    ]);
  });

  test('may lie in another file, which may be missing', async () => {
    const bytes = tfLiteBytes([{ tensors: [tensor('w', [1], { external: 7 })] }], {
      files: ['weights.bin'],
      external: [[i32(7), i32(0), i64(4), i64(4)]],
    });
    expect(elementsOf(await openTfLite(bytes, { 'weights.bin': bytesOf(PAIR) }), 'w')).toEqual([
      -2,
    ]);
    expect(warningsOf(await openTfLite(bytes))).toEqual([expect.stringContaining('weights.bin')]);
  });

  test('that subgraphs share counts once', async () => {
    const subgraph = { tensors: [tensor('w', [2], { buffer: 1 })] };
    const { model } = await openTfLite(tfLiteBytes([subgraph, subgraph], { buffers: [PAIR] }));
    expect([...bytesInFile(model).values()]).toEqual([8, 0]);
  });

  test('that two buffers name counts once', async () => {
    const buffer = [undefined, i64(1024), i64(8)];
    const tensors = [1, 2].map((index) => tensor(`w${index}`, [2], { buffer: index }));
    const bytes = tfLiteBytes([{ tensors }], { buffers: [buffer, buffer] });
    const { model } = await openTfLite(Buffer.concat([bytes], 1032));
    expect([...bytesInFile(model).values()]).toEqual([8, 0]);
  });

  test('may be text', async () => {
    const data = Buffer.concat([...[2, 16, 18, 21].map(i32), Buffer.from('noyes')]);
    const document = await openWeight([2], { type: TYPE.string }, data);
    expect(elementsOf(document, 'w')).toEqual(['no', 'yes']);
  });
});

describe('quantization', () => {
  test.each([
    ['FULLY_CONNECTED', TYPE.float32, [0.5, -0.5]],
    ['FULLY_CONNECTED', TYPE.uint8, [0.5, 127.5]],
    ['ADD', TYPE.float32, [0.5, 127.5]],
  ])(
    'takes uint8 codes as signed only in a hybrid layer: %s to type %i',
    async (code, type, reals) => {
      const weight = tensor('w', [1, 2], {
        type: TYPE.uint8,
        buffer: 1,
        quantization: scaled([0.5], [0]),
      });
      const subgraph = {
        tensors: [tensor('x', [2], { type }), weight, tensor('y', [1], { type })],
        inputs: [0],
        operators: [operator(code, [0, 1], [2])],
      };
      const bytes = tfLiteBytes([subgraph], { buffers: [Uint8Array.of(1, 255)] });
      expect(realsOf(await openTfLite(bytes))).toEqual(reals);
    },
  );

  test('runs along its axis', async () => {
    const fields = { type: TYPE.int8, quantization: scaled([0.5, 2], [1, -1], 1) };
    const document = await openWeight([2, 2], fields, new Int8Array([3, 3, -3, -3]));
    expect(elementsOf(document, 'w')).toEqual([3, 3, -3, -3]);
    expect(realsOf(document)).toEqual([1, 8, -2, -4]);
  });

  test('of a bias may name the axis of its filter, and its codes may be int64', async () => {
    const fields = { type: TYPE.int64, quantization: scaled([0.5, 2], [0, 0], 3) };
    expect(realsOf(await openWeight([2], fields, new BigInt64Array([4n, -4n])))).toEqual([2, -8]);
  });

  test('by block takes its scales from another tensor', async () => {
    const quantization = [...new Array(4).fill(undefined), u8(2), [i32(1), i32(-1), i32(2)]];
    const codes = tensor('w', [1, 4], { type: TYPE.int4, buffer: 1, quantization });
    const bytes = tfLiteBytes([{ tensors: [codes, tensor('scales', [1, 2], { buffer: 2 })] }], {
      buffers: [Buffer.of(0xf1, 0x32), PAIR],
    });
    expect(realsOf(await openTfLite(bytes))).toEqual([1.5, -1.5, -4, -6]);
  });

  test('that is an empty table is none', async () => {
    const document = await openWeight([1], { type: TYPE.int8, quantization: [] }, Buffer.of(1));
    expect(tensorNamed(document, 'w').dequantized).toBeUndefined();
  });
});

describe('a sparse weight', () => {
  const dense = (size) => [u8(0), i32(size)];
  const sparse = (segments, indices) => [
    ...[u8(1), undefined, u8(1), [ints(segments)]],
    ...[u8(3), [byteVector(Buffer.from(indices))]],
  ];
  const open = (shape, order, blocks, levels, values) =>
    openWeight(
      shape,
      { sparsity: [ints(order), ints(blocks), vectorOf(levels)] },
      new Float32Array(values),
    );

  test('may list the columns of each row', async () => {
    const document = await open(
      [3, 2],
      [0, 1],
      [],
      [dense(3), sparse([0, 1, 1, 3], [1, 0, 1])],
      [5, 6, 7],
    );
    expect(elementsOf(document, 'w')).toEqual([0, 5, 0, 0, 6, 7]);
  });

  test('may consist of blocks', async () => {
    const levels = [dense(1), sparse([0, 1], [1]), dense(2), dense(2)];
    const document = await open([2, 4], [0, 1, 2, 3], [0, 1], levels, [1, 2, 3, 4]);
    expect(elementsOf(document, 'w')).toEqual([0, 0, 1, 2, 0, 0, 3, 4]);
  });

  test('is not shown if its indices do not fit', async () => {
    const outside = await open([2, 2], [0, 1], [], [dense(2), sparse([0, 1, 1], [2])], [5]);
    expect(() => elementsOf(outside, 'w')).toThrow(/do not fit/);
    const huge = await open([1 << 30, 2], [0, 1], [], [dense(1 << 30), sparse([0, 1], [0])], [5]);
    expect(warningsOf(huge)).toEqual([expect.stringContaining('do not fit')]);
  });
});
