import { describe, expect, test } from 'vitest';
import { DIALECTS } from '../../../electron/formats/onnx/mapping';
import { describeCorpus } from '../../support/corpus';
import { checkRows, corpusRecovery } from '../../support/mappings';

describe.each(Object.entries(DIALECTS).filter(([, { rows }]) => Object.keys(rows).length > 0))(
  '%s',
  (_, dialect) => checkRows(dialect),
);

describeCorpus('real models', () => {
  test('inference recovers the shapes that they store', async () => {
    const { contradicted, share } = await corpusRecovery('onnx');
    // Its 1×2 input is padded by a row and a column, and its output is declared as 1×4.
    expect(contradicted).toEqual(['external-pads.onnx: Y']);
    expect(share).toBeGreaterThanOrEqual(0.95);
  });
});
