import { expect, test } from 'vitest';
import { countOperators } from '../../electron/analysis/operator-counts';
import { Document } from '../../electron/document/document';
import { corpusRecords, describeCorpus } from '../support/corpus';
import { expectWeight, warningsOf } from '../support/inspect';

const records = corpusRecords('paddle', 'mindir', 'tflite', 'caffe');

function declared({ name, type }) {
  const { elementType = null, shape = null } = type?.kind === 'tensor' ? type : {};
  return { name, dtype: elementType, shape };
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
