import { expect, test } from 'vitest';
import { costOf } from '../../../electron/analysis/cost/cost';
import { Document } from '../../../electron/document/document';
import { finish } from '../../../electron/model/job';
import { corpusJson, corpusPath, describeCorpus } from '../../support/corpus';

async function costAt(file: string, inputs = {}) {
  const { model } = await Document.open(corpusPath(file));
  return { model, ...finish(costOf(model, { inputs, symbols: {} })) };
}

describeCorpus('cost', () => {
  test.each(['bert', 'llama', 'mobilenet', 'speech', 'unet', 'vit'])('of %s', async (name) => {
    const truth = corpusJson(`onnx-analysis/shapes/${name}.shapes.json`);
    for (const run of truth.runs) {
      const { model, totals, amounts } = await costAt(
        `onnx-analysis/shapes/${name}.onnx`,
        run.inputs,
      );
      expect(totals).toMatchObject({ parameters: truth.parameters, unestimated: 0 });
      const byNode = model.operations.map(({ id, name }) => [name, amounts.macs[id]]);
      expect(Object.fromEntries(byNode)).toMatchObject(run.macs_by_node);
    }
  });

  // Layer by layer: two convolutions of 5×5, and three dense layers.
  test('of LeNet', async () => {
    const macs = 6 * 28 * 28 * 25 + 16 * 10 * 10 * 6 * 25 + 400 * 120 + 120 * 84 + 84 * 10;
    expect((await costAt('mindir/lenet.mindir')).totals.macs).toBe(macs);
  });

  test.each([
    ['paddle/ppocr_cls.onnx', 'paddle/ppocr_cls.pdmodel', ['parameters']],
    ['geir/fada_classifier.air', 'mindir/fada_classifier.mindir', ['parameters', 'macs']],
    ['coreml/style_candy.mlpackage', 'executorch/style_candy_coreml.pte', ['parameters', 'macs']],
    [
      'coreml/silero_vad_palette4.mlpackage',
      'coreml/silero_vad_256ms_int8.mlpackage',
      ['parameters'],
    ],
  ])('is the same in %s and %s', async (a, b, measures) => {
    const [first, second] = [await costAt(a), await costAt(b)];
    for (const measure of measures) {
      expect(first.totals[measure]).toBeGreaterThan(0);
      expect(first.totals[measure]).toBe(second.totals[measure]);
    }
  });

  test('of a tiled convolution goes by the framework’s shapes', async () => {
    const { model, amounts } = await costAt('geir/autoencoder.om');
    const { id } = model.operations.find(({ operator }) => operator.name === 'Conv2D');
    expect(amounts.macs[id]).toBe(100 * 14 * 14 * 16 * 5 * 5);
    expect(amounts.parameters[id]).toBe(5 * 5 * 16 + 16);
  });
});
