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
      const { model, totals, figures } = await costAt(
        `onnx-analysis/shapes/${name}.onnx`,
        run.inputs,
      );
      // The exporter of `vit` stores three numbers of its formulas among the weights.
      const parameters = truth.float_parameters - (name === 'vit' ? 3 : 0);
      expect(totals).toMatchObject({ parameters, unestimated: 0 });
      const byNode = model.operations.map(({ id, name }) => [name, figures.macs.byLeaf[id]]);
      expect(Object.fromEntries(byNode)).toMatchObject(run.macs_by_node);
    }
  });

  test.each([
    ['mb', 51450, ['ts', 'dy', 'dynq', 'qdq_pc', 'qop']],
    ['vit', 41322, ['ts17', 'dy', 'dynq', 'q4']],
  ])('of %s is the same however it is exported or quantized', async (name, parameters, forms) => {
    for (const form of forms) {
      expect((await costAt(`faults/twins/${name}_${form}.onnx`)).totals.parameters).toBe(
        parameters,
      );
    }
  });

  test.each([
    ['alexnet_v1.prototxt', 60_965_224],
    ['googlenet_train_val.prototxt', 13_378_280],
  ])('of %s follows from its text', async (file, parameters) => {
    expect((await costAt(`caffe/${file}`)).totals.parameters).toBe(parameters);
  });

  test.each(['coreml/control_flow.mlpackage', 'executorch/coreml_control_flow.pte'])(
    'of %s covers a loop of 2 rounds in one of 3',
    async (file) => {
      expect((await costAt(file)).totals.macs).toBe(3 * 2 * 8 * 8);
    },
  );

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
    const { model, figures } = await costAt('geir/autoencoder.om');
    const { id } = model.operations.find(({ operator }) => operator.name === 'Conv2D');
    expect(figures.macs.byLeaf[id]).toBe(100 * 14 * 14 * 16 * 5 * 5);
    expect(figures.parameters.byLeaf[id]).toBe(5 * 5 * 16 + 16);
  });
});
