// In a large graph, blocks are found in one layer, and the others take over its arrangement.
import { expect, test } from 'vitest';
import { MAX_REGION } from '../../../electron/hierarchy/blocks/block-scopes';
import { Hierarchy } from '../../../electron/hierarchy/hierarchy';
import { withoutNames } from '../../support/architectures';
import { attention, gatedMlp, itself, rmsNorm } from '../../support/blocks';
import { OPERATORS, inModule, input, notationOf } from '../../support/expressions';
import { onnxModel } from '../../support/onnx';

const { Add } = OPERATORS;

const LAYERS = 48;
/** This layer has the operators and the wiring of the others, but other sizes. */
const ODD = 30;

function layer(x, index) {
  const [heads, hidden] = index === ODD ? [{ heads: 2, size: 16 }, 64] : [{}, 96];
  return inModule(`layers.${index}`, () => {
    const attended = Add(x, attention(rmsNorm(x, 32), heads));
    return Add(attended, gatedMlp(rmsNorm(attended, 32), 32, hidden));
  });
}

const DEEP = notationOf([[...Array(LAYERS).keys()].reduce(layer, input(1, 5, 32))]);

test.each([
  ['with', itself],
  ['without', withoutNames],
])('each layer of a deep stack %s names has its own numbers', (_, named) => {
  const model = onnxModel(named(DEEP));
  const { levels, blocks, order } = Hierarchy.of(model).groupingOf(model.mainGraph);
  expect(order.size).toBeGreaterThan(MAX_REGION);
  const layers = levels.itemsOf(levels.top[0]);
  expect(layers).toHaveLength(LAYERS);

  const detailsOf = (index) =>
    levels.itemsOf(layers[index]).flatMap((item) => blocks.of(item)?.detail ?? []);
  const usual = ['4 heads × 8', '32 → 96 · SiLU'];
  expect([0, ODD, LAYERS - 1].map(detailsOf)).toEqual([
    usual,
    ['2 heads × 16', '32 → 64 · SiLU'],
    usual,
  ]);
});
