// Files as they really arrive, through the `Document` that the window and the command line share.
import fs from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { Document } from '../../electron/document/document';
import { MODEL_SEEDS } from '../fuzz/seeds';
import { ARRIVALS, FAILED_DOWNLOADS, LFS_POINTER, WEB_PAGE } from '../support/arrivals';
import { elementsOf, listing, warningsOf } from '../support/inspect';
import { symlinkOrSkip } from '../support/links';
import { onnxBytes, onnxWithExternalWeight } from '../support/onnx';
import { scratchFile, scratchFolder } from '../support/scratch';
import { tarGzOf } from '../support/tar';
import { zipOf } from '../support/zip';

const MODEL = onnxBytes('input x; y = Relu(x); output y');
const open = (content, name = 'm.onnx') => Document.open(scratchFile(name, content));
const openFirst = (files) => Document.open(path.join(scratchFolder(files), Object.keys(files)[0]));

test.each(Object.entries(ARRIVALS))('a model opens %s', async (_, arrive) => {
  const document = await Document.open(arrive());
  expect(warningsOf(document)).toEqual([]);
  expect(listing(document)).toEqual(['y = Relu(X: w)']);
  expect(elementsOf(document, 'w')).toEqual([1.5, 2]);
});

test.each(['Paddle weights', 'Caffe text'])('%s finds its weights in upper case', async (seed) => {
  const { files } = MODEL_SEEDS.find(({ name }) => name === seed);
  const shouted = Object.entries(files).map(([name, content]) => [name.toUpperCase(), content]);
  const document = await openFirst(Object.fromEntries(shouted));
  const { tensor } = document.model.values.find(({ origin }) => origin === 'weight');
  expect([...tensor.read(0, 2)]).toEqual([1, 2]);
});

test('unpacking writes nothing beside the file', async () => {
  const file = ARRIVALS['in a tar.gz']();
  expect(elementsOf(await Document.open(file), 'w')).toEqual([1.5, 2]);
  expect(fs.readdirSync(path.dirname(file))).toEqual(['net.tar.gz']);
});

describe('every format', () => {
  const seeds = MODEL_SEEDS.filter(({ variants }) => !variants).map(
    ({ name, files, pack }) => [name, pack?.(files) ?? files] as const,
  );
  const contentOf = ({ model }) => ({
    format: model.format,
    operations: listing({ model }),
    weights: model.values.flatMap(({ tensor }) => (tensor ? [[tensor.name, tensor.error]] : [])),
  });

  test.each(seeds)('%s is the same in a tar.gz and a zip', async (_, files) => {
    const clean = contentOf(await openFirst(files));
    for (const pack of [tarGzOf, zipOf]) expect(contentOf(await open(pack(files)))).toEqual(clean);
  });

  const single = seeds.flatMap(([name, { model, ...others }]) =>
    model && Object.keys(others).length === 0 ? [[name, Buffer.from(model)] as const] : [],
  );

  test.each(single)('%s is the same gzipped, and under a wrong name', async (_, bytes) => {
    const clean = contentOf(await open(bytes, 'm'));
    const unpacked = contentOf(await open(gzipSync(bytes), 'm.GZ'));
    expect(unpacked).toEqual(clean);
    for (const name of ['m.onnx', 'M.MLMODEL']) {
      expect((await open(bytes, name)).model.format).toBe(clean.format);
    }
  });

  test.each(single)('%s says so when it is half there', async (_, bytes) => {
    const said = await open(bytes.subarray(0, bytes.length >> 1)).then(
      (document) => warningsOf(document).join(),
      (error) => error.message,
    );
    expect(said).toMatch(/download/);
  });
});

