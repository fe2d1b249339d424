// The expected values follow from fixtures/make.py.
import fs from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { Document } from '../../../electron/document/document';
import { finish } from '../../../electron/model/job';
import { findingsOf } from '../../support/checks';
import { drawPicture } from '../../support/documents';
import { elementsOf, factsOf, tensorNamed, warningsOf } from '../../support/inspect';
import {
  checkpoint,
  costOf,
  dictionary,
  fixture,
  int,
  pickle,
  tensor,
} from '../../support/pytorch';
import { scratchFile, scratchFolder } from '../../support/scratch';
import { float32, named, safetensors, upTo } from '../../support/weight-files';
import { zipOf } from '../../support/zip';

const open = (bytes: Buffer) => Document.open(scratchFile('download', bytes));

describe.each(['views.pt', 'legacy.pt'])('%s', (name) => {
  test('gives each view its own elements', async () => {
    const document = await Document.open(fixture(name));
    expect(warningsOf(document)).toEqual([]);
    expect(elementsOf(document, 'transposed')).toEqual([0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11]);
    expect(elementsOf(document, 'column')).toEqual([1, 5, 9]);
    expect(elementsOf(document, 'repeated')).toEqual([7, 7, 7, 7]);
    expect(elementsOf(document, 'tail')).toEqual([8, 9]);
    expect(elementsOf(document, 'sparse')).toEqual([0, 2, 3, 0]);
    expect(elementsOf(document, 'codes')).toEqual([5, 7]);
    expect([...tensorNamed(document, 'codes').dequantized.read(0, 2)]).toEqual([0.5, 1]);
  });

  test('counts each storage once', async () => {
    const document = await Document.open(fixture(name));
    // base, repeated, tail, codes, sparse
    expect(costOf(document)).toMatchObject({
      parameters: 12 + 1 + 2 + 2 + 4,
      weightBytes: 48 + 4 + 20 + 2 + (32 + 8),
    });
    expect(factsOf(document).Model['Stored, but in no tensor']).toBe('16 B');
  });

  test('is named as half downloaded wherever it is cut', async () => {
    const bytes = fs.readFileSync(fixture(name));
    for (const length of [20, 300, bytes.length - 1]) {
      await expect(open(bytes.subarray(0, length))).rejects.toThrow(/ends early.*download/);
    }
  });
});

test('a training checkpoint shows its other entries, and counts only the model', async () => {
  const document = await Document.open(fixture('training.ckpt'));
  expect(factsOf(document)).toMatchObject({
    Entries: { epoch: '3', best: '0.25' },
    'Entries: hyper_parameters': { rate: '0.001', sizes: '(4, 6)', labels: '100 items' },
    'Entries: optimizer_states': { '0.param_groups.0.betas': '(0.9, 0.999)' },
  });
  expect(tensorNamed(document, 'optimizer_states.0.state.0.exp_avg').shape).toEqual([10, 4]);
  expect(costOf(document).parameters).toBe(232);
});

test('a pickled module has its classes and settings, and tied weights once', async () => {
  const document = await Document.open(fixture('module.pth'));
  expect(factsOf(document).Modules['blocks.1.up']).toBe('Linear(in_features=4, out_features=12)');
  expect(factsOf(document, 'tensors / blocks.0 / up').Module).toMatchObject({
    Class: 'torch.nn.modules.linear.Linear',
    out_features: '12',
  });
  expect(drawPicture(document).strings).toContain('LayerNorm');
  expect(costOf(document).parameters).toBe(232);
});

test('tensors beside an entry named state_dict are no parameters', async () => {
  const entries = {
    state_dict: dictionary({ w: tensor('0', [2], [1]) }),
    best: tensor('1', [], []),
  };
  const files = { 'm/data/0': float32(1, 2), 'm/data/1': float32(3) };
  expect(costOf(await open(checkpoint(dictionary(entries), files))).parameters).toBe(2);
});

test.each([
  [['model', 'ema'], 2],
  [['ema'], 2],
  [['generator', 'critic'], 4],
])('the entries %j have %i parameters', async (sections, parameters) => {
  const entries = sections.map((name, i) => [name, dictionary({ w: tensor(`${i}`, [2], [1]) })]);
  const files = { 'm/data/0': float32(1, 2), 'm/data/1': float32(3, 4) };
  const document = await open(checkpoint(dictionary(Object.fromEntries(entries)), files));
  expect(costOf(document).parameters).toBe(parameters);
});

test('a file without tensors opens as its entries', async () => {
  const document = await open(checkpoint(dictionary({ seed: int(42) })));
  expect(document.api.model.overview().tensors).toBe(0);
  expect(factsOf(document).Entries).toEqual({ seed: '42' });
});

test('a file that was saved without checksums is not taken for a damaged one', async () => {
  const bytes = fs.readFileSync(fixture('views.pt'));
  for (let at = 0; (at = bytes.indexOf('PK\x01\x02', at + 1)) >= 0;)
    bytes.writeUInt32LE(0, at + 16);
  expect(elementsOf(await open(bytes), 'column')).toEqual([1, 5, 9]);
});

test('big-endian storages are turned round', async () => {
  const files = { 'm/byteorder': 'big', 'm/data/0': float32(1, 2).swap32() };
  expect(elementsOf(await open(checkpoint(tensor('0', [2], [1]), files)), 'tensor')).toEqual([
    1, 2,
  ]);
});

