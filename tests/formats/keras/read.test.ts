import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { parametersOf } from '../../../electron/analysis/cost/parameters';
import { Comparison } from '../../../electron/analysis/diff/comparison';
import { Document } from '../../../electron/document/document';
import { readNetwork } from '../../../electron/formats/keras/network';
import { attachWeights } from '../../../electron/formats/keras/weights';
import { bufferSource } from '../../../electron/io/byte-source';
import { openHdf5 } from '../../../electron/io/hdf5/hdf5';
import { finish } from '../../../electron/model/job';
import { elementsOf, listing, tensorNamed, warningsOf } from '../../support/inspect';
import { fixture, fixtureBytes, membersOf } from '../../support/keras';
import { functional, input, layer, openConfig, sequential } from '../../support/keras-config';
import { onnxBytes } from '../../support/onnx-bytes';
import { scratchFile, scratchFolder } from '../../support/scratch';
import { zipOf } from '../../support/zip';

const open = (name: string) => Document.open(fixture(name));
const openZipped = (members) => Document.open(scratchFile('m.keras', zipOf(members)));
const parametersIn = ({ model }) => parametersOf(model).total;

/** Each operation's name, and what it reads: a value's name, or what a weight is filled with. */
const wiringOf = ({ model }) =>
  Object.fromEntries(
    model.operations.map(({ name, inputs }) => [
      name,
      inputs.map((id) => model.values[id].tensor?.read(0, 1)[0] ?? model.values[id].name),
    ]),
  );

test('an archive is compared with its weights alone by the paths of their datasets', async () => {
  const alone = scratchFile(
    'm.weights.h5',
    membersOf(fixtureBytes('nested.keras'))['model.weights.h5'],
  );
  const [before, after] = [await open('nested.keras'), await Document.open(alone)];
  const comparison = finish(new Comparison([before.model, after.model], [0, 0]).withWeightsRead());
  expect(comparison.weights.pairs.filter(({ readers }) => readers[0])).toHaveLength(8);
  expect(comparison.weights.loose).toEqual([[], []]);
  expect(comparison.changedWeights).toEqual([]);
});

describe('nested and shared layers', () => {
  const WIRING = {
    double: ['x'],
    'tower/stem/norm': ['double', 2, 3, 4, 5],
    'tower/stem/shared': ['tower/stem/norm', 6, 7],
    'tower/side': ['double', 0, 1],
    shared: ['tower/stem/shared', 6, 7],
    'tower[1]/stem/norm': ['shared', 2, 3, 4, 5],
    'tower[1]/stem/shared': ['tower[1]/stem/norm', 6, 7],
    'tower[1]/side': ['shared', 0, 1],
    sum: ['tower/side', 'tower[1]/side'],
  };

  test.each(['nested.keras', 'nested.h5'])('are wired as they were called, in %s', async (name) => {
    const document = await open(name);
    const { outputs, graphs, values } = document.model;
    expect(wiringOf(document)).toEqual(WIRING);
    expect(outputs.map((each) => each.name)).toEqual(['sum', 'tower']);
    expect(values[graphs[0].outputs[1]].name).toBe('tower[1]/stem/shared');
    expect(warningsOf(document)).toEqual([]);
  });

  test('count once, and the optimizer not at all', async () => {
    const document = await open('nested.keras');
    expect(parametersIn(document).amount).toBe(4 * 4 + (4 * 4 + 4) + (4 * 2 + 2));
    expect(elementsOf(document, 'tower/stem/norm/moving_mean')).toEqual([4, 4, 4, 4]);
    expect(tensorNamed(document, 'optimizer/vars/0').shape).toEqual([]);
  });

  test('count their calls from 1 in Keras 2', async () => {
    const document = await open('siamese_keras2.h5');
    const firsts = Object.entries(wiringOf(document)).filter(([name]) => name.endsWith('edges'));
    expect(firsts.map(([name, [source]]) => [name, source])).toEqual([
      ['tower/stem/edges', 'left'],
      ['tower[1]/stem/edges', 'right'],
      ['tower[2]/stem/edges', expect.stringMatching(/^(average|mean|blend)/)],
    ]);
    expect(listing(document)).toContain(
      'tower/stem/norm = BatchNormalization(input: tower/stem/edges, beta: norm/beta:0, moving_mean: norm/moving_mean:0, moving_variance: norm/moving_variance:0)',
    );
    expect(warningsOf(document)).toEqual([]);
  });

  test('may need the result of a layer that is listed later', async () => {
    const twice = layer('Dropout', 'twice', {}, [['x', 0, 0]], [['between', 0, 0]]);
    const between = layer('ReLU', 'between', {}, [['twice', 0, 0]]);
    const last = layer('ReLU', 'y', {}, [['twice', 1, 0]]);
    const { model } = await openConfig(functional(input('x', 1), twice, between, last));
    expect(model.operations.map(({ name }) => name)).toEqual(['twice', 'between', 'twice[1]', 'y']);
  });
});

test('Keras 2 passes tensors by keyword', async () => {
  const wiring = wiringOf(await open('attention_keras2.keras'));
  expect(wiring.attend.slice(0, 2)).toEqual(['words', 'words']);
  expect(wiring['tf.__operators__.add']).toEqual(['tf.math.multiply', 'words']);
});

test('a Sequential model without an input layer has its first layer’s input', async () => {
  const { model } = await open('sequential_keras2_0.h5');
  expect(model.inputs.map(({ name, type }) => [name, type.shape])).toEqual([
    ['conv2d_1_input', [null, 12, 12, 1]],
  ]);
});

test('a name that nothing defines is warned of', async () => {
  const document = await openConfig(
    functional(input('x', 1), layer('ReLU', 'y', {}, [['z', 0, 0]])),
  );
  expect(warningsOf(document)).toEqual(['“z” is read, but nothing defines it.']);
});

