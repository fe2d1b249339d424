import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { bytesInFile } from '../../../electron/analysis/weights/stored';
import { readModel } from '../../../electron/document/open/read';
import { formatTensorValues } from '../../../electron/model/tensor/format-values';
import { onnxBytes, onnxFile, onnxWithExternalWeight } from '../../support/onnx';
import { bytesOf } from '../../support/protobuf';
import { scratchFolder } from '../../support/scratch';

const floats = (...values) => bytesOf(new Float32Array(values));

async function open(entries, sideFiles = {}, name = 'model.onnx') {
  const folder = scratchFolder({ [name]: onnxWithExternalWeight(entries), ...sideFiles });
  const { model, file } = await readModel(path.join(folder, name));
  return { model, file, folder, values: () => formatTensorValues(model.values[0].tensor, 8) };
}

test.each([
  ['a location alone', {}, floats(1, 2)],
  ['an offset and a length', { offset: '4', length: '8' }, floats(9, 1, 2, 9)],
  ['an offset alone, before other data', { offset: '4' }, floats(9, 1, 2, 9)],
  ['a length of 0', { offset: '0', length: '0' }, floats(1, 2)],
  ['an unaligned offset', { offset: '1' }, Buffer.concat([Buffer.from([9]), floats(1, 2)])],
])('a weight is found by %s', async (_, entries, content) => {
  const { values, file, folder } = await open(
    { location: 'w.bin', ...entries },
    { 'w.bin': content },
  );
  expect(values()).toBe('[1, 2]');
  expect(file.sideFiles).toEqual([path.join(folder, 'w.bin')]);
});

test('the model’s size includes its data file, and no other', async () => {
  const entries = { location: 'w.bin' };
  const { file } = await open(entries, { 'w.bin': floats(1, 2), 'other.bin': floats(3) });
  expect(file.size).toBe(onnxWithExternalWeight(entries).length + 8);
});

test('weights that name the same bytes count once, however they spell the file', async () => {
  const places = [
    ['w.bin', '0'],
    ['./w.bin', '0'],
    ['w.bin', '4'],
  ];
  const weights = ['a', 'b', 'c'].map((name) => `weight ${name}: float32[1]`).join('; ');
  const bytes = onnxBytes(`${weights}; y = Sum(a, b, c); output y`, ({ graph }) =>
    places.forEach(([location, offset], i) => {
      const externalData = Object.entries({ location, offset }).map(([key, value]) => ({
        key,
        value,
      }));
      Object.assign(graph.initializer[i], {
        rawData: null,
        dataLocation: 'EXTERNAL',
        externalData,
      });
    }),
  );
  const folder = scratchFolder({ 'model.onnx': bytes, 'w.bin': floats(1, 2) });
  const { model, file } = await readModel(path.join(folder, 'model.onnx'));
  expect([...bytesInFile(model).values()]).toEqual([4, 0, 4]);
  expect(file.size).toBe(bytes.length + 8);
});

test('file names may hold any characters', async () => {
  const sideFiles = { '权重.bin': floats(1, 2) };
  const { values } = await open({ location: '权重.bin' }, sideFiles, '模型 #1 100%.onnx');
  expect(values()).toBe('[1, 2]');
});

test.each([
  [{ location: 'w.bin', offset: '4' }, 'the file “w.bin” has only 8 bytes, and 12 are needed'],
  [{ location: 'w.bin', length: '4' }, 'it has 4 bytes of data, and its type and shape need 8'],
  [{ location: 'w.bin', offset: '-4' }, 'its external offset “-4” is no size'],
  [{ offset: '0' }, 'it is marked as external but names no file'],
])('with %j the graph opens, and a warning says why the weight does not', async (entries, why) => {
  const { model, values } = await open(entries, { 'w.bin': floats(1, 2) });
  expect(model.operations).toHaveLength(1);
  expect(model.warnings).toMatchObject([{ message: `The data of “w” cannot be read: ${why}.` }]);
  expect(values).toThrow(why);
});

test('a missing file is named once, however many weights it held', async () => {
  const externalData = [{ key: 'location', value: 'gone.bin' }];
  const file = onnxFile('weight a: int8[1], b: int8[1]; y = Add(a, b)', ({ graph }) => {
    for (const weight of graph.initializer) {
      Object.assign(weight, { rawData: null, dataLocation: 'EXTERNAL', externalData });
    }
  });
  const { model } = await readModel(file);
  expect(model.operations).toHaveLength(1);
  expect(model.warnings).toEqual([
    { message: 'The data of 2 weights cannot be read: the file “gone.bin” does not exist.' },
  ]);
});

test("a file outside the model's folder is not read", async () => {
  const sideFiles = { 'w.bin': floats(1, 2) };
  const { values } = await open({ location: '../w.bin' }, sideFiles, 'inner/model.onnx');
  expect(values).toThrow("lies outside the model's folder");
});

test('a side file that is deleted after opening is named when its data is asked for', async () => {
  const { values, folder } = await open({ location: 'w.bin' }, { 'w.bin': floats(1, 2) });
  fs.rmSync(path.join(folder, 'w.bin'));
  expect(values).toThrow('the file “w.bin” does not exist');
});
