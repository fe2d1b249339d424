// Differences that lie outside operations and weights, and what cannot be compared.
import { describe, expect, test } from 'vitest';
import { Comparison } from '../../../electron/analysis/diff/comparison';
import { verdictOf } from '../../../electron/analysis/diff/wording';
import { Changes } from '../../../electron/document/changes';
import { finish } from '../../../electron/model/job';
import { arrayFeature, block, coreMlBytes, features, op, program } from '../../support/coreml';
import * as pte from '../../support/executorch';
import { i32 } from '../../support/flatbuffers';
import { onnxBytes, onnxModel } from '../../support/onnx';
import { scratchFolder } from '../../support/scratch';
import * as tf from '../../support/tensorflow';
import { TYPE, operator, scaled, tensor, tfLiteBytes } from '../../support/tflite';
import { gguf, safetensors, upTo } from '../../support/weight-files';
import { zipOf } from '../../support/zip';

/** Each is a model's bytes, or its files with the one to open first. */
async function compare(...models) {
  const paths = models.map((model) => {
    const files = Buffer.isBuffer(model) ? { model } : model;
    return `${scratchFolder(files)}/${Object.keys(files)[0]}`;
  });
  return finish((await Changes.open(paths)).structure.withWeightsRead());
}

const ADD = 'input a, b; y = Add(a, b); z = Neg(y); output y, z';
const onnxWith = (key) => (value) =>
  onnxBytes(ADD, (model) => (model.metadataProps = [{ key, value }]));
const ggufWith = (key) => (value) => gguf({ metadata: { [key]: value }, tensors: { w: {} } });
const vocabulary = (last) => [...upTo(40).map(String), last];

const network = (more, description = features(['x'], ['y'])) => ({
  description,
  neuralNetworkClassifier: {
    layers: [{ name: 'last', input: ['x'], output: ['y'], softmax: {} }],
    ...more,
  },
});
const labelled = (vector) => network({ stringClassLabels: { vector } });
const preprocessed = (step) => coreMlBytes(network({ preprocessing: [step] }));
const step = (content) => coreMlBytes({ description: features(['x'], ['y']), ...content });

const int8 = (name, scales) =>
  tensor(name, [scales.length], { type: TYPE.int8, quantization: scaled(scales, [0]) });
const tfLite = ({ x = [1], y = [1] }, more = {}) =>
  tfLiteBytes(
    [
      {
        tensors: [int8('x', x), int8('y', y)],
        inputs: [0],
        outputs: [1],
        operators: [operator('TANH', [0], [1])],
      },
    ],
    more,
  );