describe('a failed download is named', () => {
  test.each(Object.entries(FAILED_DOWNLOADS))('%s', async (_, [content, reason]) => {
    await expect(open(content)).rejects.toThrow(reason);
    await expect(open(gzipSync(content))).rejects.toThrow(reason);
    const repository = zipOf({ 'repo/README.md': '', 'repo/m.onnx': content });
    await expect(open(repository)).rejects.toThrow(reason);
  });

  test.each([
    ['\ufeff<!-- saved from url=(0014)about:internet -->\r\n<HTML>', 'a saved web page'],
    ['<?xml version="1.0"?>\n<Error><Code>AccessDenied</Code></Error>', '(“AccessDenied”)'],
    ['{"error":"Repository not found"}', 'error message (“Repository not found”)'],
    ['404: Not Found', 'error message (“404: Not Found”)'],
    ['Entry not found', 'error message (“Entry not found”)'],
    [LFS_POINTER.replaceAll('\n', '\r\n'), 'Git LFS pointer, not the model (1.5 GB)'],
  ])('%j', async (content, reason) => {
    await expect(open(content)).rejects.toThrow(reason);
  });

  test.each([0, 20_000])('one of full size that was filled up to byte %i', async (filled) => {
    const bytes = onnxBytes('weight w: float32[10000]; output w').fill(0, filled);
    await expect(open(bytes)).rejects.toThrow('it ends in zeros, so the download may not have');
  });

  test.each([
    [LFS_POINTER, 'a Git LFS pointer'],
    [WEB_PAGE, 'a saved web page'],
  ])('in the place of weights, whose values it does not become: %#', async (content, what) => {
    const files = { 'm.onnx': onnxWithExternalWeight({ location: 'w.bin' }), 'w.bin': content };
    const document = await openFirst(files);
    const reason = `the file “w.bin” holds no weights, since it is ${what}`;
    expect(warningsOf(document)).toEqual([expect.stringContaining(reason)]);
    expect(() => elementsOf(document, 'w')).toThrow(reason);
  });

  test.each([
    ['Caffe text', 'net.caffemodel'],
    ['Paddle weights', 'model.pdiparams'],
    ['Core ML program', 'weights/weight.bin'],
    ['TensorFlow saved model', 'variables/variables.index'],
    ['TensorFlow saved model', 'variables/variables.data-00000-of-00001'],
    ['safetensors shards', 'm-00002-of-00002.safetensors'],
  ])('in the place of the weights of %s, %s', async (seed, sideFile) => {
    const { files } = MODEL_SEEDS.find(({ name }) => name === seed);
    const document = await openFirst({ ...files, [sideFile]: LFS_POINTER });
    expect(warningsOf(document).join()).toContain('git lfs pull');
  });
});

describe('what cannot be opened says why', () => {
  test.each([
    ['the gzip file is damaged', gzipSync(MODEL).fill(0xaa, 20, 22)],
    ['it holds 2 models (a.onnx, b.onnx)', tarGzOf({ 'a.onnx': MODEL, 'b.onnx': MODEL })],
    ['it holds 2 models (a.onnx.gz, b.onnx.gz)', zipOf({ 'a.onnx.gz': '', 'b.onnx.gz': '' })],
    ['it is a tar archive that holds no model', tarGzOf({ a: '', b: '' })],
    [
      'it is a torch.package archive',
      tarGzOf({ a: '', 'model.pth': zipOf({ 'm/.data/extern_modules': '' }) }),
    ],
    ['it is packed with xz', Buffer.from('fd377a585a000004', 'hex')],
  ])('%s', async (reason, bytes) => {
    await expect(open(bytes)).rejects.toThrow(reason);
  });

  test('a link whose file has left the cache', async () => {
    const link = path.join(scratchFolder(), 'm.onnx');
    symlinkOrSkip('gone', link);
    await expect(Document.open(link)).rejects.toThrow('a link to “gone”, which does not exist');
  });

  test.each([
    ['https://models.invalid/m.onnx', 'it is a web address'],
    ['file:///100%.onnx', 'it is no valid URL of a file'],
  ])('%s', async (target, reason) => {
    await expect(Document.open(target)).rejects.toThrow(reason);
  });
});
