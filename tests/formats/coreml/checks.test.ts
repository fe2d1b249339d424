import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Document } from '../../../electron/document/document';
import { findingsOf, placesOf } from '../../support/checks';
import {
  arrayFeature,
  constant,
  features,
  literal,
  networkOf,
  op,
  openCoreMl,
  openOp,
} from '../../support/coreml';
import { packageOnDisk, programOf, shapesOf, tensorType, wired, zeros } from '../../support/coreml';
import { WEIGHTS_IN_PACKAGE, blobValue, block } from '../../support/coreml';
import { corpusPath, describeCorpus, hasCorpus } from '../../support/corpus';

const HALF = tensorType('FLOAT16');
const RELU = [op('y', 'relu', { x: 'x' })];

/** A program from `x` to `y` of one element type, with the description that fits. */
function described(operations, { opset = 'CoreML7', type = 'FLOAT32', description = {} } = {}) {
  const [input, output] = ['x', 'y'].map((name) => [arrayFeature(name, [4], { dataType: type })]);
  const model = programOf({ x: tensorType(type) }, operations, { input, output, ...description });
  const [{ value: main }] = model.mlProgram.functions;
  main.opset = main.blockSpecializations[0].key = opset;
  return { ...model, specificationVersion: Number(opset.at(-1)) + 1 };
}

const check = async (model, ...targets: string[]) => findingsOf(await openCoreMl(model), targets);
const rulesIn = async (model) =>
  (await check(model)).map(({ severity, rule }) => `${severity} ${rule}`);
const messagesIn = async (model) => (await check(model)).map(({ message }) => message);

describe('operations', () => {
  const half = literal('FLOAT16', [], { bytes: Buffer.from([0, 0x3c]) });
  const integers = op(
    'i',
    'cast',
    { x: 'x', dtype: literal('STRING', [], { strings: ['int32'] }) },
    { outputType: tensorType('INT32') },
  );
  test.each([
    ['a sound one', RELU, []],
    ['a required parameter', [op('y', 'add', { x: 'x' })], ['error missing-parameter']],
    [
      'a default that Core ML demands',
      [openOp('y', 'concat', { values: ['x'], axis: 0 })],
      ['error missing-parameter'],
    ],
    ['another default', [op('y', 'softmax', { x: 'x' })], ['info missing-parameter']],
    [
      'an unknown parameter',
      [openOp('y', 'relu', { x: 'x', alpha: 0.5 })],
      ['warning invalid-attribute'],
    ],
    ['a computed setting', [op('y', 'elu', { x: 'x', alpha: 'x' })], ['error invalid-attribute']],
    [
      'a setting that is computed from constants',
      [constant('c', zeros(4)), op('a', 'abs', { x: 'c' }), op('y', 'elu', { x: 'x', alpha: 'a' })],
      [],
    ],
    ['mixed operands', [op('y', 'mul', { x: 'x', y: half })], ['error type-conflict']],
    [
      'a type that is not taken',
      [integers, op('y', 'erf', { x: 'i' })],
      ['error type-not-allowed'],
    ],
    ['an unknown operator', [op('y', 'tan_h', { x: 'x' })], ['error unknown-operator']],
    ['a custom layer', [op('y', 'custom_layer', { x: 'x' })], []],
    ['a newer operator', [op('y', 'slice_update', { x: 'x' })], ['error operator-outside-opset']],
    ['a name defined twice', [...RELU, op('y', 'tanh', { x: 'y' })], ['error duplicate-value']],
  ])('%s', async (_, operations, expected) => {
    expect(await rulesIn(described(operations))).toEqual(expected);
  });

  test('are held to the signature of their own opset', async () => {
    const elu = [constant('a', half), op('y', 'elu', { x: 'x', alpha: 'a' })];
    expect(await rulesIn(described(elu, { opset: 'CoreML6' }))).toEqual(['error type-conflict']);
    expect(await rulesIn(described(elu, { opset: 'CoreML7' }))).toEqual([]);
  });

  test('are checked in nested blocks', async () => {
    const blocks = [block([op('a', 'add', { x: 'x' })]), block([op('b', 'relu', { x: 'x' })])];
    const pred = literal('BOOL', [], { bools: [true] });
    const findings = await check(described([op('y', 'cond', { pred }, { blocks })]));
    expect(placesOf(findings, 'missing-parameter')).toEqual(['a']);
  });

  test.each([
    [[1, 1, 4, 9], '1×2×4×8'],
    [[9], '1×2×4×8'],
    [[1, 1, 3, 9], 'the mask 1×1×3×9 does not fit the scores 1×2×4×9: 3 is not 4'],
    [[4, 5], 'the mask 4×5 does not fit the scores 1×2×4×9: 5 is not 9'],
  ])('attention with a mask of %j', async (mask, expected) => {
    const [q, k, m] = [[1, 2, 4, 8], [1, 2, 9, 8], mask].map((shape) =>
      tensorType('FLOAT32', shape),
    );
    const given = { query: 'q', key: 'k', value: 'k', attn_mask: 'm' };
    const model = programOf({ q, k, m }, [openOp('y', 'scaled_dot_product_attention', given)]);
    expect(await shapesOf(model, 'y')).toContain(expected);
  });
});

