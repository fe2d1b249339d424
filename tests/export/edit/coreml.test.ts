import { describe, expect, test } from 'vitest';
import { Document } from '../../../electron/document/document';
import { findingsOf } from '../../support/checks';
import {
  CONTROL_FLOW,
  TRANSFORMER,
  arrayFeature,
  coreMlBytes,
  features,
} from '../../support/coreml';
import {
  debugInfo,
  networkOf,
  op,
  packageOnDisk,
  program,
  tensorType,
  wired,
} from '../../support/coreml';
import { corpusPath, describeCorpus } from '../../support/corpus';
import { addOutput, editedBytes, editedCopy, metadata, refusalOf } from '../../support/edits';
import { removeOutput, rename, reportOn } from '../../support/edits';
import { scratchFile } from '../../support/scratch';

const fileOf = (model: object) => scratchFile('m.mlmodel', coreMlBytes(model));
const relu = (wiring: string) => ({ ...wired(wiring, { activation: { ReLU: {} } }), name: 'act' });
const namesIn = (list) => list.map(({ name }) => name);
const network = (inputs: string[], layers, outputs: string[]) => ({
  specificationVersion: 4,
  ...networkOf([], layers),
  description: features(inputs, outputs),
});

async function expectEdited(before: object, edits, after: object) {
  expect(await editedBytes(fileOf(before), ...edits)).toEqual(coreMlBytes(after));
}

describe('a rename reaches', () => {
  test('a classifier’s fields, preprocessing, branches, loops and losses', () => {
    const model = (x: string, p: string, label: string) => ({
      description: {
        ...features([x], [p, label]),
        predictedFeatureName: label,
        predictedProbabilitiesName: p,
        trainingInput: [arrayFeature(x), arrayFeature(label)],
      },
      neuralNetworkClassifier: {
        layers: [
          { name: 'if', input: [x], branch: { ifBranch: { layers: [relu(`${x} -> a`)] } } },
          { name: 'loop', loop: { conditionVar: x, bodyNetwork: { layers: [relu(`a -> ${p}`)] } } },
        ],
        preprocessing: [{ featureName: x, scaler: {} }],
        updateParams: {
          lossLayers: [{ categoricalCrossEntropyLossLayer: { input: p, target: label } }],
        },
        labelProbabilityLayerName: p,
      },
    });
    const edits = [rename('x', 'image:0'), rename('p', 'odds'), rename('label', 'class')];
    return expectEdited(model('x', 'p', 'label'), edits, model('image:0', 'odds', 'class'));
  });

  test('every stage of a pipeline that has the feature, and no other', () => {
    const model = (x: string, limit: string, y: string) => ({
      description: features([x, limit], [y]),
      pipelineRegressor: {
        pipeline: {
          models: [
            {
              description: features([x], ['v']),
              featureVectorizer: { inputList: [{ inputColumn: x }] },
            },
            network(['v'], [relu('v -> x'), relu('x -> w')], ['w']),
            {
              description: features(['w'], [y]),
              nonMaximumSuppression: {
                iouThresholdInputFeatureName: limit,
                confidenceOutputFeatureName: y,
              },
            },
          ],
        },
      },
    });
    const edits = [rename('x', 'a'), rename('limit', 'iou'), rename('y', 'b')];
    return expectEdited(model('x', 'limit', 'y'), edits, model('a', 'iou', 'b'));
  });

  test.each([
    ['nested blocks', CONTROL_FLOW],
    ['all functions, with their states', TRANSFORMER],
  ])('%s', async (_, file) => {
    const { model } = await Document.open(file);
    const names = model.graphs[model.mainGraph].inputs.map((id) => model.values[id].name);
    const copy = await Document.open(
      await editedCopy(
        file,
        names.map((name) => rename(name, `new_${name}`)),
      ),
    );
    const spelled = namesIn(model.values).map((name) =>
      names.includes(name) ? `new_${name}` : name,
    );
    expect(namesIn(copy.model.values)).toEqual(spelled);
    expect(findingsOf(copy).filter(({ severity }) => severity === 'error')).toEqual([]);
  });
});

const PROGRAM = program(
  [op('a', 'relu', { x: 'x' }), op('y', 'abs', { x: 'a' })],
  features(['x'], ['y']),
);
const pipelineOf = (models, description) => ({ description, pipeline: { models } });

test.each([
  [PROGRAM, rename('x', '1st'), 'only letters, digits and _'],
  [PROGRAM, rename('x', 'state'), '“state” is a keyword'],
  [PROGRAM, rename('x', 'fp16'), '“fp16” is a keyword'],
  [PROGRAM, rename('x', 'a'), '“a” is taken'],
  [PROGRAM, addOutput('x'), 'an output must be computed'],
  [PROGRAM, removeOutput('y'), 'the only output'],
  [pipelineOf([PROGRAM], features(['x'], ['y'])), rename('x', 'a b'), 'no name for an ML Program'],
  [{ description: features(['x'], ['y']), customModel: {} }, rename('x', 'a'), 'a customModel'],
  [
    { ...PROGRAM, description: { ...features(['x'], ['y', 'a']), predictedFeatureName: 'y' } },
    removeOutput('y'),
    'what the model predicts',
  ],
])('case %# is refused with the rule', async (model, edit, reason) => {
  expect(await refusalOf(fileOf(model), edit)).toContain(reason);
});

