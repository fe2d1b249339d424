import { describe, expect, test } from 'vitest';
import { checkWeights } from '../../electron/analysis/checks/weights';
import { distanceBetween } from '../../electron/analysis/diff/distance';
import { cellsOf, heatMapOf } from '../../electron/analysis/weights/slices';
import { statisticsOf } from '../../electron/analysis/weights/statistics';
import { Document } from '../../electron/document/document';
import { writeCsv } from '../../electron/export/csv';
import { writeNpy } from '../../electron/export/npy';
import { onnxFiles } from '../../electron/export/onnx/write';
import { Checkpoint } from '../../electron/formats/tensorflow/checkpoint/checkpoint';
import { bufferSource } from '../../electron/io/byte-source';
import { checkedSource, checksumOf } from '../../electron/io/checksum';
import { DiskFolder } from '../../electron/io/folder';
import { openZip } from '../../electron/io/zip';
import { finish } from '../../electron/model/job';
import { packedTensor } from '../../electron/model/tensor/tensor';
import { corpusPath, hasCorpus } from '../support/corpus';
import { checkpoint, floats, graph, openSavedModel, restoring } from '../support/tensorflow';
import { strings, variable } from '../support/tensorflow';
import { zipOf } from '../support/zip';

const SHARD = 'variables/variables.data-00000-of-00001';
const ONE = { start: 0, count: 1 };
const discard = () => undefined;

const USES = {
  statistics: statisticsOf,
  table: (tensor) => cellsOf(tensor, [0], ONE, ONE),
  'heat map': (tensor) => heatMapOf(tensor, [0]),
  csv: (tensor) => writeCsv(tensor, [0], discard),
  npy: (tensor) => writeNpy(tensor, discard),
  comparison: (tensor) => distanceBetween([tensor, tensor]),
};

/** A saved model with one variable, whose last byte may be changed after it was summed. */
async function savedWith(entry, isDamaged: boolean) {
  const files = checkpoint([{ w: entry }]);
  if (isDamaged) files[SHARD][files[SHARD].length - 1] ^= 1;
  const graphDef = graph([variable('w'), ...restoring({ w: 'w' })]);
  const { model } = await openSavedModel({ graphDef }, files);
  const { tensor } = model.values.find(({ origin }) => origin === 'weight');
  return { model, tensor };
}

describe.each([
  ['a few numbers', floats([1, 2, 3])],
  ['many numbers', floats(Array(300_000).fill(1))],
  ['strings', strings('one', 'x'.repeat(200))],
])('a checkpoint’s tensor of %s', (_, entry) => {
  test('passes if it is whole', async () => {
    expect(finish(checkWeights((await savedWith(entry, false)).model))).toEqual([]);
  });

  test('fails the check if it is damaged', async () => {
    const findings = finish(checkWeights((await savedWith(entry, true)).model));
    expect(findings.map(({ message }) => message)).toEqual([
      `The data of “w” cannot be read: it is damaged in “${SHARD}”, and does not match its checksum.`,
    ]);
  });

  test.each(Object.entries(USES))('gives no %s if it is damaged', async (_, use) => {
    const { tensor } = await savedWith(entry, true);
    expect(() => finish(use(tensor))).toThrow('it is damaged');
  });
});

test('a damaged object graph costs a warning', async () => {
  const files = checkpoint([{ _CHECKPOINTABLE_OBJECT_GRAPH: { ...strings(''), crc32c: 1 } }]);
  const { model } = await openSavedModel({ graphDef: graph([variable('w')]) }, files);
  expect(model.warnings[0].message).toContain('object graph cannot be read: it is damaged');
});

test.runIf(hasCorpus)('what TensorFlow wrote matches its checksums', async () => {
  const { model } = await Document.open(corpusPath('tensorflow/kws_keras'));
  const saved = model.values.flatMap(({ tensor }) => (tensor?.verify ? tensor : []));
  expect(saved.length).toBeGreaterThan(0);
  for (const tensor of saved) finish(tensor.verify());

  // The object graph is a tensor of strings, and gives the variables their names in Python.
  const folder = new DiskFolder(corpusPath('tensorflow/kws_keras'));
  expect(new Checkpoint(folder, 'variables/variables').keysOfNames.size).toBeGreaterThan(0);
});

describe.each([100, 3_000_000])('a file of %i bytes that is stored in a zip', (size) => {
  function stored(isDamaged: boolean) {
    const bytes = zipOf({ w: Buffer.alloc(size) }, { method: 0 });
    if (isDamaged) bytes[size] ^= 1;
    return openZip(bufferSource(bytes)).open('w');
  }
  const header = { name: 'w', elementType: 'uint8', shape: [size], storage: '' };

  test('is held to its checksum', () => {
    expect(finish(statisticsOf(packedTensor(header, stored(false)))).zeros).toBe(size);
    expect(() => finish(statisticsOf(packedTensor(header, stored(true))))).toThrow('is damaged');
  });

  test('is not copied into a model if it is damaged', () => {
    const { model } = onnxFiles({ graph: { initializer: [{ rawData: stored(true) }] } }, '');
    expect(() => finish(model(discard))).toThrow('is damaged');
  });
});

test('large data is summed only on demand, and once, even if that is interrupted', () => {
  const bytes = bufferSource(Buffer.alloc(3_000_000));
  let summed = 0;
  function* isIntact() {
    return (yield* checksumOf(bytes, ({ length }) => (summed += length))) === bytes.size;
  }
  const source = checkedSource(bytes, isIntact, 'damaged');
  source.read(0, 8);
  expect(summed).toBe(0);

  const cancelled = source.verify();
  cancelled.next();
  cancelled.return();
  finish(source.verify());
  finish(source.verify());
  expect(summed).toBe(bytes.size);
});
