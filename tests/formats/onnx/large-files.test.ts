import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { readModel } from '../../../electron/document/open/read';
import { DataField, heavyOnnx, writeSparse } from '../../support/heavy-onnx';
import { onnxWithExternalWeight, valueNamed } from '../../support/onnx';
import { bytesOf } from '../../support/protobuf';
import { scratchFolder } from '../../support/scratch';

const GIB = 2 ** 30;

/** Opens a model, and counts the bytes that this takes from any file. */
async function open(file, onProgress?) {
  const readSync = vi.spyOn(fs, 'readSync');
  onTestFinished(() => readSync.mockRestore());
  const { model } = await readModel(file, onProgress);
  const bytesRead = readSync.mock.results.reduce((sum, { value }) => sum + value, 0);
  expect(bytesRead).toBeGreaterThan(0);
  expect(model.warnings).toEqual([]);
  return { model, bytesRead };
}

function sparseModel(parts) {
  const file = path.join(scratchFolder(), 'model.onnx');
  writeSparse(file, parts);
  return file;
}

const firstTwo = (model, name) => [...valueNamed(model, name).tensor.read(0, 2)];

// NTFS fills the holes of a file that was not marked as sparse.
describe.skipIf(process.platform === 'win32')('weights stay in the file', () => {
  test.each(Object.keys(DataField))(
    'a 3 GB model in %s opens on under 1%% of it',
    async (field) => {
      const file = sparseModel(heavyOnnx(300, 10_000_000, DataField[field]));
      const { model, bytesRead } = await open(file);
      expect(bytesRead).toBeLessThan(fs.statSync(file).size / 100);
      expect(model.operations).toHaveLength(300);
      expect([firstTwo(model, 'w299'), firstTwo(model, 'last')]).toEqual([
        [0, 0],
        [1, 2],
      ]);
    },
  );

  test.each([2.25, 5])('a weight after one of %d GiB is found', async (size) => {
    const { model, bytesRead } = await open(sparseModel(heavyOnnx(1, size * GIB)));
    expect(firstTwo(model, 'last')).toEqual([1, 2]);
    expect(bytesRead).toBeLessThan(100_000);
  });

  test('a 10 GiB side file is read only where it is asked for, past 4 GiB too', async () => {
    const offset = 2 ** 32 + 8;
    const bytes = onnxWithExternalWeight({ location: 'w.bin', offset: `${offset}`, length: '8' });
    const folder = scratchFolder({ 'model.onnx': bytes });
    writeSparse(path.join(folder, 'w.bin'), [offset, bytesOf(new Float32Array([1, 2])), 6 * GIB]);
    const { model, bytesRead } = await open(path.join(folder, 'model.onnx'));
    expect(bytesRead).toBeLessThan(10_000);
    expect(firstTwo(model, 'w')).toEqual([1, 2]);
  });

  test('progress rises to the end', async () => {
    const fractions = [];
    await open(sparseModel(heavyOnnx(20, 1_000_000)), (fraction) => fractions.push(fraction));
    expect(fractions.length).toBeGreaterThan(10);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
    expect(fractions.at(-1)).toBe(1);
  });
});
