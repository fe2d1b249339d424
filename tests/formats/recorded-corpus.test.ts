import { expect, test } from 'vitest';
import { countOperators } from '../../electron/analysis/operator-counts';
import { Document } from '../../electron/document/document';
import { corpusRecords, describeCorpus } from '../support/corpus';
import { elementsOf, tensorNamed, warningsOf } from '../support/inspect';

const records = corpusRecords('paddle', 'mindir', 'tflite', 'caffe');

function declared({ name, type }) {
  const { elementType = null, shape = null } = type?.kind === 'tensor' ? type : {};
  return { name, dtype: elementType, shape };
}

function expectWeight(document, { name, dtype, shape, first, min, max, mean, quantization }) {
  expect(tensorNamed(document, name), name).toMatchObject({ elementType: dtype, shape });
  const elements = elementsOf(document, name).map(Number);
  const fold = (combine) => elements.reduce((a, b) => combine(a, b));
  const ours = [fold(Math.min), fold(Math.max), fold((a, b) => a + b) / elements.length];
  const tolerance = 1e-6 * Math.max(Math.abs(min), Math.abs(max));
  [min, max, mean, ...first].forEach((recorded, i) => {
    const error = Math.abs((ours[i] ?? elements[i - ours.length]) - recorded);
    expect(error, name).toBeLessThanOrEqual(tolerance);
  });
  quantization?.first.forEach((recorded, i) => {
    expect(tensorNamed(document, name).dequantized.read(i, 1)[0], name).toBeCloseTo(recorded, 5);
  });
}

describeCorpus('real files', () => {
  test.each(records.filter(({ error }) => !error))('$file is as recorded', async (record) => {
    const document = await Document.open(record.path);
    const { model } = document;
    const counts = countOperators(model).own.operators;
    expect(Object.fromEntries(counts.map(({ name, count }) => [name, count]))).toEqual(
      record.operators,
    );
    expect(model.inputs.map(declared)).toEqual(record.inputs);
    expect(model.outputs.map(declared)).toEqual(record.outputs);
    for (const tensor of record.tensors ?? []) expectWeight(document, tensor);

    const isExpected = (warning) => !record.tensors && warning.endsWith('does not exist.');
    expect(warningsOf(document).filter((warning) => !isExpected(warning))).toEqual([]);
  });

  test.each(records.filter(({ error }) => error))('$file is refused', async ({ path }) => {
    await expect(Document.open(path)).rejects.toThrow(/pickle|encrypted|cut off|ends early/);
  });
});