describe('weights', () => {
  const FILLED = {
    'layers/dense/vars/0': ['float32', 0],
    'layers/dense/vars/1': ['float32', 1],
    'layers/dense_1/vars/0': ['bfloat16', 2],
    'layers/dense_1/vars/1': ['bfloat16', 3],
  };

  test.each(['small.weights.h5', 'sharded.weights.json', 'sharded_00001.weights.h5'])(
    'alone are named by their paths, in %s',
    async (name) => {
      const { model } = await open(name);
      const found = model.values.map(({ tensor }) => [
        tensor.name,
        [tensor.elementType, tensor.read(0, 1)[0]],
      ]);
      expect([model.format, Object.fromEntries(found)]).toEqual(['keras', FILLED]);
    },
  );

  test('of a missing shard are warned of', async () => {
    const names = ['sharded.weights.json', 'sharded_00000.weights.h5'];
    const folder = scratchFolder(
      Object.fromEntries(names.map((name) => [name, fixtureBytes(name)])),
    );
    expect(warningsOf(await Document.open(folder)).join()).toContain('sharded_00001.weights.h5');
  });

  test('that are scales are no parameters', async () => {
    const document = await open('quantized.keras');
    expect(tensorNamed(document, 'a/kernel').elementType).toBe('int8');
    expect(parametersIn(document).amount).toBe(4 * 3 + 3 + 3 * 2 + 2);
  });

  test.each([
    ['layers/', ['dense', 'p_re_lu', 'dense_1', 'dense_2']],
    ['layers\\', ['dense', 'p_re_lu', 'dense_1', 'dense_2']],
    ['_layer_checkpoint_dependencies/', ['dense', 'p_re_lu', 'dense_1', 'dense_2']],
    ['_layer_checkpoint_dependencies/', ['dense', 'p_re_lu', 'dense_2', 'dense_4']],
  ])('in %s%j find their layers', (list, groups) => {
    const dense = (name: string) => layer('Dense', name, { use_bias: false });
    const network = readNetwork(
      sequential(dense('a'), layer('PReLU', 'b'), dense('c'), dense('d')),
    );
    const [dataset] = openHdf5(bufferSource(fixtureBytes('small.weights.h5'))).datasets.values();
    const stored = groups.map((group) => ({
      path: `${list}${group}/vars/0`,
      dataset,
      fileName: '',
    }));
    const weights = [...attachWeights(stored, network).byLayer.values()].flat();
    expect(weights.map(({ tensor }) => tensor.name)).toEqual([
      'a/kernel',
      'b/alpha',
      'c/kernel',
      'd/kernel',
    ]);
  });

  test('that the file lacks make the count a lower bound', async () => {
    const { 'model.weights.h5': weights, ...others } = membersOf(fixtureBytes('nested.keras'));
    const pickled = await openZipped({ ...others, 'model.weights.npz': weights });
    expect(warningsOf(pickled).join()).toContain('pickles, which are never loaded');
    const foreign = await openZipped({
      ...others,
      'model.weights.h5': fixtureBytes('small.weights.h5'),
    });
    expect(warningsOf(foreign).join()).toContain('No weights were found for');
    const exact = parametersIn(await open('nested.keras')).bound;
    for (const each of [pickled, foreign]) expect(parametersIn(each).bound).not.toBe(exact);
  });
});

describe('a file', () => {
  test.each(['', 'config.json', 'metadata.json'])(
    'that is unzipped opens by “%s”',
    async (name) => {
      const folder = scratchFolder(membersOf(fixtureBytes('nested.keras')));
      expect(wiringOf(await Document.open(path.join(folder, name)))).toEqual(
        wiringOf(await open('nested.keras')),
      );
    },
  );

  test('of a subclassed model opens as its weights', async () => {
    const config = JSON.stringify({ module: 'mine', class_name: 'Net', config: { depth: 2 } });
    const { model } = await openZipped({
      ...membersOf(fixtureBytes('quantized.keras')),
      'config.json': config,
    });
    expect(model.isWeightsOnly).toBe(true);
    expect(model.properties).toContainEqual({
      title: 'Settings',
      properties: [{ name: 'depth', value: '2' }],
    });
  });

  test('in .h5 is the model of a folder only if there is no other', async () => {
    const legacy = { 'm.h5': fixtureBytes('nested.h5') };
    const both = { ...legacy, 'm.onnx': onnxBytes('input x; y = Neg(x); output y') };
    const formatOf = async (files) => (await Document.open(scratchFolder(files))).model.format;
    expect([await formatOf(legacy), await formatOf(both)]).toEqual(['keras', 'onnx']);
  });

  test.each(['nested.keras', 'nested.h5'])('that is half of %s is named as that', async (name) => {
    const bytes = fixtureBytes(name);
    const half = bytes.subarray(0, bytes.length >> 1);
    await expect(Document.open(scratchFile(name, half))).rejects.toThrow(/ends early.*download/);
  });

  const { config } = sequential(input('x', 1), layer('ReLU', 'y', { max_value: 'LIMIT' }));
  const json = JSON.stringify({ config, class_name: 'Sequential' });
  test.each([
    ['with its class last', json.replace('"LIMIT"', '1e999')],
    ['with a bare Infinity', json.replace('"LIMIT"', 'Infinity')],
    ['that was dumped as JSON again', JSON.stringify(json.replace('"LIMIT"', 'Infinity'))],
  ])('%s is an architecture', async (_, text) => {
    const { model } = await openConfig(text);
    expect(model.operations[0].attributes).toEqual([{ name: 'max_value', value: Infinity }]);
  });
});
