import { expect, test } from 'vitest';
import { checkStructure } from '../../../electron/analysis/checks/checks';
import { costOf } from '../../../electron/analysis/cost/cost';
import { countOperators } from '../../../electron/analysis/operator-counts';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { Document } from '../../../electron/document/document';
import { finish } from '../../../electron/model/job';
import { inferTypes } from '../../../electron/semantics/shapes/infer';
import { corpusPath, corpusRecords, describeCorpus } from '../../support/corpus';
import { elementsOf, tensorNamed } from '../../support/inspect';
import { firstPicture, outlineOf } from '../../support/pictures';

const sound = corpusRecords('tensorflow').filter(({ error }) => !error);
const namesOf = (items) => items.map(({ name }) => name);

function expectTensor(document, { name, dtype, shape, first }) {
  expect(tensorNamed(document, name), name).toMatchObject({ elementType: dtype, shape });
  const comparable = (item) => (dtype === 'string' ? item : Math.fround(Number(item)));
  const ours = elementsOf(document, name).slice(0, first.length);
  expect(ours.map(comparable), name).toEqual(first.map(comparable));
}

describeCorpus('real TensorFlow files', () => {
  test.each(sound)('$file is as recorded, and has no errors', async (record) => {
    const document = await Document.open(record.path);
    const { model } = document;
    const counts = countOperators(model).own.operators;
    expect(Object.fromEntries(counts.map(({ name, count }) => [name, count]))).toEqual(
      record.operators,
    );
    expect(model.operations.flatMap((each) => each.controlInputs)).toHaveLength(
      record.control_inputs,
    );
    expect(namesOf(model.inputs)).toEqual(namesOf(record.inputs));
    expect(namesOf(model.outputs)).toEqual(namesOf(record.outputs));
    for (const tensor of record.tensors) expectTensor(document, tensor);

    const findings = finish(checkStructure(model, finish(inferTypes(model, NO_ASSUMPTIONS))));
    expect(findings.filter(({ severity }) => severity === 'error')).toEqual([]);
  });

  test('a Keras model opens as its layers', async () => {
    const document = await Document.open(corpusPath('tensorflow', 'kws_keras'));
    expect(outlineOf(firstPicture(document))).toBe(
      'Conv 10×4 /2 → 64 · BN · ReLU, Depthwise separable conv ×4, dropout_1, average_pooling2d, flatten, dense',
    );
    // A 10×4 convolution, four separable ones and a dense layer, on 25×5 points of 64 channels.
    expect(finish(costOf(document.model, NO_ASSUMPTIONS)).totals).toMatchObject({
      parameters: 41 * 64 + 4 * (10 * 64 + 65 * 64) + 9 * 4 * 64 + 65 * 12,
      macs: 25 * 5 * 64 * (40 + 4 * (9 + 64)) + 64 * 12,
    });
  });
});
