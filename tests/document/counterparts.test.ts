import { expect, test } from 'vitest';
import { differencesFromCounterparts } from '../../electron/document/panels/inspector/counterparts';
import { Hierarchy } from '../../electron/hierarchy/hierarchy';
import { transformer } from '../support/architectures';
import { elementNamed, onnxModel } from '../support/onnx';

const model = onnxModel(transformer(4, (layer) => (layer === 2 ? 0 : -1)));
const hierarchy = Hierarchy.of(model);
const named = (name) => elementNamed(model, `/model/${name}`);
const rowsOf = (name) => differencesFromCounterparts(hierarchy, named(name).id);

test('a marked operation says how it differs, once for all members that are alike', () => {
  expect(rowsOf('layers.2/attn/Softmax')).toEqual([
    {
      link: { text: 'layers.0', element: named('layers.0/attn/Softmax') },
      value: 'and 2 others',
      remark: 'axis: 0, not -1',
    },
  ]);
  expect(rowsOf('layers.1/attn/Softmax')).toMatchObject([
    { link: { text: 'layers.2' }, remark: 'axis: -1, not 0' },
  ]);
});

test.each(['layers.2/mlp/Gelu', 'layers.2/attn/Shape', 'embed/Gather'])(
  '%s has no rows',
  (name) => {
    expect(rowsOf(name)).toEqual([]);
  },
);
