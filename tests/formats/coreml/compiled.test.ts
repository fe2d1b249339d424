import { describe, expect, test } from 'vitest';
import { archived, describedArchive, wholeArchive, within } from '../../support/compiled-coreml';
import { espressoFiles, espressoLayer, openCompiled as open } from '../../support/compiled-coreml';
import { blobFile, execuTorchPath, features } from '../../support/coreml';
import { totalText } from '../../support/cost';
import { elementsOf, factsOf, listing, resolved, warningsOf } from '../../support/inspect';
import { bytesOf } from '../../support/protobuf';

const T = 'tensor<fp32, [2]>';
const WEIGHT = `${T} w = const()[val = ${T}(BLOBFILE(path = string("@model_path/weights/weight.bin"), offset = uint64(64)))];`;
const weights = (...values) => blobFile(2, bytesOf(new Float32Array(values)));

const text = (body, { inputs = `${T} x`, attributes = '', output = 'y' } = {}) =>
  `program(1.3)\n{\n  func main<ios18>(${inputs}) ${attributes} {\n${body}\n  } -> (${output});\n}`;

test('statements may have any number of outputs, and arguments of every form', async () => {
  const body = `${WEIGHT}
    ${T} a, ${T} b = split(axis = int32(-1), x = x)[name = string("s")];
    write_state(data = a, input = s);
    ${T} y = concat(interleave = bool(false), values = (b, w));`;
  const document = await open({
    'model.mil': text(body, { inputs: `state<${T}> s, ${T} x` }),
    'weights/weight.bin': weights(1, 2),
  });
  expect(listing(document)).toEqual([
    'w = const()',
    'a, b = split(x: x)',
    'write_state(input: s, data: a)',
    'y = concat(values[0]: b, values[1]: w)',
  ]);
  expect(factsOf(document, 'y:concat').Arguments).toEqual({ interleave: 'false' });
  expect(elementsOf(document, 'w')).toEqual([1, 2]);
  expect(document.model.inputs.map(({ name }) => name)).toEqual(['x']);
});

test.each([
  ['tensor<fp16, [2, 2]>', '[[0x1p-1, -0x1.8p+1], [-inf, 0x0p+0]]', [0.5, -3, -Infinity, 0]],
  ['tensor<int32, []>', '-7', [-7]],
  ['int64', '9007199254740993', [2n ** 53n + 1n]],
  ['tensor<bool, [2]>', '[true, false]', [1, 0]],
  ['string', '"a \\"b\\" );"', ['a "b" );']],
  ['tensor<int32, [0]>', '[]', []],
])('the literal %s(%s)', async (type, content, expected) => {
  const document = await open({
    'model.mil': text(`${type} y = const()[val = ${type}(${content})];`),
  });
  expect(elementsOf(document, 'y')).toEqual(expected);
});

test('flexible shapes and the metadata beside the program reach the inspector', async () => {
  const attributes =
    '[FlexibleShapeInformation = tuple<tuple<string, dict<string, tensor<int32, [?]>>>, ' +
    'tuple<string, dict<string, list<tensor<int32, [2]>, ?>>>>' +
    '((("DefaultShapes", {{"x", [1, 4]}}), ("RangeDims", {{"x", [[1, 1], [2, 9]]}})))]';
  const type = 'tensor<fp32, [1, ?]>';
  const facts = factsOf(
    await open({
      'model.mil': text(`${type} y = relu(x = x);`, { inputs: `${type} x`, attributes }),
      'metadata.json': '[{"license": "MIT", "userDefinedMetadata": {"k": "v"}}]',
    }),
  );
  expect(facts['Flexible shapes']).toEqual({ x: '1×(2…9)' });
  expect(facts).toMatchObject({
    Model: { 'Minimum OS': 'iOS 18, macOS 15', License: 'MIT' },
    Metadata: { k: 'v' },
  });
});

test('nested blocks have paths', async () => {
  const body = `${T} y = while_loop(loop_vars = (x))[name = string("y")]
    (${T} i) { bool go = less(x = i, y = x); } -> (go)
    (${T} i) { ${T} next = relu(x = i); } -> (next);`;
  const { paths } = resolved(
    await open({ 'model.mil': text(body) }),
    execuTorchPath(['y', 1, 'next']),
  );
  expect(paths).toEqual(['program / main / block / y / block[1] / next']);
});

