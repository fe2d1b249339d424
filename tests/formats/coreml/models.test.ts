import { describe, expect, test } from 'vitest';
import { Document } from '../../../electron/document/document';
import {
  arrayFeature,
  coreMlBytes,
  execuTorchPath,
  features,
  op,
  openCoreMl,
  program,
} from '../../support/coreml';
import {
  elementsOf,
  factsOf,
  listing,
  resolved,
  tensorNamed,
  warningsOf,
} from '../../support/inspect';
import { bytesField } from '../../support/protobuf';
import { scratchFile } from '../../support/scratch';

const layer = (name, input, output, fields = { copy: {} }) => ({ name, input, output, ...fields });
const network = (...layers) => ({ description: features(['x'], ['y']), neuralNetwork: { layers } });

describe('a neural network', () => {
  test('reads a blob from its latest writer', async () => {
    const { model } = await openCoreMl(network(layer('a', ['x'], ['y']), layer('b', ['y'], ['y'])));
    expect(model.values[model.operations[1].inputs[0]].producer).toBe(0);
    expect(model.outputs[0].name).toBe('y');
    expect(model.values[model.graphs[0].outputs[0]].producer).toBe(1);
  });

  test('gives out of a branch what is written in it, or what was there before', async () => {
    const branch = {
      ifBranch: { layers: [layer('t', ['x'], ['temporary']), layer('u', ['temporary'], ['y'])] },
    };
    const document = await openCoreMl(
      network(layer('a', ['x'], ['y']), layer('if', ['x'], [], { branch })),
    );
    expect(listing(document)).toEqual(['y = copy(input: x)', 'y = branch(input: x, before: y)']);
    expect(resolved(document, 'neuralNetwork / if / ifBranch / u').error).toBeUndefined();
    expect(warningsOf(document)).toEqual([]);
  });

  test('shows parameters by name, zeros and choices included', async () => {
    const pooling = { kernelSize: [2, 2], same: {} };
    const document = await openCoreMl(network(layer('p', ['x'], ['y'], { pooling })));
    expect(factsOf(document, 'neuralNetwork / p').Arguments).toMatchObject({
      type: 'MAX',
      kernelSize: '[2, 2]',
      padding: 'same',
    });
  });

  test('shapes its weights, and reads a float16 bias', async () => {
    const weights = { floatValue: Array.from({ length: 2000 }, (_, i) => i) };
    const bias = { float16Value: Buffer.from([0x00, 0x3c, 0x00, 0xc0]) };
    const innerProduct = { inputChannels: 1000, outputChannels: 2, weights, bias };
    const document = await openCoreMl(network(layer('fc', ['x'], ['y'], { innerProduct })));
    expect(tensorNamed(document, 'fc.weights').shape).toEqual([2, 1000]);
    expect(elementsOf(document, 'fc.weights')).toEqual(weights.floatValue);
    expect(tensorNamed(document, 'fc.bias').shape).toEqual([2]);
    expect(elementsOf(document, 'fc.bias')).toEqual([1, -2]);
  });

  test.each([
    [{ lookupTableQuantization: { floatValue: [-1, 0, 0.5, 2] } }, [2, 0.5, 0, -1]],
    [{ linearQuantization: { scale: [1, 10], bias: [0, 5] } }, [3, 2, 15, 5]],
  ])('unpacks quantized weights from the high bit down', async (scheme, expected) => {
    const weights = {
      rawValue: Buffer.of(0b11_10_01_00),
      quantization: { numberOfBits: 2, ...scheme },
    };
    const innerProduct = { inputChannels: 2, outputChannels: 2, weights };
    const document = await openCoreMl(network(layer('fc', ['x'], ['y'], { innerProduct })));
    expect(elementsOf(document, 'fc.weights')).toEqual(expected);
    expect([...tensorNamed(document, 'fc.weights').codes.read(0, 4)]).toEqual([3, 2, 1, 0]);
  });

  test.each([
    [1, 2, [1, 10], [1, 20, 3, 40]],
    [2, 4, [1, 10], [1, 20, 3, 40]],
    [2, 4, [1, 10, 100, 1000], [1, 20, 300, 4000]],
  ])(
    'scales a deconvolution of %i groups and %i outputs along axis 1 by %j',
    async (nGroups, outputChannels, scale, expected) => {
      const linearQuantization = { scale, bias: scale.map(() => 0) };
      const weights = {
        rawValue: Buffer.of(1, 2, 3, 4),
        quantization: { numberOfBits: 8, linearQuantization },
      };
      const convolution = {
        isDeconvolution: true,
        kernelChannels: 2,
        kernelSize: [1, 1],
        nGroups,
        outputChannels,
        weights,
      };
      const document = await openCoreMl(network(layer('up', ['x'], ['y'], { convolution })));
      expect(elementsOf(document, 'up.weights')).toEqual(expected);
    },
  );

  const threeCodes = {
    rawValue: Buffer.of(0x12, 0x30),
    quantization: { numberOfBits: 4, linearQuantization: { scale: [2], bias: [1] } },
  };
  test.each([
    ['gamma', { batchnorm: { channels: 3, gamma: threeCodes } }],
    ['biasVector', { simpleRecurrent: { outputVectorSize: 3, biasVector: threeCodes } }],
    [
      'weightParams.inputGatePeepholeVector',
      {
        uniDirectionalLSTM: {
          outputVectorSize: 3,
          weightParams: { inputGatePeepholeVector: threeCodes },
        },
      },
    ],
  ])('leaves out the padding of a 4-bit %s', async (name, parameters) => {
    const document = await openCoreMl(network(layer('a', ['x'], ['y'], parameters)));
    expect(elementsOf(document, `a.${name}`)).toEqual([3, 5, 7]);
  });

  test("joins a classifier's label to its last layer, by a box that is not counted", async () => {
    const description = {
      ...features(['x'], ['p', 'label']),
      predictedFeatureName: 'label',
      predictedProbabilitiesName: 'p',
    };
    const neuralNetworkClassifier = {
      layers: [layer('a', ['x'], ['p'])],
      int64ClassLabels: { vector: [7, 9] },
    };
    const document = await openCoreMl({ description, neuralNetworkClassifier });
    expect(listing(document)).toEqual([
      'p = copy(input: x)',
      'p, label = classify(probabilities: p)',
    ]);
    expect(document.api.model.overview().operations).toBe(1);
    expect(factsOf(document)['Class labels']).toEqual({ 0: '7', 1: '9' });
  });
});