describe('a description', () => {
  const range = (lowerBound, upperBound) => ({
    shapeRange: { sizeRanges: [{ lowerBound, upperBound }] },
  });
  const optional = { name: 'y', type: { ...arrayFeature('y').type, isOptional: true } };
  test.each([
    [
      { input: [arrayFeature('image')] },
      'calls an input “image”, and the function “main” calls it “x”',
    ],
    [features(['x'], ['y', 'z']), 'has an output “z”, which the function “main” lacks'],
    [{ input: [] }, 'lacks the input “x”'],
    [{ input: [arrayFeature('x', [5])] }, 'is described as 5, and is 4'],
    [{ input: [arrayFeature('x', [4], range(5, 9))] }, 'default shape that is not among (5…9)'],
    [
      {
        input: [
          arrayFeature('x', [4], {
            enumeratedShapes: { shapes: [{ shape: [2] }, { shape: [8] }] },
          }),
        ],
      },
      'not among 2, 8',
    ],
    [{ output: [optional] }, 'is optional'],
    [{ defaultFunctionName: 'step' }, 'The default function “step”'],
    [{ predictedFeatureName: 'label' }, '“label” as its prediction'],
  ])('of %j is refused', async (description, message) => {
    expect(await check(described(RELU, { description }))).toMatchObject([
      { rule: 'interface-mismatch', severity: 'error', message: expect.stringContaining(message) },
    ]);
  });

  test('may have a range without an end, and leave an output’s shape open', async () => {
    const description = {
      input: [arrayFeature('x', [4], range(1, -1))],
      output: [arrayFeature('y', [])],
    };
    expect(await check(described(RELU, { description }))).toEqual([]);
  });

  test('must declare the version that its features came with', async () => {
    const half = described([op('y', 'relu', { x: 'x' }, { outputType: HALF })], {
      opset: 'CoreML5',
      type: 'FLOAT16',
    });
    expect(await rulesIn(half)).toEqual(['error interface-mismatch']);
  });

  test('of a network needs one layer for each blob, but for copies', async () => {
    const twice = (type) =>
      networkOf([arrayFeature('x')], [wired('x -> y', { tanh: {} }), wired('y -> y', type)], {}, [
        arrayFeature('y'),
      ]);
    expect(await rulesIn(twice({ sin: {} }))).toEqual(['error duplicate-value']);
    expect(await rulesIn(twice({ copy: {} }))).toEqual([]);
  });
});

describe('a pipeline', () => {
  const threshold = { name: 'overlap', type: { doubleType: {} } };
  /** A detector as exporters make it: its suppression does not describe the threshold that it reads. */
  const detector = (scores = arrayFeature('y')) => ({
    specificationVersion: 5,
    description: { input: [arrayFeature('x'), threshold], output: [arrayFeature('kept')] },
    pipeline: {
      models: [
        described(RELU, { opset: 'CoreML6' }),
        {
          specificationVersion: 5,
          description: { input: [scores], output: [arrayFeature('kept')] },
          nonMaximumSuppression: { iouThresholdInputFeatureName: 'overlap' },
        },
      ],
    },
  });

  test('that is sound has no finding', async () => {
    expect(await check(detector())).toEqual([]);
  });

  test('must pass on each feature with its type', async () => {
    expect(await messagesIn(detector(arrayFeature('y', [4], { dataType: 'DOUBLE' })))).toEqual([
      '“y” is float32 4 as an output of “model0”, but float64 4 as an input of “model1”.',
    ]);
  });

  test('needs the system of its newest model', async () => {
    const document = await openCoreMl(detector());
    expect(document.model.formatLabel).toBe('Core ML pipeline · iOS 16');
    expect(JSON.parse(document.api.reports.summary('json', false).text).minimumIos).toBe(16);
    expect(findingsOf(document, ['ios16'])).toEqual([]);
    expect(findingsOf(document, ['macos12.6'])).toMatchObject([
      {
        rule: 'needs-newer-os',
        path: 'pipeline / model0',
        message: expect.stringContaining('needs macOS 13, not 12.6'),
      },
    ]);
  });
});

test('each Git LFS pointer of a package is reported once', async () => {
  const pointer = 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1234\n';
  const model = described([
    constant('w', blobValue('FLOAT32', [4])),
    op('y', 'add', { x: 'x', y: 'w' }),
  ]);
  const files = {
    [WEIGHTS_IN_PACKAGE]: pointer,
    'Manifest.json': pointer,
    'Data/more/labels.bin': pointer,
  };
  expect(findingsOf(await Document.open(packageOnDisk(model, files)))).toMatchObject([
    { severity: 'error', message: expect.stringMatching(/weight\.bin.*Git LFS pointer/) },
    { severity: 'error', message: expect.stringMatching(/Manifest\.json.*Git LFS pointer/) },
    { severity: 'error', message: expect.stringMatching(/labels\.bin.*Git LFS pointer/) },
  ]);
});