test('a pipeline is read from its folders, each with its own weights', async () => {
  const document = await open({
    'coremldata.bin': '',
    'model0/model.mil': text(`${T} middle = relu(x = x);`, { output: 'middle' }),
    'model1/model.mil': text(`${WEIGHT} ${T} y = add(x = middle, y = w);`, {
      inputs: `${T} middle`,
    }),
    'model1/weights/weight.bin': weights(3, 4),
  });
  expect(listing(document)).toEqual([
    'middle = mlProgram(feature: x)',
    'y = mlProgram(feature: middle)',
  ]);
  expect(elementsOf(document, 'w')).toEqual([3, 4]);
});

test('what cannot be read is named by line and column', async () => {
  await expect(open({ 'model.mil': text('bool y = relu(x x);') })).rejects.toThrow(
    'model.mil cannot be read at line 4, column 17: “=” should follow, but it has “x);”',
  );
  await expect(open({ 'model.mil': text('').slice(0, -20) })).rejects.toThrow('but the file ends');
});

const image = { name: 'x', type: { imageType: { width: 2, height: 1, colorSpace: 'BGR' } } };
const CLASSIFIER = {
  input: [image],
  output: [
    { name: 'label', type: { stringType: {} } },
    { name: 'odds', type: { dictionaryType: { stringKeyType: {} } } },
  ],
  predictedFeatureName: 'label',
  predictedProbabilitiesName: 'odds',
};

test('a program has its image, its labels and its last step from coremldata.bin', async () => {
  const document = await open({
    'coremldata.bin': describedArchive('mlProgram', CLASSIFIER, 403, 100, 2, 'cat', 'dög', 'y'),
    'model.mil': text(`${T} y = softmax(x = x);`),
  });
  expect(listing(document)).toEqual([
    'y = softmax(x: x)',
    'label, odds = classify(probabilities: y)',
  ]);
  expect(factsOf(document)).toMatchObject({
    Images: { x: 'BGR image 2×1' },
    'Class labels': { 0: 'cat', 1: 'dög' },
  });
  expect(warningsOf(document)).toEqual([]);
});

describe('a pipeline of several kinds', () => {
  const scaler = { description: features(['x'], ['a']), scaler: { scaleValue: [2, 3] } };
  const last = { ...features(['b'], ['label']), predictedFeatureName: 'label' };
  const FILES = {
    'coremldata.bin': describedArchive('pipelineClassifier', features(['x'], ['label']), 3, 200),
    'modelNames/coremldata.bin': archived(3, 'scale', 'embed', 'forest'),
    'model0/coremldata.bin': wholeArchive('scaler', scaler),
    'model1/coremldata.bin': describedArchive('neuralNetwork', features(['a'], ['b'])),
    ...within('model1', espressoFiles([espressoLayer('a -> b', 'activation', { mode: 0 })])),
    'model2/coremldata.bin': describedArchive(
      'treeEnsembleClassifier',
      last,
      ...[0, '_B0000.DAT', 1, 0, 2, 4, -5],
    ),
  };
  const PRIVATE =
    "forest has its parameters in the compiler's private form, so they are not shown.";
  const stages = (middle: string) => [
    'a = scaler(feature: x)',
    `b = ${middle}(feature: a)`,
    'label = treeEnsembleClassifier(feature: b)',
  ];

  test('has all its stages, by their names, and the labels of the last', async () => {
    const document = await open(FILES);
    expect(listing(document)).toEqual(stages('neuralNetwork'));
    expect(factsOf(document, 'pipeline / scale').Arguments.scaleValue).toBe('[2, 3]');
    expect(factsOf(document, 'pipeline / forest').Arguments).toBeUndefined();
    expect(factsOf(document)['Class labels']).toEqual({ 0: '4', 1: '-5' });
    expect(warningsOf(document)).toEqual([PRIVATE]);
  });

  const withoutStage = Object.entries(FILES).filter(([name]) => !name.startsWith('model1'));
  test.each([
    [
      { ...FILES, 'model1/model.espresso.net': 'bvx2' },
      'model1/model.espresso.net cannot be read: it is compressed with LZFSE, which Netloupe does not unpack',
    ],
    [Object.fromEntries(withoutStage), 'the file “model1/coremldata.bin” does not exist'],
  ])('keeps a box for a stage that cannot be read, and its edges', async (files, reason) => {
    const document = await open(files);
    expect(listing(document)).toEqual(stages('unreadable'));
    expect(totalText(document.model, 'parameters')).toBe('unknown');
    expect(warningsOf(document)).toEqual([`embed is not shown: ${reason}.`, PRIVATE]);
  });
});

test('a damaged coremldata.bin is named, if the model needs it', async () => {
  const whole = wholeArchive('scaler', { scaler: {} });
  await expect(open({ 'coremldata.bin': whole.subarray(0, 50) })).rejects.toThrow(
    'coremldata.bin cannot be read: it ends early, or is damaged',
  );
});
