import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Document } from '../../../electron/document/document';
import { tabulate } from '../../support/arrays';
import { corpusJson, corpusPath, describeCorpus, hasCorpus } from '../../support/corpus';
import { valuesInRun } from '../../support/onnxruntime';
import { expectOutputs, onnxOf, reasonsOf } from '../../support/paddle-conversion';

const RECORDS = hasCorpus ? corpusJson('paddle', 'conversions.json') : [];

const modelAt = async (file) => (await Document.open(corpusPath('paddle', file))).model;

/** The input that the records describe: lines of something like text. */
const page = (shape) =>
  tabulate(shape, (n, c, y, x) => {
    const isInLine = y % 32 >= 10 && y % 32 < 22 && x >= 8 && x < shape[3] - 8 && x % 10 < 7;
    const isInk = isInLine && ((x >> 1) * 7 + (y >> 1) * 3 + Math.floor(x / 10)) % 5 < 3;
    return (isInk ? -0.9 : 0.9) + 0.05 * c;
  });

describeCorpus('real models', () => {
  test.each(RECORDS)(
    '$file gives the recorded output',
    async ({ file, input, output, tolerance }) => {
      const model = await modelAt(file);
      const inputs = { [input.name]: page(input.shape) };
      const expected = { [model.outputs[0].name]: { type: 'float32', ...output } };
      for (const opset of [13, 17, 21]) {
        await expectOutputs(await onnxOf(model, opset), inputs, expected, tolerance);
      }
    },
  );

  test('at another batch and size, the classifier agrees with its published export', async () => {
    const inputs = { x: page([2, 3, 48, 192]) };
    const published = fs.readFileSync(corpusPath('paddle', 'ppocr_cls.onnx'));
    const onnx = await onnxOf(await modelAt('ppocr_cls.pdmodel'), 17, { anySize: true });
    const [expected] = Object.values(await valuesInRun(published, inputs));
    await expectOutputs(onnx, inputs, { 'save_infer_model/scale_0.tmp_1': expected });
  });

  test.each([
    'if_else.pdmodel',
    'mobilenet_v2_gesture/__model__',
    'mtcnn_pnet.pdmodel',
    'mtcnn_rnet.pdmodel',
    'ppocr_v4_rec.pdmodel',
    'slanet_pir/inference.json',
    'textline_ori_pir/inference.json',
    'uci_housing/__model__',
  ])('%s has no obstacle', async (file) => {
    expect(await reasonsOf(await modelAt(file), 13)).toEqual([]);
  });
});
