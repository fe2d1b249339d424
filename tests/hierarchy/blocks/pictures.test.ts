import { describe, expect, test } from 'vitest';
import { withAllFolds } from '../../../electron/contract/picture/view';
import { withoutNames } from '../../support/architectures';
import { attention, gatedMlp, rmsNorm, rotary } from '../../support/blocks';
import { drawPicture } from '../../support/documents';
import { OPERATORS, inModule, indices, input, notationOf, weight } from '../../support/expressions';
import { onnxDocument } from '../../support/onnx';
import { boxesOf, firstPicture, outlineOf } from '../../support/pictures';

const { Add, Cos, Gather, Mul, Sin, Sub, Transpose } = OPERATORS;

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
