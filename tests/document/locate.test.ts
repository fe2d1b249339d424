import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { locate } from '../../electron/document/open/locate';
import { readModel } from '../../electron/document/open/read';
import { ChoiceError } from '../../electron/document/open/search';
import { FORMATS } from '../../electron/formats/registry';
import { symlinkOrSkip } from '../support/links';
import { encodeOnnx, onnxBytes, onnxWithExternalWeight } from '../support/onnx';
import { scratchFile, scratchFolder } from '../support/scratch';
import { tarGzOf } from '../support/tar';
import { zipOf } from '../support/zip';

const MODEL = onnxBytes('input x; y = Relu(x); output y');
const LFS_POINTER = 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1500000000\n';

describe('a file', () => {
  test.each(['m.onnx', 'm.pth', 'download'])('named %s is known by its content', (name) => {
    expect(locate(scratchFile(name, MODEL)).format.label).toBe('ONNX');
  });

  test.each([
    ['empty', '', 'it is empty'],
    ['a pointer', LFS_POINTER, 'a Git LFS pointer, not the model (1.5 GB); run “git lfs pull”'],
    ['a web page', '\n<!DOCTYPE html><html></html>', 'it is a saved web page'],
    ['anything else', 'Dear reader,', 'it is not a model in a format that Netloupe reads'],
  ])('that is %s is refused with that cause', (_, content, reason) => {
    expect(() => locate(scratchFile('m.onnx', content))).toThrow(reason);
  });

  test('named .pb may be a lone tensor', async () => {
    const tensor = encodeOnnx('TensorProto', { dims: [1], dataType: 1, floatData: [7] });
    const { model } = await readModel(scratchFile('input_0.pb', tensor));
    expect([...model.values[0].tensor.read(0, 1)]).toEqual([7]);
  });

  test('that is missing is refused', () => {
    expect(() => locate(path.join(scratchFolder(), 'm.onnx'))).toThrow('it does not exist');
  });

  test('that a download cache links to finds its weights, which are linked likewise', async () => {
    const cache = scratchFolder({
      'blobs/1a': onnxWithExternalWeight({ location: 'w.bin' }),
      'blobs/2b': Buffer.alloc(8),
      'snapshot/config.json': '{}',
    });
    symlinkOrSkip('../blobs/1a', path.join(cache, 'snapshot/model.onnx'));
    symlinkOrSkip('../blobs/2b', path.join(cache, 'snapshot/w.bin'));
    const { model, file } = await readModel(path.join(cache, 'snapshot/model.onnx'));
    expect(model.warnings).toEqual([]);
    expect(file).toMatchObject({ name: 'model.onnx', sideFiles: [path.join(cache, 'blobs/2b')] });
  });
});

describe('a folder', () => {
  const folderOf = (...names) => scratchFolder(Object.fromEntries(names.map((n) => [n, MODEL])));

  test.each([
    ['M.ONNX', ['notes.txt', '._M.ONNX']],
    ['onnx/model.onnx', ['notes.txt']],
    ['model.onnx', ['old/model.onnx']],
  ])('opens %s beside %j', (model, others) => {
    const folder = folderOf(model, ...others);
    expect(locate(folder).path).toBe(path.join(folder, model));
  });

  test('with several models offers them', async () => {
    const folder = folderOf('b.onnx', 'a.onnx');
    const error = await readModel(folder).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ChoiceError);
    expect(error.message).toBe('it holds 2 models (a.onnx, b.onnx); open one of them');
    expect(error.choices).toEqual([path.join(folder, 'a.onnx'), path.join(folder, 'b.onnx')]);
  });

  test('with none says so', () => {
    expect(() => locate(folderOf('notes.txt'))).toThrow('the folder holds no model');
  });
});

describe('an archive', () => {
  test('is offered to the formats before it is searched, wherever it lies', () => {
    const format = {
      label: 'Bundle',
      extensions: ['bundle'],
      matches: () => false,
      matchesArchive: (archive) => archive.has('bundle.json'),
    };
    const formats = FORMATS as unknown[];
    formats.push(format);
    onTestFinished(() => void formats.pop());

    const bundle = zipOf({ 'bundle.json': '{}', 'inner.onnx': MODEL });
    const files = { 'm.bundle': bundle, 'notes.txt': '' };
    const places = [
      scratchFile('m', bundle),
      scratchFolder(files),
      scratchFile('m', tarGzOf(files)),
    ];
    for (const { format: found, input } of places.map((place) => locate(place))) {
      expect([found, input.archive.paths]).toEqual([format, ['bundle.json', 'inner.onnx']]);
    }
  });

  test('that is a checkpoint is not taken for a model that it carries', () => {
    const checkpoint = zipOf({ 'm/data.pkl': '', 'm/version': '3', 'm/extra/a.onnx': MODEL });
    expect(locate(scratchFile('m.pt', checkpoint)).format.label).toBe('PyTorch');
  });

  test.each([
    [{ 'net/data.pkl': '' }],
    [{ 'model.weights.h5': '', 'config.json': '{}' }],
    [{ 'net/large.onnx': LFS_POINTER }],
  ])('opens its model beside %j', (others) => {
    const { input } = locate(scratchFile('net.zip', zipOf({ ...others, 'net/m.onnx': MODEL })));
    expect(input.name).toBe('m.onnx');
  });
});
