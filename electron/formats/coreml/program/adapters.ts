// The functions that the rows for ML Programs call.
import { known, unlessUnknown } from '../../../semantics/errors';
import { repeated, type Shape } from '../../../semantics/facts';
import { viewOf, type Adapter } from '../../../semantics/mapping';
import type { Node } from '../../../semantics/node';
import { endsBefore, timesStrides } from '../shapes';

function sameSpread(node: Node): Shape | undefined {
  if (node.text('pad_type', 'valid') !== 'same') return undefined;
  return node.has('strides')
    ? timesStrides(node.shape('x'), known(node.ints('strides')))
    : undefined;
}

/** The normalized axes as counted from the end, if they are the last ones. */
function lastAxes(node: Node): number[] | undefined {
  const rank = (): number => known(node.shape('x')).length;
  const axes = node.ints('axes') ?? [...Array(rank()).keys()];
  const fromEnd = axes.map((axis) => (axis < 0 ? axis : axis - rank()));
  return fromEnd.every((axis) => axis >= -axes.length) ? fromEnd : undefined;
}

/** A size of 0 copies the input's, with both shapes aligned at their ends. */
function shapeWithoutZeros(node: Node): Shape | undefined {
  const target = node.sizes('shape');
  if (!target?.includes(0)) return undefined;
  const from = node.shape('x');
  return target.map((size, axis) => {
    if (size !== 0) return size;
    if (!from) return null;
    return target.length - axis > from.length ? 1 : known(from.at(axis - target.length));
  });
}

/** A slice of each reference's shape. */
function borrowedShape(node: Node): Shape {
  const references = node.tensors('ref_tensors');
  return references.flatMap(({ shape }, i) => {
    const [begin, end, toEnd] = ['begins', 'ends', 'end_masks'].map((name) =>
      node.int(references.length > 1 ? `${name}[${i}]` : name),
    );
    return known(shape).slice(begin, toEnd ? undefined : end);
  });
}

/** The last `resized_dims` sizes change, except where the new one is 0. */
function resizedShape(node: Node): Shape {
  const [from, count] = [known(node.shape('x')), node.positive('resized_dims')];
  const sizes = known(node.sizes('shape') ?? repeated(null, count));
  return from.map((size, axis) => {
    const target = axis < from.length - count ? 0 : (sizes.at(axis - from.length) ?? null);
    return target === 0 ? size : target;
  });
}

/** Shapes are put together by concatenating single sizes. */
const scalarsAsLists: Adapter = (node) => ({
  arguments: node.find('values').flatMap((input) => {
    const isScalar = typeof input === 'number' && node.shape(input)?.length === 0;
    return isScalar ? viewOf(node, input, [1]).arguments : [input];
  }),
});

const cropAmounts = (node: Node, side: number): number[] =>
  ['crop_height', 'crop_width'].map((name) => known(node.ints(name)?.at(side)));

export const ADAPTERS: Record<string, Adapter> = {
  unknown: () => null,
  sameSpread,
  directions: (node) => (node.text('direction', 'forward') === 'bidirectional' ? 2 : 1),
  normalizesLastAxes: (node) => unlessUnknown(() => lastAxes(node)) !== undefined,
  firstNormalizedAxis: (node) => Math.min(...known(lastAxes(node))),
  shapeWithoutZeros,
  borrowedShape,
  resizedShape,
  scalarsAsLists,
  cropStarts: (node) => cropAmounts(node, 0),
  cropEnds: (node) => endsBefore(cropAmounts(node, 1)),
};
