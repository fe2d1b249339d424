// The functions that Caffe's rows call.
import { product } from '../../model/sizes/arithmetic';
import { known } from '../../semantics/errors';
import type { Shape } from '../../semantics/facts';
import { viewOf, type Adapter } from '../../semantics/mapping';
import type { Node } from '../../semantics/node';
import { axisOf } from '../../semantics/shapes/axes';

/** The axis that the layer's `axis` names, as counted from the front. */
export function ownAxis(node: Node, usual: number): number {
  return axisOf(node.int('axis', usual), known(node.shape(0)).length);
}

/** From `NAME_h` and `NAME_w`, or else from a list that may have one number for all axes. */
function byAxis(node: Node, name: string, usual?: number, list = name): number[] {
  const sides = [`${name}_h`, `${name}_w`];
  if (sides.some((side) => node.has(side))) return sides.map((side) => node.int(side, usual));
  return node.ints(list) ?? [known(usual)];
}

const kernel = (node: Node): number[] =>
  byAxis(node, 'kernel', undefined, node.has('kernelsize') ? 'kernelsize' : 'kernel_size');
const strides = (node: Node): number[] => byAxis(node, 'stride', 1);
const pads = (node: Node): number[] => byAxis(node, 'pad', 0);
const dilations = (node: Node): number[] => byAxis(node, 'dilation', 1);

const spatialSizes = (node: Node): Shape => known(node.shape(0)).slice(ownAxis(node, 1) + 1);

/** Caffe divides integers, so a kernel that overhangs by less than a stride still gives one step. */
function convolutionPads(node: Node): number[] {
  const lists = [kernel, strides, pads, dilations].map((read) => read(node));
  const overhangs = (node.shape(0) ? spatialSizes(node) : []).map((size, axis) => {
    const [width, stride, pad, dilation] = lists.map((list) => list[axis] ?? list[0]);
    const overhang = dilation * (width - 1) + 1 - 2 * pad - Number(size ?? NaN);
    return [pad, overhang > 0 && overhang < stride ? pad + overhang : pad];
  });
  if (overhangs.every(([before, after]) => before === after)) return pads(node);
  return [0, 1].flatMap((side) => overhangs.map((pair) => pair[side]));
}

/** The axes before that of the channels are all batches. */
function layout(node: Node): string {
  return node.int('axis', 1) === 1 ? 'NCHW' : `...C${'S'.repeat(spatialSizes(node).length)}`;
}

/** `num_axes` axes from `axis` on are replaced, and a size of 0 keeps one of those. */
function wholeShape(node: Node): Shape {
  const [shape, axis, count] = [
    known(node.shape(0)),
    node.int('axis', 0),
    node.int('num_axes', -1),
  ];
  const start = axis < 0 ? shape.length + axis + 1 : axis;
  const replaced = shape.slice(start, count < 0 ? undefined : start + count);
  const sizes = known(node.ints('shape')).map((size, i) => size || known(replaced.at(i)));
  return shape.toSpliced(start, replaced.length, ...sizes);
}

/** Axes that the order leaves out follow it. A binary file does not tell the order at all. */
function wholeOrder(node: Node): number[] | null {
  const [order, shape] = [node.ints('order'), known(node.shape(0))];
  return order ? [...new Set([...order, ...shape.keys()])] : null;
}

/** All axes after the steps and the batch are features. */
const steps: Adapter = (node) => {
  const shape = node.shape(0);
  return viewOf(node, 0, shape && [...shape.slice(0, 2), product(shape.slice(2))]);
};

export const ADAPTERS: Record<string, Adapter> = {
  kernel,
  strides,
  pads,
  convolutionPads,
  dilations,
  layout,
  wholeShape,
  wholeOrder,
  steps,
  roundsUp: (node) => node.flag('ceil_mode', true) && node.text('round_mode', 'CEIL') === 'CEIL',
  isLeaky: (node) => node.number('negative_slope', 0) !== 0,
  pooledSizes: (node) => byAxis(node, 'pooled'),
  reducedAxes: (node) => [...known(node.shape(0)).keys()].slice(ownAxis(node, 0)),
  combination: (node) =>
    node.items('coeff')?.some((factor) => factor !== 1)
      ? 'weighted'
      : node.text('operation', 'SUM'),
  repeats: (node) =>
    known(node.shape(0)).map((_, axis) => (axis === ownAxis(node, 1) ? node.int('tiles') : 1)),
};
