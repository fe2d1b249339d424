// One small input for each kind of fault that fuzzing has found.
import { expect, test } from 'vitest';
import { Document } from '../../electron/document/document';
import { finish } from '../../electron/model/job';
import * as mindIr from '../support/mindir';
import { onnxDocument } from '../support/onnx';
import { scratchFile } from '../support/scratch';

const open = (content) => Document.open(scratchFile('model', content));

test('the statistics of a weight with a negative size are refused with that cause', () => {
  const { topics } = onnxDocument('weight w: int8[2]', ({ graph }) => {
    graph.initializer[0].dims = [-2];
  });
  expect(() => finish(topics.weights.statistics({ value: 0, form: 'stored' }))).toThrow(
    'it has a negative dimension',
  );
});

test('a MindIR list of numbers with one that has no value is no tensor', async () => {
  const values = [{ type: 'INT64', ints: [1] }, { type: 'INT64' }];
  const nodes = [mindIr.constant('k', { type: 'TUPLE', values })];
  const { model } = await open(mindIr.mindIrBytes(mindIr.graph('main', [], nodes, 'k')));
  expect(model.values.find(({ name }) => name === 'k')).toMatchObject({ tensor: undefined });
});
