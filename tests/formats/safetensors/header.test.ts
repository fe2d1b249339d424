import { expect, test } from 'vitest';
import { Document } from '../../../electron/document/document';
import { drawPicture } from '../../support/documents';
import { elementsOf, factsOf, tensorNamed, warningsOf } from '../../support/inspect';
import { scratchFile } from '../../support/scratch';
import { openTensors, safetensors, safetensorsHeader } from '../../support/weight-files';

const open = (bytes: Buffer) => Document.open(scratchFile('download', bytes));
const withData = (header: object, bytes: number) =>
  Buffer.concat([safetensorsHeader(header), Buffer.alloc(bytes)]);
const pairAt = (begin: number) => ({ dtype: 'F32', shape: [2], data_offsets: [begin, begin + 8] });

test.each([
  ['BF16', [2], '803f20c0', 'bfloat16', [1, -2.5]],
  ['F8_E4M3', [2], '387e', 'float8_e4m3fn', [1, 448]],
  ['F4', [2], 'f2', 'float4_e2m1fn', [1, -6]],
  ['I64', [], '0100000000002000', 'int64', [2n ** 53n + 1n]],
  ['F32', [0, 4], '', 'float32', []],
])('%s of the shape %j is read at any alignment', async (dtype, shape, hex, type, values) => {
  const document = await openTensors({
    odd: { dtype: 'U8', shape: [1], data: Buffer.alloc(1) },
    w: { dtype, shape, data: Buffer.from(hex, 'hex') },
  });
  expect(tensorNamed(document, 'w')).toMatchObject({ elementType: type, shape });
  expect(elementsOf(document, 'w')).toEqual(values);
});

test('the metadata is no tensor, and is shown with the totals', async () => {
  const document = await open(safetensors({ a: {}, b: { shape: [3] } }, { format: 'pt' }));
  expect(factsOf(document)).toEqual({
    'Tensors by type': { float32: '2 tensors · 20 B' },
    Metadata: { format: 'pt' },
  });
});

test('a file without tensors opens', async () => {
  expect(drawPicture(await open(safetensors({}))).boxes.count).toBe(0);
});

test.each([
  [
    'an unknown type',
    { a: { ...pairAt(0), dtype: 'F6_E2M3' } },
    8,
    'the type “F6_E2M3” is unknown',
  ],
  ['an overlap', { a: pairAt(0), b: pairAt(4) }, 12, '“b” overlaps the tensor before it'],
  ['a gap', { a: pairAt(4) }, 12, 'the bytes before “a” belong to no tensor'],
  ['bytes to spare', { a: pairAt(0) }, 9, 'the bytes at its end belong to no tensor'],
])('%s costs a warning', async (_, header, bytes, warning) => {
  expect(warningsOf(await open(withData(header, bytes)))).toEqual([
    expect.stringContaining(warning),
  ]);
});

test.each([
  ['missing data', withData({ a: pairAt(0) }, 7), 'it ends early'],
  ['half a header', safetensors({ a: {} }).subarray(0, 30), 'it ends early'],
  [
    'a shape that does not fit',
    withData({ a: { ...pairAt(0), shape: [3] } }, 8),
    'has 8 bytes, and its type and shape (F32 3) need 12',
  ],
  ['a negative size', withData({ a: { ...pairAt(0), shape: [-2] } }, 8), 'no valid shape'],
  ['no range', withData({ a: { dtype: 'F32', shape: [] } }, 8), 'no valid range'],
  ['broken JSON', safetensors({ a: {} }).fill('"', 20, 30), 'its header is not valid JSON'],
])('a file with %s is refused', async (_, bytes, reason) => {
  await expect(open(bytes)).rejects.toThrow(reason);
});
