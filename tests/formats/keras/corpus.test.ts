import { expect, test } from 'vitest';
import { NO_ASSUMPTIONS } from '../../../electron/contract/assumptions';
import { Document } from '../../../electron/document/document';
import { finish } from '../../../electron/model/job';
import { elementCount } from '../../../electron/model/tensor/tensor';
import { inferTypes } from '../../../electron/semantics/shapes/infer';
import { corpusPath, corpusRecords, describeCorpus } from '../../support/corpus';
import { drawPicture } from '../../support/documents';
import { warningsOf } from '../../support/inspect';

describeCorpus('Keras files', () => {
  const records = corpusRecords('keras').filter(({ error }) => !error);

  test.each(records)('$file is as recorded', async (record) => {
    const document = await Document.open(record.path);
    const { model } = document;
    expect(JSON.parse(document.api.reports.summary('json', false).text).operators).toEqual(
      record.operators,
    );
    const typing = finish(inferTypes(model, NO_ASSUMPTIONS));
    expect([typing.conflicts, warningsOf(document)]).toEqual([[], []]);
    expect(model.graphs[0].outputs.map((id) => typing.typeOf(id).shape)).toEqual(
      record.outputs.map((output) => output.computed_shape),
    );
    const sizes = model.values.flatMap(({ tensor }) => (tensor ? elementCount(tensor.shape) : []));
    expect([sizes.length, sizes.reduce((a, b) => a + b)]).toEqual([
      record.tensor_count,
      record.parameter_count,
    ]);
  });

  test('the first picture of a transformer names its blocks and folds its layers', async () => {
    const document = await Document.open(corpusPath('keras', 'transformer.keras'));
    const text = drawPicture(document).strings.join('\n');
    for (const words of ['Transformer layer ×6', 'Self-attention', '2 heads × 8', 'MLP']) {
      expect(text).toContain(words);
    }
  });
});
