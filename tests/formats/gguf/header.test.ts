import { describe, expect, test } from 'vitest';
import { THE_MODEL } from '../../../electron/contract/element';
import { Document } from '../../../electron/document/document';
import { InputError } from '../../../electron/io/input-error';
import { elementsOf, factsOf, tensorNamed } from '../../support/inspect';
import { scratchFile } from '../../support/scratch';
import { float32, gguf, upTo } from '../../support/weight-files';

const open = (bytes: Buffer) => Document.open(scratchFile('download', bytes));
const typed = (type: number, hex: string) => ({ type, bytes: Buffer.from(hex, 'hex') });

test('shapes are outermost first, and offsets count from the aligned end of the header', async () => {
  const tensors = { a: {}, b: { shape: [2, 3], data: float32(1, 2, 3, 4, 5, 6) } };
  const document = await open(
    gguf({ metadata: { 'general.alignment': 256 }, tensors, version: 2 }),
  );
  expect(document.model.formatLabel).toBe('GGUF v2');
  expect(tensorNamed(document, 'b').shape).toEqual([2, 3]);
  expect(elementsOf(document, 'b')).toEqual([1, 2, 3, 4, 5, 6]);
});

test('a big-endian file has the same values', async () => {
  const tensors = { w: { data: float32(1.5, -2).swap32() } };
  const document = await open(gguf({ metadata: { layers: 12 }, tensors, isBigEndian: true }));
  expect(elementsOf(document, 'w')).toEqual([1.5, -2]);
  expect(factsOf(document).Metadata).toEqual({ layers: '12' });
});

test('metadata is grouped by the first word of its keys, with every digit exact', async () => {
  const metadata = {
    'general.architecture': 'llama',
    'llama.epsilon': { type: 6, bytes: float32(1e-5) },
    'general.file_type': 15,
    'llama.seed': typed(10, '0100000000002000'),
    'llama.shift': typed(1, 'ff'),
    'llama.causal': true,
    'llama.nested': [[1, 2], [3]],
  };
  expect(factsOf(await open(gguf({ metadata })))).toEqual({
    Model: { Architecture: 'llama', 'File type': 'Q4_K_M' },
    'Metadata: general': { 'general.architecture': 'llama', 'general.file_type': '15' },
    'Metadata: llama': {
      'llama.epsilon': '0.00001',
      'llama.seed': '9007199254740993',
      'llama.shift': '-1',
      'llama.causal': 'true',
      'llama.nested': '[[1, 2], [3]]',
    },
  });
});

test('a vocabulary of 150,000 is one short row, and each token can be reached and found', async () => {
  const tokens = upTo(150_000)
    .map((index) => `t${index}`)
    .with(70_000, 'Line\n');
  const document = await open(gguf({ metadata: { 'tokenizer.tokens': tokens, after: 1 } }));
  const { sections } = document.api.inspector.select(THE_MODEL, []).details;
  const [{ value, block, list }] = sections.find(
    ({ title }) => title === 'Metadata: tokenizer',
  ).rows;
  const items = (filter, start = 0) =>
    document.api.inspector.listItems(list, filter, { start, count: 2 });

  expect(value).toBe('150,000 items');
  expect(block).toBe('["t0", "t1", "t2", "t3", "t4", "t5", "t6", "t7", …]');
  expect(factsOf(document).Metadata).toEqual({ after: '1' });
  expect(items('', 149_999)).toEqual({
    total: 150_000,
    rows: [{ index: 149_999, text: 't149999' }],
  });
  expect(items('line').rows).toEqual([{ index: 70_000, text: 'Line\\n' }]);
  expect(items('70000').rows).toEqual([{ index: 70_000, text: 'Line\\n' }]);
});

describe('is refused', () => {
  const sound = gguf({
    metadata: { names: upTo(20).map(String) },
    tensors: { w: { shape: [8] } },
  });

  test.each([
    ['version 1', gguf({ version: 1 }), 'it is GGUF version 1'],
    ['missing data', sound.subarray(0, -1), 'it ends early'],
    ['an unknown type of value', gguf({ metadata: { a: typed(13, '00') } }), 'unknown type 13'],
    [
      'a list longer than the file',
      gguf({ metadata: { a: typed(9, '08000000ffffffffffffff7f') } }),
      'runs past the end',
    ],
    [
      'lists without end',
      gguf({ metadata: { a: typed(9, '090000000100000000000000'.repeat(500)) } }),
      'levels',
    ],
    ['an alignment of 0', gguf({ metadata: { 'general.alignment': 0 } }), 'alignment of 0'],
    [
      'a vast shape',
      gguf({ tensors: { w: { shape: [2 ** 40, 2 ** 40], size: 1 } } }),
      'impossibly large',
    ],
  ])('with %s', async (_, bytes, reason) => {
    await expect(open(bytes)).rejects.toThrow(reason);
  });

  test('wherever it is cut off', async () => {
    for (let length = 4; length < sound.length; length += 5) {
      await expect(open(sound.subarray(0, length))).rejects.toThrow(InputError);
    }
  });
});
