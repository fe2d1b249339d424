import { expect, test } from 'vitest';
import { checkStructure } from '../../electron/analysis/checks/checks';
import { costOf } from '../../electron/analysis/cost/cost';
import { Document } from '../../electron/document/document';
import { InputError } from '../../electron/io/input-error';
import { finish } from '../../electron/model/job';
import { inferTypes } from '../../electron/semantics/shapes/infer';
import { corpusRecords, describeCorpus } from '../support/corpus';
import { elementsOf, tensorNamed } from '../support/inspect';

const NOTHING_ASSUMED = { inputs: {}, symbols: {} };

describeCorpus('safetensors and GGUF files', () => {
  const records = corpusRecords('safetensors', 'gguf');

  test.each(records.filter(({ error }) => error))('$file is refused', async ({ path }) => {
    await expect(Document.open(path)).rejects.toThrow(InputError);
  });

  test.each(records.filter(({ error }) => !error))('$file is as recorded', async (record) => {
    const document = await Document.open(record.path);
    const { model } = document;
    const dtypes = {};
    for (const { tensor } of model.values) {
      dtypes[tensor.elementType] = (dtypes[tensor.elementType] ?? 0) + 1;
    }
    expect(dtypes).toEqual(record.dtypes);
    // The record has all elements, also these single numbers.
    const unlearned = model.values.filter(({ name }) =>
      /weight_scale$|batches_tracked$/.test(name),
    );
    expect(finish(costOf(model, NOTHING_ASSUMED)).totals.parameters).toBe(
      record.parameter_count - unlearned.length,
    );
    expect(finish(checkStructure(model, finish(inferTypes(model, NOTHING_ASSUMED))))).toEqual([]);
    for (const { name, shape, first } of record.tensors) {
      expect(tensorNamed(document, name).shape).toEqual(shape);
      const rounded = (values) => values.map((value) => Math.fround(Number(value)));
      expect(rounded(elementsOf(document, name).slice(0, first.length))).toEqual(rounded(first));
    }
  });
});
