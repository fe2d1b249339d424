import { describe, expect, test } from 'vitest';
import { isListed } from '../../../electron/analysis/operator-counts';
import { binaryLayer, binaryNet, input, layer, openFiles, openNet } from '../../support/caffe';
import { factsOf, listing, warningsOf } from '../../support/inspect';
import { bytesField, intField } from '../../support/protobuf';

const X = input('x', 1, 3, 8, 8);
const only = (phase: string) => `include { phase: ${phase} }`;

/** For each operation, the positions of the operations that it reads from. */
const sourcesOf = ({ model }) =>
  model.operations.map(({ inputs }) => inputs.map((id) => model.values[id].producer));

describe('blobs', () => {
  test('that are written in place form a chain', async () => {
    const document = await openNet(
      X,
      layer('LRN', 'x -> y'),
      layer('ReLU', 'y -> y'),
      layer('TanH', 'y -> y'),
    );
    expect(sourcesOf(document)).toEqual([[-1], [0], [1]]);
    const { graphs, values } = document.model;
    expect(graphs[0].outputs.map((id) => values[id].producer)).toEqual([2]);
  });

  test('of two phases meet once, in a box that is not counted', async () => {
    const document = await openNet(
      layer('Data', '-> x', only('TRAIN')),
      layer('Data', '-> x', only('TEST')),
      layer('TanH', 'x -> t', only('TRAIN')),
      layer('ReLU', 'x -> a'),
      layer('ReLU', 'x -> b'),
    );
    expect(sourcesOf(document)).toEqual([[], [], [0], [0, 1], [3], [3]]);
    expect(listing(document)[3]).toBe('x = Phase(TRAIN: x, TEST: x)');
    expect(document.model.operations.filter(isListed).map(({ badge }) => badge)).toEqual([
      ...['TRAIN', 'TEST', 'TRAIN', undefined, undefined],
    ]);
  });

  test.each([
    ['exclude { phase: TEST }', 'TEST: x, TRAIN: x'],
    ['include { stage: "noisy" }', 'otherwise: x, stage noisy: x'],
  ])('may pass by a layer with %s', async (rule, ways) => {
    const document = await openNet(X, layer('Dropout', 'x -> x', rule), layer('ReLU', 'x -> y'));
    expect(listing(document)[1]).toBe(`x = Phase(${ways})`);
  });

  test('that nothing writes cost a warning', async () => {
    expect(warningsOf(await openNet(layer('ReLU', 'x -> y')))).toEqual([
      '“x” is read, but nothing defines it.',
    ]);
  });
});

test.each([
  'input: "a" input: "b" input_dim: [1, 2, 3, 4, 5, 6, 7, 8]',
  input('a', 1, 2, 3, 4) + input('b', 5, 6, 7, 8),
  layer(
    'Input',
    '-> a b',
    'input_param { shape { dim: [1, 2, 3, 4] } shape { dim: [5, 6, 7, 8] } }',
  ),
])('inputs may be given as %s', async (text) => {
  const { model } = await openNet(text);
  expect(model.inputs.map(({ name, type }) => `${name} ${type.shape}`)).toEqual([
    'a 1,2,3,4',
    'b 5,6,7,8',
  ]);
});

test('a layer that works in place stays in the module of the layer before it', async () => {
  const inPlace = 'layer { name: "relu1/a" type: "ReLU" bottom: "conv1/a" top: "conv1/a" }';
  const { model } = await openNet(
    X,
    layer('LRN', 'x -> conv1/a'),
    inPlace,
    layer('TanH', 'conv1/a -> y'),
  );
  expect(model.operations.map(({ scope }) => scope)).toEqual([['conv1'], ['conv1'], undefined]);
});

describe('old layers', () => {
  const wires = [bytesField(2, 'x'), bytesField(3, 'y')];
  test.each([
    ['INNER_PRODUCT', 'layer', `${X} layers { bottom: "x" top: "y" type: INNER_PRODUCT }`],
    ['MY_LAYER', 'other', `${X} layers { bottom: "x" top: "y" type: MY_LAYER }`],
    ['conv', 'layer', `${X} layers { layer { type: "conv" } bottom: "x" top: "y" }`],
    ['RELU', 'activation', binaryNet(bytesField(2, ...wires, intField(5, 18)))],
    ['TYPE_77', 'other', binaryNet(bytesField(2, ...wires, intField(5, 77)))],
    ['pool', 'pooling', binaryNet(bytesField(2, bytesField(1, bytesField(2, 'pool')), ...wires))],
  ])('keep the spelling %s', async (name, kind, download) => {
    const document = await openFiles({ download });
    expect(document.model.operations).toMatchObject([{ operator: { name, kind }, inputs: [0] }]);
    expect(warningsOf(document)).toEqual([]);
  });
});

describe('settings', () => {
  test('go by their own names, with defaults, and apart from those of training', async () => {
    const settings =
      'param { lr_mult: 0.1 } convolution_param { kernel_size: 3 weight_filler { std: 0.01 } }';
    const facts = factsOf(await openNet(X, layer('Convolution', 'x -> y', settings)), 'net / y');
    expect(facts.Attributes).toEqual({
      kernel_size: '3',
      bias_term: 'true (default)',
      group: '1 (default)',
      axis: '1 (default)',
    });
    expect(facts.Training).toEqual({ 'param.lr_mult': '0.1', 'weight_filler.std': '0.01' });
  });

  test("of a fork's text are attributes", async () => {
    const settings = `prior_box_param { size: 30. size: 60 flip: true id: "007" box { w: 1 } box { w: 2 } }
      pooling_param { pool: MEDIAN }`;
    const document = await openNet(X, layer('PriorBox', 'x -> y', settings));
    expect(factsOf(document, 'net / y').Attributes).toEqual({
      size: '[30, 60]',
      flip: 'true',
      id: '007',
      'box.w': '1',
      'box[1].w': '2',
      'pooling_param.pool': 'MEDIAN',
    });
    expect(warningsOf(document)).toEqual([]);
  });

  test('of another type than Caffe’s are attributes', async () => {
    const settings = 'lrn_param { local_size: [3, 5] alpha: "auto" beta { of: 2 } }';
    const document = await openNet(X, layer('LRN', 'x -> y', settings));
    expect(factsOf(document, 'net / y').Attributes).toMatchObject({
      local_size: '[3, 5]',
      alpha: 'auto',
      'beta.of': '2',
    });
  });

  test("of a fork's binary file are not taken for Caffe's of the same number", async () => {
    const fields = [
      bytesField(144, intField(1, 7)),
      bytesField(145, bytesField(1, Buffer.of(0xff))),
      bytesField(202, 'new'),
    ];
    const document = await openFiles({
      download: binaryNet(binaryLayer('y', 'Mine', [], ...fields)),
    });
    expect(document.model.operations[0].attributes).toEqual([]);
    expect(warningsOf(document)).toEqual([]);
  });
});

describe('a solver', () => {
  const net = X + layer('ReLU', 'x -> y');
  const naming = 'net: "models/a/net.prototxt" base_lr: 0.01';

  test.each([naming, `base_lr: 0.01 net_param { ${net} }`])('opens as its net', async (solver) => {
    const document = await openFiles({ solver, 'net.prototxt': net });
    expect(listing(document)).toEqual(['y = ReLU(input: x)']);
    expect(factsOf(document).Solver).toMatchObject({ base_lr: '0.01' });
  });

  test('names the net that it lacks', async () => {
    await expect(openNet(naming)).rejects.toThrow(
      'its net “models/a/net.prototxt” is not beside it',
    );
  });
});