describe('for an older system', () => {
  test('the operators that it lacks come before what is only declared', async () => {
    const operations = [
      op('a', 'relu', { x: 'x' }),
      openOp('y', 'fill_like', { ref_tensor: 'a', value: 0.5 }),
    ];
    const model = described(operations);
    expect((await check(model, 'ios15')).map(({ message }) => message)).toEqual([
      'The operator fill_like needs iOS 16, not 15 (“y”).',
      'The model declares specification version 8 and the opset CoreML7, and so needs iOS 17, not 15.',
    ]);
    expect(await check(model, 'watchos9')).toMatchObject([
      { advice: expect.stringContaining('Nothing else') },
    ]);
    expect(await check(model, 'ios17', 'macos14', 'tvos18', 'visionos1')).toEqual([]);
  });

  test('a layer counts although the network declares less', async () => {
    const network = networkOf([arrayFeature('x')], [wired('x -> y', { cumSum: {} })], {}, [
      arrayFeature('y'),
    ]);
    const document = await openCoreMl({ ...network, specificationVersion: 4 });
    expect(document.model.formatLabel).toBe('Core ML neural network · iOS 14');
    expect(placesOf(findingsOf(document, ['ios13']), 'needs-newer-os')).toEqual(['y']);
  });
});

describe('for the Neural Engine', () => {
  const half = (name, type, args) => op(name, type, args, { outputType: HALF });
  const suspectsIn = async (operations, description = {}) => {
    const model = described(operations, { opset: 'CoreML8', type: 'FLOAT16', description });
    const findings = await check(model, 'neural-engine');
    return findings.flatMap((each) =>
      placesOf([each], 'neural-engine-suspect').map((place) => `${place}: ${each.source}`),
    );
  };
  const shapes = {
    dataType: 'FLOAT16',
    enumeratedShapes: { shapes: [{ shape: [4] }, { shape: [8] }] },
  };
  const scaled = (...shape: number[]) =>
    [
      half('w', 'constexpr_blockwise_shift_scale', { data: zeros(4, 4), scale: 's' }),
      half('y', 'mul', { x: 'x', y: 'w' }),
    ].toSpliced(0, 0, constant('s', zeros(...shape)));

  test.each([
    ['float16', [half('y', 'relu', { x: 'x' })], []],
    [
      'float32 between casts',
      [op('a', 'cast', { x: 'x' }), op('b', 'relu', { x: 'a' }), half('y', 'cast', { x: 'b' })],
      ['b: apple'],
    ],
    ['an lstm', [half('a', 'lstm', { x: 'x' }), half('y', 'relu', { x: 'a' })], ['a: apple']],
    [
      'a computed shape',
      [
        op('s', 'shape', { x: 'x' }, { outputType: tensorType('INT32', [1]) }),
        half('y', 'reshape', { x: 'x', shape: 's' }),
      ],
      ['s: others', 'y: apple'],
    ],
    ['a lone update', [half('y', 'slice_update', { x: 'x', update: 'x' })], ['y: others']],
    ['scales by channel', scaled(4, 1), []],
    ['scales by block', scaled(4, 2), ['y: apple', 'w: apple']],
  ])('%s', async (_, operations, expected) => {
    expect(await suspectsIn(operations)).toEqual(expected);
  });

  test('layer_norm is a suspect only with enumerated shapes', async () => {
    const norm = [half('y', 'layer_norm', { x: 'x' })];
    expect(await suspectsIn(norm)).toEqual([]);
    expect(await suspectsIn(norm, { input: [arrayFeature('x', [4], shapes)] })).toEqual([
      'y: others',
    ]);
  });

  test('weights over 1 GB are one', async () => {
    const weight = constant('w', blobValue('FLOAT16', [30_000, 20_000]));
    const model = described([weight, half('y', 'relu', { x: 'x' })], { type: 'FLOAT16' });
    expect((await check(model, 'neural-engine')).map(({ message }) => message)).toContainEqual(
      expect.stringMatching(/^Suspect: the weights take 1.2 GB.*Apple states this\.$/),
    );
  });
});

describeCorpus('real and converted models', () => {
  const BROKEN =
    /^(truncated|missing_pad|mixed_operands|renamed_input|unknown_operator|attention_in_coreml7)\./;
  const files = (hasCorpus ? ['coreml', 'coreml-deploy', 'executorch'] : []).flatMap((folder) =>
    fs
      .readdirSync(corpusPath(folder))
      .filter(
        (name) => /\.ml(model|modelc|package)$|coreml.*\.pte$/.test(name) && !BROKEN.test(name),
      )
      .map((name) => `${folder}/${name}`),
  );

  test.each(files)('%s has no error and no warning', async (file) => {
    const findings = findingsOf(await Document.open(corpusPath(file)));
    expect(findings.filter(({ severity }) => severity !== 'info')).toEqual([]);
  });
});
