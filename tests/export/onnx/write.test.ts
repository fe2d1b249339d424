import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { onnx } from '#generated/onnx.js';
import { writeOutput } from '../../../electron/export/files/write-output';
import { onnxFiles } from '../../../electron/export/onnx/write';
import { bufferSource } from '../../../electron/io/byte-source';
import { recordInput } from '../../../electron/io/inputs';
import { finish } from '../../../electron/model/job';

let folder;
beforeEach(() => void (folder = fs.mkdtempSync(path.join(os.tmpdir(), 'netloupe-'))));
afterEach(() => fs.rmSync(folder, { recursive: true }));

const inFolder = (name) => path.join(folder, name);
const weight = (name, size) => ({
  name,
  dims: [size],
  rawData: bufferSource(Buffer.alloc(size, name)),
});
const MODEL = {
  graph: {
    node: [{ opType: 'Add' }, Buffer.from('\x22\x04Relu')],
    initializer: [weight('a', 2000), weight('b', 4), weight('c', 5_000_000)],
  },
};
const writing = (limit?) =>
  writeOutput(inFolder('m.onnx'), {
    modelFiles: (name) => onnxFiles(MODEL, name, limit),
    mayReplace: () => true,
  });
const written = () => onnx.ModelProto.decode(fs.readFileSync(inFolder('m.onnx'))).graph;

test('writes objects, ready bytes and streamed weights into one file', () => {
  finish(writing());
  expect(written().node.map(({ opType }) => opType)).toEqual(['Add', 'Relu']);
  expect(Buffer.alloc(5_000_000, 'c').equals(written().initializer[2].rawData)).toBe(true);
  expect(fs.readdirSync(folder)).toEqual(['m.onnx']);
});

test('moves large weights to a data file past the limit', () => {
  finish(writing(1000));
  const places = written().initializer.map((each) => each.externalData.map(({ value }) => value));
  expect(places).toEqual([['m.onnx.data', '0', '2000'], [], ['m.onnx.data', '4096', '5000000']]);
  const data = fs.readFileSync(inFolder('m.onnx.data'));
  expect(Buffer.alloc(5_000_000, 'c').equals(data.subarray(4096))).toBe(true);
});

test('leaves nothing when it is cancelled', () => {
  const job = writing(1000);
  job.next();
  expect(fs.readdirSync(folder)).toHaveLength(1);
  expect(() => job.throw(new Error('cancelled'))).toThrow('cancelled');
  expect(fs.readdirSync(folder)).toEqual([]);
});

test('does not overwrite the data file of the source', () => {
  fs.writeFileSync(inFolder('m.onnx.data'), 'mine');
  recordInput(inFolder('m.onnx.data'));
  expect(() => finish(writing(1000))).toThrow('part of the model');
});

test.each(['before', 'during'])(
  'keeps a file that took the data file’s name %s the write',
  (when) => {
    const job = writing(1000);
    if (when === 'during') job.next();
    fs.writeFileSync(inFolder('m.onnx.data'), 'mine');
    expect(() => finish(job)).toThrow('its data file m.onnx.data exists');
    expect(fs.readdirSync(folder)).toEqual(['m.onnx.data']);
    expect(fs.readFileSync(inFolder('m.onnx.data'), 'utf8')).toBe('mine');
  },
);
