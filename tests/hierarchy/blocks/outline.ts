import { describe, expect, test } from 'vitest';
import { describeBlock } from '../../../electron/hierarchy/blocks/block';
import { Dataflow } from '../../../electron/hierarchy/blocks/dataflow';
import { findBlocks } from '../../../electron/hierarchy/blocks/recognise';
import { Hierarchy } from '../../../electron/hierarchy/hierarchy';
import { times } from '../../support/architectures';
import { notationOf, withQdq, type Tensor } from '../../support/expressions';
import { onnxModel } from '../../support/onnx';

/** In a tiny graph, layers are left as their operations. These make any graph large enough. */
const BALLAST = `input ballast0 ${times(12, (i) => `ballast${i + 1} = Cos(ballast${i})`)}`;

/** The outermost blocks of a graph, and the operators of all that is in none. */
function recognise(outputs: Tensor[]) {
  const model = onnxModel(`${BALLAST}\n${notationOf(outputs)}`, ({ opsetImport }) => {
    opsetImport[0].version = 23;
    opsetImport.push({ domain: 'com.microsoft', version: 1 });
  });
  const { order } = Hierarchy.of(model).groupingOf(model.mainGraph);
  const flow = new Dataflow(order);
  const blocks = findBlocks(flow, order.leaves.keys());
  const members = new Set(blocks.flatMap((block) => block.members));
  const loose = Array.from(order.leaves.keys(), (step) => flow.at(step))
    .filter((vertex) => !members.has(vertex))
    .map(({ operation }) => operation.operator.name)
    .filter((name) => name !== 'Cos');
  return { blocks, loose };
}

const withInner = (blocks) => blocks.flatMap((block) => [block, ...withInner(block.inner)]);

function labelOf(block) {
  const { title, detail } = describeBlock(block);
  return detail ? `${title} (${detail})` : title;
}

/** The kinds of the blocks directly in the first one. */
export const innerKindsOf = (output: Tensor) =>
  recognise([output]).blocks[0].inner.map(({ kind }) => kind);

/** The labels of the blocks of a kind, and what is outside them: blocks by kind, the rest by operator. */
export function outlineOf(outputs: Tensor[], kind: string) {
  const { blocks, loose } = recognise(outputs);
  const others = blocks.map((block) => block.kind).filter((each) => each !== kind);
  return {
    labels: blocks.filter((block) => block.kind === kind).map(labelOf),
    outside: [...others, ...loose].sort(),
  };
}

type Case = [name: string, outputs: Tensor | Tensor[], label: string, outside?: string[]];

/** Each graph is one block of this kind, but for what is listed as outside. So is its QDQ form. */
export function recognises(kind: string, cases: Case[]) {
  describe(kind, () => {
    test.each(cases)('%s', (_, outputs, label, outside = []) => {
      const expected = { labels: [label], outside };
      expect(outlineOf([outputs].flat(), kind)).toEqual(expected);
      expect(outlineOf(withQdq([outputs].flat()), kind), 'through QDQ').toEqual(expected);
    });
  });
}

/** No graph has a block of these kinds, at any depth. */
export function rejects(kinds: string[], cases: [name: string, outputs: Tensor | Tensor[]][]) {
  describe(`no ${kinds.join(' or ')}`, () => {
    test.each(cases)('%s', (_, outputs) => {
      const found = withInner(recognise([outputs].flat()).blocks);
      expect(found.filter(({ kind }) => kinds.includes(kind)).map(labelOf)).toEqual([]);
    });
  });
}
