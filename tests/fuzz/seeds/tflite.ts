import { byteVector, i32, i64, ints, u8, vectorOf } from '../../support/flatbuffers';
import { TYPE, operator, scaled, tensor, tensors, tfLiteBytes } from '../../support/tflite';
import { float32 } from '../../support/weight-files';
import type { Seed } from './seed';

/** The FlexBuffer `{ size: 7 }`. */
const CUSTOM = Buffer.from([...Buffer.from('size\0'), 1, 6, 1, 1, 1, 7, 4, 2, 36, 1]);

const unary = (code, more = {}) => ({
  tensors: tensors('x y'),
  inputs: [0],
  outputs: [1],
  operators: [operator(code, [0], [1], more)],
});

const GRAPHS = [
  {
    tensors: [
      tensor('x', [1, 2, 2, 1], { signature: [-1, 2, 2, 1], hasRank: true }),
      tensor('w', [2, 1, 1, 1], { buffer: 1 }),
      ...tensors('net/a net/b y'),
    ],
    inputs: [0],
    outputs: [4],
    operators: [
      operator('CONV_2D', [0, 1, -1], [2], { options: [1, [u8(0), i32(1), i32(1), u8(1)]] }),
      operator('WHILE', [2], [3], { options: [93, [i32(1), i32(2)]] }),
      operator('MyKernel', [3], [4], { custom: CUSTOM }),
    ],
  },
  unary('RELU'),
  unary('IF', { options: [92, [i32(1), i32(1)]] }),
];

const dense = (size) => [u8(0), i32(size)];
const sparse = [u8(1), undefined, u8(1), [ints([0, 1])], u8(3), [byteVector(Buffer.of(1))]];
const sparsity = [
  ints([0, 1, 2, 3]),
  ints([0, 1]),
  vectorOf([dense(1), sparse, dense(2), dense(2)]),
];
const byBlock = [...new Array(4).fill(undefined), u8(2), [i32(1), i32(-1), i32(2)]];

const WEIGHTS = [
  tensor('blocks', [1, 4], { type: TYPE.int4, buffer: 1, quantization: byBlock }),
  tensor('scales', [1, 2], { buffer: 2 }),
  tensor('codes', [2], { type: TYPE.int8, buffer: 1, quantization: scaled([0.5, 2], [1, -1]) }),
  tensor('sparse', [2, 4], { buffer: 3, sparsity }),
  tensor('words', [2], { type: TYPE.string, buffer: 4 }),
  tensor('outside', [1], { external: 7 }),
];
const buffers = [
  ...[Buffer.of(0xf1, 0x32), float32(1.5, -2), float32(1, 2, 3, 4)],
  Buffer.concat([...[2, 16, 18, 21].map(i32), Buffer.from('noyes')]),
];
const external = [[i32(7), i32(0), i64(4), i64(4)]];

export const TFLITE_SEEDS: Seed[] = [
  { name: 'TFLite', files: { model: tfLiteBytes(GRAPHS, { buffers: [float32(1, 2)] }) } },
  {
    name: 'TFLite weights',
    files: {
      model: tfLiteBytes([{ tensors: WEIGHTS }], { buffers, files: ['w.bin'], external }),
      'w.bin': float32(1, 2),
    },
  },
];
