import fs from 'node:fs';
import { expect, test } from 'vitest';
import { readModel } from '../../../electron/document/open/read';
import { elementCount } from '../../../electron/model/tensor/tensor';
import { corpusJson, corpusPath, corpusRecords, describeCorpus } from '../../support/corpus';
import { scratchFile } from '../../support/scratch';

const models = corpusRecords('onnx', 'onnx-large').filter(
  ({ note }) => !note?.startsWith('companion'),
);

/** In the records, a number that JSON cannot hold is a string. */
function recorded(number) {
  const isPlain = typeof number === 'bigint' ? Number.isSafeInteger : Number.isFinite;
  return isPlain(Number(number)) ? Number(number) : String(number);
}

function declared({ name, type }) {
  const { elementType, shape } = type?.kind === 'tensor' ? type : {};
  const dimension = (size) => (typeof size === 'bigint' ? recorded(size) : size);
  return { name, dtype: elementType ?? null, shape: shape?.map(dimension) ?? null };
}

function expectWeight(model, { name, dtype, shape, first, min, max, mean }) {
  const { tensor } = model.values.findLast(
    (value) => value.name === name && value.graph === model.mainGraph && value.tensor,
  );
  expect([tensor.elementType, tensor.shape], name).toEqual([dtype, shape]);
  const elements = [...tensor.read(0, elementCount(shape))];
  if (dtype.startsWith('complex')) return;
  const asText = (values) => values.map(String);
  expect(asText(elements.slice(0, first.length)), name).toEqual(asText(first));
  if (mean === undefined) return;

  const finite = elements.map(Number).filter(Number.isFinite);
  const fold = (combine) => finite.reduce((a, b) => combine(a, b));
  expect(asText([fold(Math.min), fold(Math.max)]), name).toEqual(asText([+min, +max]));
  const error = Math.abs(fold((a, b) => a + b) / finite.length - mean);
  expect(error, name).toBeLessThanOrEqual(1e-9 * Math.max(Math.abs(min), Math.abs(max)));
}

describeCorpus('real ONNX files', () => {
  test.each(models.filter(({ error }) => !error))('$file is as onnx reads it', async (record) => {
    const { model } = await readModel(record.path);
    const operators = model.operations.map(({ operator }) => operator.name);
    const listed = Object.entries(record.operators).flatMap(([name, count]) =>
      Array(count).fill(name),
    );
    expect(model.operations.length).toBe(record.operations);
    expect(operators.sort().join()).toBe(listed.sort().join());
    expect(model.inputs.map(declared)).toEqual(record.inputs);
    expect(model.outputs.map(declared)).toEqual(record.outputs);
    for (const weight of record.tensors ?? []) expectWeight(model, weight);
  });

  test.each(models.filter(({ error }) => error))('$file is refused', async ({ path }) => {
    await expect(readModel(path)).rejects.toThrow(/ends early|damaged/);
  });

  test('each is recognised under a meaningless name', async () => {
    const small = models.filter(({ path, error }) => !error && fs.statSync(path).size < 100_000);
    for (const { path, operations } of small) {
      const { model } = await readModel(scratchFile('download', fs.readFileSync(path)));
      expect(model.operations.length, path).toBe(operations);
    }
  });

  test.each(['raw', 'typed'])(
    'every value of every element type is exact, %s',
    async (encoding) => {
      const { model } = await readModel(corpusPath('onnx', `all-dtypes-${encoding}.onnx`));
      for (const [type, values] of Object.entries(corpusJson('onnx', 'all-dtypes.values.json'))) {
        const { tensor } = model.values.find(({ name }) => name === type);
        const read = [...tensor.read(0, values.length)];
        const exact = read.map((each) => (typeof each === 'bigint' ? String(each) : each));
        expect(exact, type).toEqual(values.flat());
      }
    },
  );
});