describe('an added output', () => {
  const withHalf = (specificationVersion: number) => ({
    specificationVersion,
    ...program(
      [
        op('h', 'cast', { x: 'x' }, { outputType: tensorType('FLOAT16') }),
        op('y', 'cast', { x: 'h' }),
      ],
      features(['x'], ['y']),
    ),
  });

  test.each([
    [7, 'h', 'float16'],
    [6, 'h_fp32', 'float32'],
  ])('of float16, at specification version %i, is “%s” in %s', async (version, name, dtype) => {
    const { interfaces, findings } = await reportOn(fileOf(withHalf(version)), addOutput('h'));
    expect(interfaces[0].outputs[1]).toMatchObject({ name, dtype, shape: [4] });
    expect(findings).toEqual([]);
  });

  test('from inside a stage becomes one of the stage and of the pipeline', () => {
    const model = (outputs: string[]) =>
      pipelineOf(
        [network(['x'], [relu('x -> a'), relu('a -> y')], outputs)],
        features(['x'], outputs),
      );
    return expectEdited(model(['y']), [addOutput('a')], model(['y', 'a']));
  });

  test('goes to one function, if that is named', async () => {
    const bodies = [op('a', 'relu', { x: 'x' }), op('y', 'abs', { x: 'a' })];
    const functions = ['f', 'g'].map((name) => ({ name, ...features(['x'], ['y']) }));
    const model = program({ f: bodies, g: bodies }, { functions, defaultFunctionName: 'f' });
    const file = fileOf({ ...model, specificationVersion: 9 });
    const { interfaces, findings } = await reportOn(file, { ...addOutput('a'), function: 'g' });
    expect(interfaces.map(({ outputs }) => namesIn(outputs))).toEqual([['y'], ['y', 'a']]);
    expect(findings).toEqual([]);
  });
});

test('a removed output takes stages, a stage’s layers and inputs along', () => {
  const kept = relu('x -> y');
  const before = {
    description: features(['x', 'extra'], ['y', 'z']),
    pipeline: {
      models: [
        network(['x', 'extra'], [kept, relu('extra -> side')], ['y', 'side']),
        network(['side'], [relu('side -> z')], ['z']),
      ],
      names: ['trunk', 'head'],
    },
  };
  const pipeline = { models: [network(['x'], [kept], ['y'])], names: ['trunk'] };
  return expectEdited(before, [removeOutput('z')], {
    description: features(['x'], ['y']),
    pipeline,
  });
});

test('metadata goes to Core ML’s own fields where it has them', () => {
  const edits = [metadata('author', 'Me'), metadata('labels', 'a,b')];
  const expected = { author: 'Me', userDefined: [{ key: 'labels', value: 'a,b' }] };
  const description = { ...PROGRAM.description, metadata: expected };
  return expectEdited(PROGRAM, edits, { ...PROGRAM, description });
});

test('the debug handles in a package follow a rename and a removal', async () => {
  const handles = debugInfo({ 'a:relu': [1], 'y:abs': [2] });
  const file = packageOnDisk(PROGRAM, { 'debug_info.json': handles });
  const copy = await editedCopy(file, [addOutput('a'), removeOutput('y'), rename('a', 'b')]);
  const { model, api } = await Document.open(copy);
  expect(model.warnings).toEqual([]);
  expect(api.model.resolvePath('handle 1').hits).toMatchObject([{ element: { id: 0 } }]);
});

describeCorpus('real models', () => {
  const files = [
    'coreml/convnet_classifier.mlpackage',
    'coreml/forest_pipeline.mlmodel',
    'coreml/multifunction.mlpackage',
    'coreml/nn_branch_loop.mlmodel',
    'coreml/nn_quantized_classifier.mlmodel',
    'coreml/program_pipeline.mlpackage',
    'coreml/stateful.mlpackage',
    'coreml/style_candy.mlpackage',
    'coreml-deploy/detector.mlpackage',
  ];

  test.each(files)('%s takes new names, and its own back', async (name) => {
    const { interfaces } = await reportOn(corpusPath(name));
    const names = [
      ...new Set(interfaces.flatMap((each) => namesIn([...each.inputs, ...each.outputs]))),
    ];
    const there = names.map((each, i) => rename(each, `feature_${i}`));
    const copy = await editedCopy(corpusPath(name), there);
    const restored = await editedCopy(
      copy,
      there.map(({ from, to }) => rename(to, from)),
    );
    const [original, edited, back] = await Promise.all(
      [corpusPath(name), copy, restored].map((file) => Document.open(file)),
    );
    const bytesOf = ({ model: { source } }) => source.bytes.read(0, source.bytes.size);
    expect(namesIn([...edited.model.inputs, ...edited.model.outputs]).join()).toMatch(
      /^(feature_\d+,?)+$/,
    );
    expect(edited.model.warnings).toHaveLength(original.model.warnings.length);
    expect(bytesOf(back).equals(bytesOf(original))).toBe(true);
  });
});
