import { describe, expect, test } from 'vitest';
import { withAllFolds } from '../../../electron/contract/picture/view';
import { Hierarchy } from '../../../electron/hierarchy/hierarchy';
import { withoutNames } from '../../support/architectures';
import {
  attention,
  conv,
  depthwise,
  gatedMlp,
  invertedResidual,
  rmsNorm,
  rotary,
} from '../../support/blocks';
import { openCoreMl, openOp, programOf, tensorType, zeros } from '../../support/coreml';
import { drawPicture } from '../../support/documents';
import { OPERATORS, inModule, indices, input, notationOf, weight } from '../../support/expressions';
import { onnxDocument } from '../../support/onnx';
import { boxesOf, firstPicture, outlineOf } from '../../support/pictures';

const { Add, Cos, Dropout, Gather, Mul, Relu, Sin, Sub, Transpose } = OPERATORS;

/** Three layers whose attention has these options. */
function decoder(options) {
  const layer = (x, index) =>
    inModule(`layers.${index}`, () => {
      const attended = Add(x, attention(rmsNorm(x, 32), options));
      return Add(attended, gatedMlp(rmsNorm(attended, 32), 32, 96));
    });
  return notationOf([[0, 1, 2].reduce(layer, Gather(weight(100, 32), indices(1, 5)))]);
}

const pictureOf = (text: string) => firstPicture(onnxDocument(text));

test.each([
  ['with', decoder({ kvHeads: 2 })],
  ['without', withoutNames(decoder({ kvHeads: 2 }))],
])('a decoder %s names opens as the paper’s figure', (_, text) => {
  expect(outlineOf(pictureOf(text))).toBe(
    'Embedding, Transformer layer ×3 [RMSNorm, Grouped-query attention, Add, RMSNorm, Gated MLP, Add]',
  );
});

test('a dropout before the first of some like blocks does not keep it out of their stack', () => {
  const separable = (x) => Relu(conv(Relu(depthwise(x, 16)), 16, 16));
  const stem = Dropout(Relu(conv(input(1, 3, 8, 8), 3, 16, 3)));
  const text = withoutNames(notationOf([[0, 1, 2, 3].reduce(separable, stem)]));
  expect(boxesOf(pictureOf(text)).filter(({ repeat }) => repeat > 1)).toMatchObject([
    { title: 'Depthwise separable conv ×4', operations: 4 * 4 },
  ]);
});

describe('the work that all layers share is one box', () => {
  const adding = (term) => ({ onScores: (scores) => Add(scores, term) });
  const positions = Mul(input(5, 8), 0.01);
  const angles = [Cos(positions), Sin(positions)];

  test.each([
    ['Attention mask', 2, adding(Mul(Sub(1, input(1, 1, 5, 5)), -1e9))],
    ['Attention bias', 2, adding(Transpose(Gather(weight(16, 4), indices(5, 5))))],
    ['Rotary angles', 3, { onQueriesAndKeys: (heads) => rotary(heads, 8, angles) }],
  ])('%s', (title, operations, options) => {
    const boxes = boxesOf(pictureOf(withoutNames(decoder(options))));
    expect(boxes.filter((box) => box.title === title)).toMatchObject([{ operations, parent: -1 }]);
  });
});

test('a cross-attention stays whole where another module interrupts its layer', () => {
  const memory = input(1, 7, 32);
  const layer = (x, name) => {
    const update = inModule(name, () => attention(x));
    const attended = inModule(`${name}_skip`, () => Mul(Add(x, update), 0.5));
    return inModule(name, () => attention(attended, { memory }));
  };
  const document = onnxDocument(notationOf([['first', 'second'].reduce(layer, input(1, 5, 32))]));
  const picture = drawPicture(document, withAllFolds(document.api.diagram.firstView(), true));
  expect(boxesOf(picture).filter(({ title }) => title === 'Cross-attention')).toHaveLength(2);
});

test('layers that have no names and differ are each one box', () => {
  const cross = { memory: input(1, 7, 32) };
  const layer = (x, attentions) => {
    const attended = attentions.reduce((y, each) => Add(y, attention(rmsNorm(y, 32), each)), x);
    return Add(attended, gatedMlp(rmsNorm(attended, 32), 32, 96));
  };
  const layers = [[{}], [{}, cross], [{ kvHeads: 2 }, cross], [{}, cross, { kvHeads: 1 }]];
  const boxes = boxesOf(
    pictureOf(withoutNames(notationOf([layers.reduce(layer, input(1, 5, 32))]))),
  );
  const top = boxes.filter(({ parent, operations }) => parent === -1 && operations > 1);
  expect(top.map(({ title }) => title)).toEqual(Array(4).fill('Transformer layer'));
});

test('a stack whose members are several like blocks counts them', () => {
  const skipping = (x) => Add(x, invertedResidual(x, 16, 96, 16));
  const stage = (x) => skipping(invertedResidual(x, 16, 64, 16, { stride: 2 }));
  const text = withoutNames(notationOf([stage(stage(stage(input(1, 16, 64, 64))))]));
  expect(outlineOf(pictureOf(text))).toMatch(/^2 inverted residuals ×3/);
});

test('attention takes in the states that cache its keys and values', async () => {
  const state = { stateType: { wrappedType: tensorType('FLOAT32', [1, 5, 32]) } };
  const project = (name) => openOp(name, 'linear', { x: 'x', weight: zeros(32, 32) });
  const cache = (name) => [
    project(`new_${name}`),
    openOp('', 'write_state', { input: `${name}_cache`, data: `new_${name}` }),
    openOp(name, 'read_state', { input: `${name}_cache` }),
  ];
  const inputs = { x: tensorType('FLOAT32', [1, 5, 32]), key_cache: state, value_cache: state };
  const roles = { query: 'query', key: 'key', value: 'value' };
  const operations = [project('query'), ...cache('key'), ...cache('value')];
  const { model } = await openCoreMl(
    programOf(inputs, [...operations, openOp('y', 'scaled_dot_product_attention', roles)]),
  );
  const { levels } = Hierarchy.of(model).groupingOf(model.mainGraph);
  expect(levels.top).toMatchObject([{ block: { kind: 'attention' }, start: 0, end: 8 }]);
});