test('a tensor that does not fit its storage costs only its own data', async () => {
  const tensors = {
    good: tensor('0', [2], [1]),
    long: tensor('0', [2], [1], 1),
    lost: tensor('1', [1], [1]),
  };
  const document = await open(checkpoint(dictionary(tensors), { 'm/data/0': float32(1, 2) }));
  expect(elementsOf(document, 'good')).toEqual([1, 2]);
  expect(warningsOf(document)).toEqual([
    'The data of “long” cannot be read: it needs 12 bytes of a storage that has 8.',
    'The data of “lost” cannot be read: the archive lacks “data/1”.',
  ]);
});

describe('a folder', () => {
  const shard = (name) =>
    checkpoint(dictionary({ [name]: tensor('0', [1], [1]) }), { 'm/data/0': float32(1) });
  const [first, second] = [1, 2].map((number) => `pytorch_model-0000${number}-of-00002.bin`);
  const files = {
    'pytorch_model.bin.index.json': JSON.stringify({ weight_map: { a: first, b: second } }),
    [first]: shard('a'),
    [second]: shard('b'),
    'optimizer.pt': shard('c'),
    'training_args.bin': shard('d'),
  };

  test.each(['', second])('of shards is one model, opened by “%s”', async (name) => {
    const { model } = await Document.open(`${scratchFolder(files)}/${name}`);
    expect(model.values.map((value) => value.name)).toEqual(['a', 'b']);
  });

  test('names a shard that is half downloaded, and gives no all-clear for it', async () => {
    const document = await Document.open(
      scratchFolder({ ...files, [second]: shard('b').subarray(0, 99) }),
    );
    expect(warningsOf(document).join()).toMatch(/00002-of-00002.*ends early/);
    expect(findingsOf(document).map(({ rule }) => rule)).toContain('unexamined-pickle');
  });

  test('stands for the export that lies beside a checkpoint', async () => {
    const folder = scratchFolder({
      ...files,
      'm.pt': shard('e'),
      'model.safetensors': safetensors(named(['a'])),
    });
    expect((await Document.open(folder)).model.format).toBe('safetensors');
  });
});

// NTFS fills the holes of a file that was not marked as sparse.
test.skipIf(process.platform === 'win32')(
  'a checkpoint of 20 GB opens by reading under 1% of it',
  async () => {
    const tensors = upTo(20).map((i) => [
      `layers.${i}.weight`,
      tensor(String(i), [25_000, 10_000], [10_000, 1]),
    ]);
    const entries = dictionary({ ...Object.fromEntries(tensors), last: tensor('last', [2], [1]) });
    const holes = Object.fromEntries(upTo(20).map((i) => [`m/data/${i}`, 1e9]));
    const file = sparseZip({
      ...holes,
      'm/data.pkl': pickle(entries),
      'm/version': '3',
      'm/data/last': float32(1, 2),
    });
    const readSync = vi.spyOn(fs, 'readSync');
    onTestFinished(() => readSync.mockRestore());

    const document = await Document.open(file);
    drawPicture(document);
    finish(document.api.checks.report({ assumptions: NO_ASSUMPTIONS }));
    expect(costOf(document)).toMatchObject({ parameters: 5e9 + 2, weightBytes: 20e9 + 8 });
    expect(elementsOf(document, 'last')).toEqual([1, 2]);
    expect(fs.statSync(file).size).toBeGreaterThan(20e9);
    const bytesRead = readSync.mock.results.reduce((sum, { value }) => sum + value, 0);
    expect(bytesRead).toBeGreaterThan(0);
    expect(bytesRead).toBeLessThan(1e6);
  },
);

/** A zip64 archive on disk. An entry that is a number is a hole of that size. */
function sparseZip(files) {
  const file = scratchFile('model.pt', '');
  const records = Object.entries(files).map(([name, content]) => {
    const isHole = typeof content === 'number';
    const alone = zipOf({ [name]: isHole ? '' : content }, { method: 0, zip64: true });
    const [offset, bodyLength] = [fs.statSync(file).size, alone.indexOf('PK\x01\x02')];
    const size = isHole ? content : content.length;
    fs.appendFileSync(file, alone.subarray(0, bodyLength));
    fs.truncateSync(file, offset + 30 + name.length + size);
    const record = alone.subarray(bodyLength, alone.indexOf('PK\x06\x06'));
    [size, size, offset].forEach((number, i) =>
      record.writeUIntLE(number, record.length - 24 + 8 * i, 6),
    );
    return record;
  });
  const [directory, start] = [Buffer.concat(records), fs.statSync(file).size];
  const end = zipOf({}, { zip64: true });
  end.writeUIntLE(directory.length, 40, 6);
  end.writeUIntLE(start, 48, 6);
  end.writeUIntLE(start + directory.length, 56 + 8, 6);
  fs.appendFileSync(file, Buffer.concat([directory, end]));
  return file;
}

test('modules keep their author’s order, and layers that of their numbers', async () => {
  const names = ['conv1', 'bn1', 'conv2', 'layers.10', 'layers.2', 'final_norm'];
  const entries = Object.fromEntries(
    names.map((name) => [`${name}.weight`, tensor('0', [1], [1])]),
  );
  const document = await open(checkpoint(dictionary(entries), { 'm/data/0': float32([1]) }));
  expect(document.model.values.map(({ name }) => name.replace('.weight', ''))).toEqual([
    'conv1',
    'bn1',
    'conv2',
    'layers.2',
    'layers.10',
    'final_norm',
  ]);
});
