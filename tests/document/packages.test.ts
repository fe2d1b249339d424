import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Document } from '../../electron/document/document';
import {
  MODEL_IN_PACKAGE,
  WEIGHTS_IN_PACKAGE,
  blobFile,
  blobValue,
  constant,
  coreMlBytes,
} from '../support/coreml';
import { debugInfo, manifest, packageFiles, packageOnDisk, program } from '../support/coreml';
import { elementsOf, resolved } from '../support/inspect';
import { symlinkOrSkip } from '../support/links';
import { onnxBytes } from '../support/onnx';
import { bytesOf } from '../support/protobuf';
import { scratchFile, scratchFolder } from '../support/scratch';
import { zipOf } from '../support/zip';

const model = program([constant('w', blobValue('FLOAT32', [2]))]);
const weights = { [WEIGHTS_IN_PACKAGE]: blobFile(2, bytesOf(new Float32Array([1, 2]))) };

describe('a package', () => {
  test.each(['.', './', '..', 'Manifest.json', MODEL_IN_PACKAGE, WEIGHTS_IN_PACKAGE, 'Data'])(
    'is the same model when opened by %s',
    async (part) => {
      const root = packageOnDisk(model, weights);
      const document = await Document.open(`${root}/${part}`);
      expect(document.file).toMatchObject({ name: 'm.mlpackage', path: root });
      expect(elementsOf(document, 'w')).toEqual([1, 2]);
    },
  );

  test('needs no extension, and may keep its model anywhere inside', async () => {
    const files = { 'Manifest.json': manifest('a/b.bin'), 'Data/a/b.bin': coreMlBytes(model) };
    const root = scratchFolder(files);
    expect((await Document.open(path.join(root, 'Data/a/b.bin'))).file.path).toBe(root);
  });

  test('may be links into a download cache', async () => {
    const files = Object.entries(packageFiles(model, weights));
    const cache = scratchFolder(
      Object.fromEntries(files.map(([, content], i) => [`blobs/${i}`, content])),
    );
    files.forEach(([name], i) => {
      const link = path.join(cache, 'snapshot', name);
      fs.mkdirSync(path.dirname(link), { recursive: true });
      symlinkOrSkip(path.join(cache, `blobs/${i}`), link);
    });
    expect(elementsOf(await Document.open(path.join(cache, 'snapshot/m.mlpackage')), 'w')).toEqual([
      1, 2,
    ]);
  });

  test.each([
    [
      { 'Manifest.json': manifest('../../other.mlmodel') },
      'Manifest.json points outside the package, to “../../other.mlmodel”',
    ],
    [{ 'Manifest.json': manifest('/other.mlmodel') }, 'points outside the package'],
    [{ 'Manifest.json': manifest('gone.mlmodel') }, 'the file “Data/gone.mlmodel” does not exist'],
    [{ 'Manifest.json': '{"itemInfo' }, 'Manifest.json is not valid JSON'],
    [
      { [MODEL_IN_PACKAGE]: 'version https://git-lfs.github.com/spec/v1' },
      'model.mlmodel: it is a Git LFS pointer',
    ],
  ])('that is broken is refused: %j', async (files, reason) => {
    const root = packageOnDisk(model, { ...files, '../other.mlmodel': coreMlBytes(model) });
    await expect(Document.open(root)).rejects.toThrow(reason);
    await expect(Document.open(path.join(root, 'Manifest.json'))).rejects.toThrow(reason);
  });

  test('is not made of a folder that has some other manifest', async () => {
    const folder = scratchFolder({
      'Manifest.json': '// not even JSON',
      'm.mlmodel': coreMlBytes(model),
    });
    expect((await Document.open(folder)).file.name).toBe('m.mlmodel');
  });
});

describe('a zip archive', () => {
  const open = (files) => Document.open(scratchFile('download', zipOf(files)));

  test.each(['.', 'm.mlpackage', 'models/v2/m.mlpackage'])(
    'holds a package at %s',
    async (folder) => {
      const files = {
        ...packageFiles(model, weights, folder),
        [`__MACOSX/${folder}/._m.mlmodel`]: 'x',
      };
      expect(elementsOf(await open(files), 'w')).toEqual([1, 2]);
    },
  );

  test('brings the debug file beside its package', async () => {
    const files = packageFiles(model, { '../debug_info.json': debugInfo({ 'w:const': [3] }) });
    expect(resolved(await open(files), '3').paths).toEqual(['program / main / block / w']);
  });

  test('may hold a single file of any format', async () => {
    const document = await open({
      'a/m.onnx': onnxBytes('input x: float32[1]; y = Relu(x); output y'),
    });
    expect(document.model.format).toBe('onnx');
  });

  test.each([
    [{ ...packageFiles(model), '../evil': '' }, 'its entry “../evil” points outside the archive'],
    [
      { ...packageFiles(model), 'b.mlmodel': coreMlBytes(model) },
      'it holds 2 models (b.mlmodel, m.mlpackage)',
    ],
    [{ 'notes.txt': '' }, 'it is a zip archive that holds no model'],
  ])('is refused: %#', async (files, reason) => {
    await expect(open(files)).rejects.toThrow(reason);
  });
});
