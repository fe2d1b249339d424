import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { Document } from '../../../electron/document/document';
import { elementsOf, tensorNamed, warningsOf } from '../../support/inspect';
import { scratchFile } from '../../support/scratch';
import { float32, gguf } from '../../support/weight-files';

const open = (tensors, isBigEndian = false) =>
  Document.open(scratchFile('model.gguf', gguf({ tensors, isBigEndian })));

const noise = (outputLength) => createHash('shake256', { outputLength }).update('noise 3').digest();

// Name, number, elements and bytes of a block; and for two blocks of that noise, the sum of each
// value times its place from 1, with the values of `dequantize` in the Python package gguf 0.19.
test.each([
  ['Q4_0', 2, 32, 18, 820348.3296203613],
  ['Q4_1', 3, 32, 20, -331174.97399902344],
  ['Q5_0', 6, 32, 22, 5393.5413818359375],
  ['Q5_1', 7, 32, 24, 6154.138881742954],
  ['Q8_0', 8, 32, 34, 534200648.2348938],
  ['Q2_K', 10, 256, 84, 13972847288.201717],
  ['Q3_K', 11, 256, 110, 11550656552.666016],
  ['Q4_K', 12, 256, 144, -61905033.29376936],
  ['Q5_K', 13, 256, 176, 4479071559.904968],
  ['Q6_K', 14, 256, 210, 7101941441.042137],
  ['TQ1_0', 34, 256, 54, -4936718.357055664],
  ['TQ2_0', 35, 256, 66, -2341327678.1277246],
  ['MXFP4', 39, 32, 17, -7241407135744.0],
  ['NVFP4', 40, 64, 36, 97623.69921875],
  ['IQ2_XXS', 16, 256, 66, -3614206735.9470177],
  ['IQ2_XS', 17, 256, 74, -35684268.719638824],
  ['IQ2_S', 22, 256, 82, 2589596615.9100876],
  ['IQ3_XXS', 18, 256, 98, -29304975.482421875],
  ['IQ3_S', 21, 256, 110, 15498.576198458672],
  ['IQ1_S', 19, 256, 50, 5793.6395263671875],
  ['IQ1_M', 29, 256, 56, 77222.77744150162],
  ['IQ4_NL', 20, 32, 18, 9971794.795715332],
  ['IQ4_XS', 23, 256, 136, 17864285062.364563],
])(
  '%s has the values that the format’s own library gives',
  async (name, type, elements, bytes, sum) => {
    const document = await open({ w: { type, shape: [2, elements], data: noise(2 * bytes) } });
    const values = elementsOf(document, 'w');
    expect(tensorNamed(document, 'w').elementType).toBe(name);
    expect(values.reduce((total, value, i) => total + value * (i + 1), 0)).toBe(sum);
    // From the middle of one block into the next.
    expect([...tensorNamed(document, 'w').read(elements - 3, 7)]).toEqual(
      values.slice(elements - 3, elements + 4),
    );
  },
);

test('Q8_1 and Q8_K are signed bytes times a scale', async () => {
  const codes = (length) => Buffer.concat([Buffer.from([3, 0xfe])], length);
  const document = await open({
    small: {
      type: 9,
      shape: [32],
      data: Buffer.concat([Buffer.from('00380000', 'hex'), codes(32)]),
    },
    large: { type: 15, shape: [256], data: Buffer.concat([float32(0.5), codes(288)]) },
  });
  for (const name of ['small', 'large']) {
    expect(elementsOf(document, name).slice(0, 3)).toEqual([1.5, -1, 0]);
  }
});

test.each([
  ['Q2_0', 42, 64, [-0.5, 0, 0.5, 1, -0.5, -0.5, -0.5, -0.5]],
  ['Q1_0', 41, 128, [-0.5, -0.5, 0.5, -0.5, -0.5, 0.5, 0.5, 0.5]],
])('%s fills each byte from its low bit', async (_, type, elements, expected) => {
  const block = Buffer.concat([Buffer.from([0x00, 0x38, 0b11_10_01_00])], 18);
  const data = Buffer.concat([Buffer.alloc(18), block]);
  const document = await open({ w: { type, shape: [2, elements], data } });
  expect(elementsOf(document, 'w').slice(elements, elements + 8)).toEqual(expected);
});

test('a fork’s Q2_0, in blocks of 128, is told by the room that it takes', async () => {
  const block = Buffer.concat([Buffer.from([0x00, 0x38]), Buffer.alloc(32, 0b10_10_10_10)]);
  const weight = { type: 42, shape: [32, 128], data: Buffer.concat(new Array(32).fill(block)) };
  const document = await open({ a: weight, b: weight });
  expect(tensorNamed(document, 'b').elementType).toBe('PQ2_0');
  expect(new Set(elementsOf(document, 'b'))).toEqual(new Set([0.5]));
});

test('the scale of a big-endian block is swapped, and its codes are not', async () => {
  const data = Buffer.concat([Buffer.from('380003fe', 'hex')], 34);
  const document = await open({ w: { type: 8, shape: [32], data } }, true);
  expect(elementsOf(document, 'w').slice(0, 2)).toEqual([1.5, -1]);
});

test('tensors that cannot be decoded are listed, with one warning for each type', async () => {
  const document = await open({
    a: { type: 99 },
    b: { type: 99 },
    d: { type: 8, shape: [2, 16] },
  });
  expect(warningsOf(document)).toEqual([
    'The data of 2 weights cannot be read: the type 99 is unknown.',
    'The data of “d” cannot be read: its rows do not divide into blocks of 32.',
  ]);
});