test('the inspector shows what an app needs to know', async () => {
  const sizeRanges = [
    { lowerBound: 1, upperBound: 1 },
    { lowerBound: 2, upperBound: -1 },
  ];
  const input = [
    arrayFeature('x', [1, 8], { shapeRange: { sizeRanges } }),
    arrayFeature('z', [1, 4], {
      enumeratedShapes: { shapes: [{ shape: [1, 4] }, { shape: [3, 4] }] },
    }),
    { name: 'photo', type: { imageType: { width: 640, height: 480, colorSpace: 'BGR' } } },
  ];
  const metadata = { license: 'MIT', userDefined: [{ key: 'k', value: 'v' }] };
  const document = await openCoreMl({
    specificationVersion: 4,
    description: { input, metadata },
    identity: {},
  });
  expect(factsOf(document)).toMatchObject({
    Model: { Type: 'identity', 'Minimum OS': 'iOS 13, macOS 10.15', License: 'MIT' },
    Inputs: { x: 'f32 1×?', z: 'f32 ?×4', photo: 'BGR image 640×480' },
    'Flexible shapes': { x: '1×(2…∞)', z: '1×4, 3×4' },
    Metadata: { k: 'v' },
  });
});

describe('a pipeline', () => {
  const scaler = { description: features(['in'], ['x']), scaler: { scaleValue: [2] } };
  const relu = program([op('y', 'relu', { x: 'x' })], features(['x'], ['y']));
  const open = () =>
    openCoreMl({ description: features(['in'], ['y']), pipeline: { models: [scaler, relu] } });

  test('joins its models by feature, and is the sum of them', async () => {
    const document = await open();
    expect(listing(document)).toEqual(['x = scaler(feature: in)', 'y = mlProgram(feature: x)']);
    expect(document.api.model.overview().operators.map(({ name }) => name)).toEqual([
      'relu',
      'scaler',
    ]);
  });

  test("finds a program's own path inside it", async () => {
    const { paths } = resolved(await open(), execuTorchPath(['y']));
    expect(paths).toEqual(['pipeline / model1 / program / main / block / y']);
  });
});

test("a linear model's coefficients are a weight", async () => {
  const glmRegressor = { weights: [{ value: [1, 2] }, { value: [3, 4] }], offset: [0.5, 0] };
  const document = await openCoreMl({ description: features(['x'], ['y']), glmRegressor });
  expect(tensorNamed(document, 'glmRegressor.weights').shape).toEqual([2, 2]);
  expect(elementsOf(document, 'glmRegressor.weights')).toEqual([1, 2, 3, 4]);
});

test('the nodes of trees read as rules', async () => {
  const nodes = [
    { branchFeatureIndex: 3, branchFeatureValue: 0.5, trueChildNodeId: 1, falseChildNodeId: 2 },
    { nodeId: 1, nodeBehavior: 'LeafNode', evaluationInfo: [{ evaluationValue: 0.25 }] },
  ];
  const document = await openCoreMl({ treeEnsembleRegressor: { treeEnsemble: { nodes } } });
  expect(factsOf(document, 'model / treeEnsembleRegressor')).toMatchObject({
    Arguments: { trees: '1', nodes: '2', leaves: '1' },
    'Tree nodes': { 'tree 0, node 0': 'x[3] ≤ 0.5 ? 1 : 2', 'tree 0, node 1': 'y[0] += 0.25' },
  });
});

test('a model of a later type opens under any name, with a warning', async () => {
  const bytes = Buffer.concat([
    coreMlBytes({ description: features(['x'], ['y']) }),
    bytesField(4000, ''),
  ]);
  const document = await Document.open(scratchFile('download', bytes));
  expect(listing(document)).toEqual(['y = unknown(feature: x)']);
  expect(warningsOf(document)).toEqual(['The model is of a type that Netloupe does not know.']);
});

test('a model that is cut off says so', async () => {
  const bytes = coreMlBytes(network(layer('a', ['x'], ['y'])));
  for (const length of [12, bytes.length - 3]) {
    await expect(
      Document.open(scratchFile('m.mlmodel', bytes.subarray(0, length))),
    ).rejects.toThrow('it ends early');
  }
});
