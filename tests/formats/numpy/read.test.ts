import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { Document } from '../../../electron/document/document';
import { readArrays } from '../../../electron/formats/numpy/read';
import { bufferSource } from '../../../electron/io/byte-source';
import { finish } from '../../../electron/model/job';
import { elementsOf, tensorNamed, warningsOf } from '../../support/inspect';
import { onnxBytes } from '../../support/onnx-bytes';
import { scratchFile, scratchFolder } from '../../support/scratch';
import { allOf } from '../../support/tensors';
import { upTo } from '../../support/weight-files';
import { zipOf } from '../../support/zip';

const fixture = (name: string) => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
const bytesOf = (name: string) => fs.readFileSync(fixture(name));
const arraysOf = (bytes: Buffer) => readArrays(bufferSource(bytes), 'file');
const NPY = bytesOf('version1.npy');
const edited = (from: string, to: string) =>
  Buffer.from(NPY.toString('latin1').replace(from, to), 'latin1');

test.each([1, 2, 3])('a header of version %i is read, under any name', async (version) => {
  const document = await Document.open(scratchFile('x', bytesOf(`version${version}.npy`)));
  expect(document.model.format).toBe('numpy');
  expect(tensorNamed(document, 'array')).toMatchObject({
    elementType: 'float32',
    shape: [2, 3, 4],
  });
  expect(elementsOf(document, 'array')).toEqual(upTo(24));
});

test('numbers are read in row-major order, whatever their byte order and layout', () => {
  const arrays = arraysOf(bytesOf('numbers.npz'));
  expect(arrays).toHaveLength(22);
  for (const array of arrays) {
    const [, kind, bytes] = /\/(.)(\d)$/.exec(array.name);
    expect(array.elementType).toBe({ f: 'float', i: 'int', u: 'uint' }[kind] + 8 * Number(bytes));
    expect(allOf(array).map(Number), array.name).toEqual(upTo(24));
    expect([...array.read(7, 3)].map(Number), array.name).toEqual([7, 8, 9]);
  }
});

test.each([
  ['scalar', [], [1.5]],
  ['empty', [0, 3], []],
  ['mask', [2], [1, 0]],
  ['complex', [2], [1, 2, 3, -4]],
  ['text', [2, 2], ['a', 'é😀', '', 'abc']],
  ['bytes', [2], ['ab', 'c']],
])('the array “%s” has its shape and values', async (name, shape, values) => {
  const document = await Document.open(fixture('others.npz'));
  expect([tensorNamed(document, name).shape, elementsOf(document, name)]).toEqual([shape, values]);
});

test('objects, records and dates are listed, and named as what they are', async () => {
  const document = await Document.open(fixture('others.npz'));
  expect(tensorNamed(document, 'records').shape).toEqual([2]);
  expect(warningsOf(document)).toEqual([
    expect.stringContaining('dates or durations (“<M8[D]”)'),
    expect.stringContaining('a pickle, which is never loaded'),
    expect.stringContaining("structured array, with the fields [('x', '<f4'), ('shape'"),
  ]);
});

test('the globals that loading an array of objects would call are listed', async () => {
  const header = edited("'<f4'", "'|O' ").subarray(0, 128);
  const file = scratchFile(
    'x.npy',
    Buffer.concat([header, Buffer.from('cos\nsystem\n(Vtrue\ntR.')]),
  );
  const globalsOf = async (path) =>
    finish((await Document.open(path)).model.examineLoading()).globals;
  expect(await globalsOf(file)).toEqual([{ name: 'os.system', isHarmless: false }]);
  expect(await globalsOf(fixture('others.npz'))).toContainEqual({
    name: 'numpy.ndarray',
    isHarmless: true,
  });
  expect(await globalsOf(fixture('numbers.npz'))).toEqual([]);
});

test('the long integers of Python 2 are sizes', () => {
  expect(arraysOf(edited('(2, 3, 4), }', '(2L,3L,4L),}'))[0].shape).toEqual([2, 3, 4]);
});

test.each([
  ['cut off in its data', NPY.subarray(0, -1), 'the download or export may not have finished'],
  ['cut off in its header', NPY.subarray(0, 40), 'ends early'],
  ['a cut-off archive', bytesOf('others.npz').subarray(0, 900), 'download may not have finished'],
  ['of a later version', edited('NUMPY\x01', 'NUMPY\x04'), 'version 4'],
  ['without a shape', edited('shape', 'sharp'), 'no valid “shape”'],
  ['with a bad member', zipOf({ 'a.npy': 'text' }), 'its array “a.npy” cannot be read'],
  ['of another format', Buffer.from('1,2,3'), 'neither a .npy nor a .npz file'],
])('a file that is %s is refused', (_, bytes, message) => {
  expect(() => arraysOf(bytes)).toThrow(message);
});

test('a compressed array is unpacked when its values are read, and not before', () => {
  const header = edited('(2, 3, 4), } ', '(262144,), }  ').subarray(0, 127);
  const data = Buffer.from(Float32Array.from(upTo(262_144), Math.sin).buffer);
  const file = bufferSource(zipOf({ 'a.npy': Buffer.concat([header, Buffer.from('\n'), data]) }));
  let taken = 0;
  const read = (offset, length) => ((taken += length), file.read(offset, length));
  const [array] = readArrays({ size: file.size, read }, 'a.npz');
  expect(taken).toBeLessThan(file.size / 10);
  expect([1, 262_143].map((at) => array.read(at, 1)[0])).toEqual(
    [1, 262_143].map((at) => Math.fround(Math.sin(at))),
  );
});

test('sample inputs beside a model are no second model', async () => {
  const files = { 'm.onnx': onnxBytes('input x; y = Neg(x); output y'), 'x.npy': NPY };
  for (const place of [scratchFolder(files), scratchFile('m.zip', zipOf(files))]) {
    expect((await Document.open(place)).model.format).toBe('onnx');
  }
});

test('keys stay as they are, also those of ONNX values that look like absolute paths', async () => {
  const keys = ['/layer1/Relu_output_0', 'layer1/Relu_output_0', '/a//b'];
  const bytes = zipOf(Object.fromEntries(keys.map((key) => [`${key}.npy`, NPY])));
  expect(arraysOf(bytes).map(({ name }) => name)).toEqual(keys);
  const document = await Document.open(scratchFile('dump.npz', bytes));
  expect(elementsOf(document, keys[0])).toEqual(upTo(24));
  const escaping = scratchFile('up.npz', zipOf({ '/../x.npy': NPY }));
  await expect(Document.open(escaping)).rejects.toThrow('points outside the archive');
});
