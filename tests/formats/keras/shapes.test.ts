import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parametersOf } from '../../../electron/analysis/cost/parameters';
import { Document } from '../../../electron/document/document';
import { LAYERS, OPERATIONS } from '../../../electron/formats/keras/mapping';
import { finish } from '../../../electron/model/job';
import { macsOf } from '../../../electron/semantics/macs';
import { inferTypes } from '../../../electron/semantics/shapes/infer';
import { fixture } from '../../support/keras';
import { functional, input, layer, openConfig, sequential } from '../../support/keras-config';
import { checkRows } from '../../support/mappings';

describe('layers', () => checkRows(LAYERS));
describe('operations', () => checkRows(OPERATIONS));

/** Each operation's shapes and MACs for a batch of 1. */
function inferred({ model }) {
  const sizes = model.inputs.map(({ name, type }) => [name, type.shape.with(0, 1)]);
  const typing = finish(inferTypes(model, { inputs: Object.fromEntries(sizes), symbols: {} }));
  expect(typing.conflicts).toEqual([]);
  const describe = (operation) => ({
    shapes: operation.outputs.map((id) => typing.typeOf(id)?.shape),
    macs: macsOf(model, operation, typing),
  });
  return Object.fromEntries(model.operations.map((each) => [each.name, describe(each)]));
}

test('each layer has the shapes that Keras gives, and the MACs that PyTorch counts', async () => {
  const answers = JSON.parse(fs.readFileSync(fixture('layers.json'), 'utf8'));
  for (const each of Object.values(answers.layers)) {
    each.shapes = each.shapes.map((shape) => shape.with(0, 1));
  }
  const document = await Document.open(fixture('layers.keras'));
  expect(inferred(document)).toEqual(answers.layers);
  expect(parametersOf(document.model).total.amount).toBe(answers.parameters);
});

test('TensorFlow’s functions in Keras 2 are understood', async () => {
  const call = (name: string, source: unknown, keywords?: object) =>
    layer('TFOpLambda', name, { function: name }, keywords ? [source, 0, 0, keywords] : source);
  const config = functional(
    input('x', null, 4, 6),
    call('math.subtract', ['_CONSTANT_VALUE', -1, 1, { y: ['x', 0, 0] }]),
    call('concat', [
      ['x', 0, 0, { axis: 2 }],
      ['math.subtract', 0, 0, { axis: 2 }],
    ]),
    call('compat.v1.transpose', 'concat', { perm: [0, 2, 1] }),
    call('linalg.matmul', 'concat', { b: ['compat.v1.transpose', 0, 0] }),
    call('signal.fft', 'linalg.matmul', {}),
  );
  expect(inferred(await openConfig(config))).toMatchObject({
    'math.subtract': { shapes: [[1, 4, 6]] },
    concat: { shapes: [[1, 4, 12]] },
    'linalg.matmul': { shapes: [[1, 4, 4]], macs: 4 * 4 * 12 },
    'signal.fft': { shapes: [undefined], macs: undefined },
  });
});

test('Keras 1 has other names for its settings', async () => {
  const window = { border_mode: 'valid', dim_ordering: 'th' };
  const filters = { nb_filter: 8, nb_row: 3, nb_col: 3, subsample: [2, 2], bias: true };
  const config = sequential(
    input('x', null, 3, 17, 17),
    layer('Convolution2D', 'conv', { ...window, ...filters }),
    layer('MaxPooling2D', 'pool', { ...window, pool_size: [2, 2], strides: [2, 2] }),
    layer('Flatten', 'flat'),
    layer('Dense', 'dense', { output_dim: 10, bias: true }),
  );
  expect(inferred(await openConfig(config))).toMatchObject({
    conv: { shapes: [[1, 8, 8, 8]], macs: 8 * 8 * 8 * 27 },
    dense: { shapes: [[1, 10]], macs: 128 * 10 },
  });
});

test('a custom layer is not taken for Keras’s own, and its reader’s build tells its shape', async () => {
  const custom = { ...layer('Flatten', 'mine'), module: 'mine' };
  const next = { ...layer('Dense', 'y', { units: 2 }), build_config: { input_shape: [32, 3, 7] } };
  const { model } = await openConfig(sequential(input('x', null, 3, 4), custom, next));
  const typing = finish(inferTypes(model, { inputs: {}, symbols: {} }));
  expect(typing.typeOf(model.graphs[0].outputs[0]).shape).toEqual([null, 3, 2]);
  expect(macsOf(model, model.operations[0], typing)).toBeUndefined();
});
