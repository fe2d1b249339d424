import { expect, test } from 'vitest';
import { countOperators } from '../../../electron/analysis/operator-counts';
import { Document } from '../../../electron/document/document';
import { corpusRecords, describeCorpus } from '../../support/corpus';
import { tensorNamed, warningsOf } from '../../support/inspect';
import { corpusRecovery } from '../../support/mappings';

const records = corpusRecords('pytorch').filter(({ format }) => format === 'pytorch');

describeCorpus('real files', () => {
  test.each(records)('$file is as recorded', async (record) => {
    const document = await Document.open(record.path);
    const { model } = document;
    const counts = countOperators(model).own.operators.map(({ name, count }) => [name, count]);
    expect(Object.fromEntries(counts)).toEqual(record.operators);
    expect(model.values.filter(({ tensor }) => tensor)).toHaveLength(record.tensor_count);
    expect(warningsOf(document)).toEqual([]);
    const rounded = (values) => Array.from(values, (value) => Math.fround(Number(value)));
    for (const { name, dtype, shape, first } of record.tensors) {
      const tensor = tensorNamed(document, name);
      expect(tensor, name).toMatchObject({ elementType: dtype, shape });
      expect(rounded(tensor.read(0, first.length)), name).toEqual(rounded(first));
    }
  });

  test('the shapes that exported programs store are recovered', async () => {
    const { contradicted, share } = await corpusRecovery('pytorch');
    expect(contradicted).toEqual([]);
    expect(share).toBeGreaterThan(0.99);
  });
});
