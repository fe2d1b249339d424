// Nesting and the length of words are tested with their readers.
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test, vi } from 'vitest';
import { NO_ASSUMPTIONS } from '../../electron/contract/assumptions';
import { formatCount } from '../../electron/contract/wording';
import { Document } from '../../electron/document/document';
import { bufferSource } from '../../electron/io/byte-source';
import * as flat from '../../electron/io/flatbuffers/schema';
import { LIMITS, type LimitName } from '../../electron/io/limits';
import { ModelBuilder } from '../../electron/model/builder';
import { finish } from '../../electron/model/job';
import { MODEL_SEEDS } from '../fuzz/seeds';
import { writeSparse } from '../support/heavy-onnx';
import { onnxBytes } from '../support/onnx';
import { bytesField, fieldHeader } from '../support/protobuf';
import { scratchFile, scratchFolder } from '../support/scratch';
import { tarOf } from '../support/tar';
import { gguf } from '../support/weight-files';
import { zipOf } from '../support/zip';

const MODEL = onnxBytes('input x; y = Relu(x); output y');
const open = (content) => Document.open(scratchFile('model', content));

/** For a limit that would take gigabytes to reach. */
function lower(name: LimitName, max: number) {
  vi.spyOn(LIMITS[name], 'max', 'get').mockReturnValue(max);
}

test('the manual states the limits as they are', () => {
  const manual = fs.readFileSync(new URL('../../docs/limits.md', import.meta.url), 'utf8');
  const rows = [...manual.matchAll(/^\| +([\d,]+) \| ([^|]+?) +\|$/gm)].map((row) => row.slice(1));
  expect(rows).toEqual(Object.values(LIMITS).map(({ max, unit }) => [formatCount(max), unit]));
});

describe('operations', () => {
  test('are counted before they are built', async () => {
    const built = vi.spyOn(ModelBuilder.prototype, 'addOperation');
    const nodes = Buffer.alloc(2 * 5_000_000, bytesField(1));
    await expect(open(Buffer.concat([MODEL, bytesField(7, bytesField(1), nodes)]))).rejects.toThrow(
      "it exceeds Netloupe's limit of 5,000,000 operations",
    );
    expect(built).not.toHaveBeenCalled();
  });

  test.each([
    'ONNX text',
    'Core ML network',
    'ExecuTorch XNNPACK',
    'TFLite',
    'TensorFlow',
    'Paddle',
    'MindIR',
    'GE IR',
  ])('of %s are limited too', async (name) => {
    lower('operations', 1);
    const { files } = MODEL_SEEDS.find((seed) => seed.name === name);
    await expect(open(files.model)).rejects.toThrow('limit of 1 operations');
  });
});

describe('a declared size is refused unread', () => {
  // NTFS fills the holes of a file that was not marked as sparse.
  test.skipIf(process.platform === 'win32').each([
    ['500,000,000 bytes in one field', [MODEL, fieldHeader(6, 500_000_001), 500_000_001]],
    ['2,000,000,000 bytes unpacked', [gzipSync(MODEL), 2e9]],
    ['100,000,000 bytes in a safetensors', [Buffer.from('01e1f505000000007b22', 'hex'), 1e8]],
    ['20,000,000 items', [gguf({}).subarray(0, 8), Buffer.from('012d3101', 'hex'), 1e9]],
  ])('%s', async (limit, parts) => {
    const file = path.join(scratchFolder(), 'model');
    writeSparse(file, parts);
    const readSync = vi.spyOn(fs, 'readSync');
    await expect(Document.open(file)).rejects.toThrow(`limit of ${limit}`);
    expect(readSync.mock.results.reduce((sum, { value }) => sum + value, 0)).toBeLessThan(1e6);
  });

  test('in a zip archive', async () => {
    const bytes = zipOf({ 'm.onnx': MODEL });
    bytes.writeUInt32LE(2_000_000_001, bytes.indexOf('PK\x01\x02') + 24);
    await expect(open(bytes)).rejects.toThrow(
      'limit of 2,000,000,000 bytes unpacked from one compressed file; unpack it first',
    );
  });

  test.each([
    ['listItems', flat.vector(flat.uint8)],
    ['fieldBytes', flat.string],
  ] as const)('in a FlatBuffer: %s', (name, type) => {
    lower(name, 2);
    const threeItems = bufferSource(Buffer.of(4, 0, 0, 0, 3, 0, 0, 0, 97, 98, 99));
    expect(() => flat.readRoot(threeItems, type)).toThrow(`limit of 2 ${LIMITS[name].unit}`);
  });
});

describe('packing', () => {
  const HEAVY = onnxBytes('weight w: float32[250]; output w');

  test('gzip stops at the limit, whatever size it states', async () => {
    lower('unpackedBytes', HEAVY.length);
    expect((await open(gzipSync(HEAVY))).model.format).toBe('onnx');
    const understated = Buffer.concat([gzipSync(HEAVY), gzipSync('x')]);
    await expect(open(understated)).rejects.toThrow('bytes unpacked from one compressed file');
  });

  test('the files of a zip archive count together', async () => {
    lower('unpackedArchiveBytes', 1500);
    await expect(open(zipOf({ 'a.onnx': HEAVY, 'b.onnx': HEAVY }))).rejects.toThrow(
      'limit of 1,500 bytes unpacked from one zip archive',
    );
  });

  test.each([zipOf, tarOf])('entries are counted: %o', async (pack) => {
    lower('archiveEntries', 2);
    await expect(open(pack({ a: '', b: '', 'm.onnx': MODEL }))).rejects.toThrow(
      'limit of 2 entries',
    );
  });

  test('four levels open, and five do not', async () => {
    const four = zipOf({ inner: gzipSync(tarOf({ inner: gzipSync(MODEL) })) });
    expect((await open(four)).model.operations).toHaveLength(1);
    await expect(open(gzipSync(four))).rejects.toThrow('limit of 4 levels of archives');
  });
});

test.each([
  ['pictureEdges', ({ diagram }) => finish(diagram.draw())],
  ['listedRows', ({ reports }) => reports.paths('text')],
  ['listedRows', ({ reports }) => reports.search('json', 'Relu')],
  ['listedRows', ({ reports }) => finish(reports.shapes('text', NO_ASSUMPTIONS))],
  ['costedOperations', ({ measures }) => finish(measures.cost(NO_ASSUMPTIONS))],
  ['cutOperations', ({ outputs }) => finish(outputs.previewCut({ from: [], to: [] }, false))],
] as const)('a request past %s is refused, and the model stays open', async (name, ask) => {
  const { api } = await open(MODEL);
  lower(name, 0);
  expect(() => ask(api)).toThrow(`exceeds Netloupe's limit of 0 ${LIMITS[name].unit}`);
  expect(api.model.overview().operations).toBe(1);
});

test('models too large to compare are refused', async () => {
  const file = scratchFile('model', MODEL);
  lower('comparedOperations', 0);
  await expect(Document.compare([file, file])).rejects.toThrow('0 operations for a comparison');
});