describe('these count', () => {
  test.each([
    ['the name of an input', (name) => onnxBytes(ADD.replaceAll(/\ba\b/g, name)), 'a', 'c'],
    ['the name of an output', (name) => onnxBytes(ADD.replaceAll('z', name)), 'z', 'c'],
    ['the order of outputs', (order) => onnxBytes(ADD.replace('y, z', order)), 'y, z', 'z, y'],
    ['labels in ONNX metadata', onnxWith('names'), 'cat,dog', 'dog,cat'],
    ['a hyperparameter of GGUF', ggufWith('llama.context_length'), 2048, 4096],
    [
      'the end of a vocabulary',
      (last) => ggufWith('tokenizer.ggml.tokens')(vocabulary(last)),
      'a',
      'b',
    ],
    ['an alpha in safetensors metadata', (alpha) => safetensors({ w: {} }, { alpha }), '8', '16'],
    ['class labels', (hashes) => coreMlBytes(labelled(hashes)), ['a', 'b'], ['b', 'a']],
    [
      'the scaler of a pipeline’s model',
      (redBias) =>
        step({ pipeline: { models: [network({ preprocessing: [{ scaler: { redBias } }] })] } }),
      1,
      2,
    ],
    ['an image scaler', (channelScale) => preprocessed({ scaler: { channelScale } }), 1, 0.5],
    ['a mean image', (last) => preprocessed({ meanImage: { meanImage: [1, last] } }), 2, 3],
    [
      'the range of a flexible input',
      (upperBound) => {
        const shapeRange = { sizeRanges: [{ lowerBound: 1, upperBound }] };
        return coreMlBytes(
          network({}, { ...features([], ['y']), input: [arrayFeature('x', [4], { shapeRange })] }),
        );
      },
      8,
      16,
    ],
    [
      'a threshold in a tree',
      (branchFeatureValue) =>
        step({ treeEnsembleRegressor: { treeEnsemble: { nodes: [{ branchFeatureValue }] } } }),
      0.5,
      0.25,
    ],
    [
      'the opaque data of a model',
      (text) => step({ wordTagger: { modelParameterData: Buffer.from(text) } }),
      'abc',
      'abd',
    ],
    [
      'the output name of a further function',
      (name) =>
        coreMlBytes(
          program({ main: [op('y', 'relu', { x: 'x' })], other: [op(name, 'tanh', { x: 'x' })] }),
        ),
      'y',
      'z',
    ],
    [
      'a Core ML block for another opset',
      (type) => {
        const model = program([op('y', 'relu', { x: 'x' })]);
        const value = block([op('y', type, { x: 'x' })]);
        model.mlProgram.functions[0].value.blockSpecializations.push({ key: 'CoreML6', value });
        return coreMlBytes(model);
      },
      'relu',
      'tanh',
    ],
    ['the scale of an input', (scale) => tfLite({ x: [scale] }), 0.5, 0.25],
    ['the last of a result’s scales', (scale) => tfLite({ y: [1, 1, 1, 1, 1, scale] }), 0.5, 0.25],
    [
      'TFLite metadata that is no text',
      (byte) => tfLite({}, { buffers: [Buffer.from([1, byte])], metadata: [['means', i32(1)]] }),
      2,
      3,
    ],
    [
      'labels that are packed behind a TFLite model',
      (hashes) => zipOf({ 'labels.txt': hashes }, { appendedTo: tfLite({}) }),
      'cat dog',
      'dog cat',
    ],
    [
      'the payload of a delegate that does not open',
      (text) => {
        const values = [pte.tensor(), pte.tensor()];
        const instructions = [pte.delegateCall(0, [0, 1])];
        const forward = pte.method({
          values,
          inputs: [0],
          outputs: [1],
          instructions,
          delegates: ['Qnn'],
        });
        return pte.pteBytes([forward], { payloads: [Buffer.from(text)] });
      },
      'abc',
      'abd',
    ],
    [
      'the vocabulary of a SavedModel',
      (words) => ({
        'saved_model.pb': tf.savedModelBytes({
          graphDef: tf.graph([tf.placeholder('x', 2), tf.node('y = Relu(x)')]),
          assetFileDef: [{ filename: 'words.txt' }],
        }),
        'assets/words.txt': words,
      }),
      'cat dog',
      'dog cat',
    ],
  ])('%s', async (_, make, before, after) => {
    expect((await compare(make(before), make(before))).areSame).toBe(true);
    expect((await compare(make(before), make(after))).areDifferent).toBe(true);
  });
});

describe('provenance does not count', () => {
  test.each([
    ['an export’s date', onnxWith('date')],
    ['its author', onnxWith('model_author')],
    ['a GGUF model’s name', ggufWith('general.name')],
  ])('%s', async (_, make) => {
    expect((await compare(make('one'), make('other'))).areSame).toBe(true);
  });
});

describe('models are not the same', () => {
  test('while both lack a shard', async () => {
    const sharded = { 'm-00001-of-00002.safetensors': safetensors({ w: {} }) };
    const comparison = await compare(sharded, sharded);
    expect([comparison.areSame, verdictOf(comparison)[0]]).toEqual([
      false,
      'Not fully compared. What was compared has no differences.',
    ]);
  });

  test('until their weights have been compared', () => {
    const model = () =>
      onnxModel('input x; weight w: float32[2] = [1, 2]; y = Add(x, w); output y');
    const comparison = new Comparison([model(), model()], [0, 0]);
    expect(comparison.areSame).toBe(false);
    expect(finish(comparison.withWeightsRead()).areSame).toBe(true);
  });
});
