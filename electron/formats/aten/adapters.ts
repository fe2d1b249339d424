// The functions that the rows of resources/mappings/aten.yaml call.
import { known } from '../../semantics/errors';
import { viewOf, type Adapter } from '../../semantics/mapping';
import type { Node } from '../../semantics/node';

/** The activation that limits its input to this range. */
export function clippingTo(min: number | undefined, max: number | undefined): string {
  if (min !== 0) return 'clip';
  return max === 6 ? 'relu6' : max === Infinity ? 'relu' : 'clip';
}

function clipping(node: Node): string {
  const bound = (names: string[], usual: number): number | undefined => {
    const name = names.find((each) => node.has(each));
    return name ? node.numbers(name)?.[0] : usual;
  };
  return clippingTo(bound(['min', 'min_val'], -Infinity), bound(['max', 'max_val'], Infinity));
}

/** Without strides, windows do not overlap. */
function poolStrides(node: Node): ReturnType<Adapter> {
  return { arguments: node.find(node.ints('stride')?.length ? 'stride' : 'kernel_size') };
}

/** A tensor without axes accepts the axis 0 or -1, and stays as it is. */
function reducedAxes(node: Node): ReturnType<Adapter> {
  return node.shape(0)?.length === 0 ? undefined : { arguments: node.find('dim') };
}

/** The pairs of pads run from the last axis backwards. */
function paddedAxes(node: Node): number[] {
  const { length } = known(node.sizes(node.has('pad') ? 'pad' : 'padding'));
  return Array.from({ length: length / 2 }, (_, i) => -1 - i);
}

/** A single index counts as a list of one. */
function listedIndices(node: Node): ReturnType<Adapter> {
  const [position] = node.find('index');
  const isSingle = typeof position === 'number' && node.shape(position)?.length === 0;
  return isSingle ? viewOf(node, position, [1]) : { arguments: node.find('index') };
}

/** A row of a weight has one scale, or one for each of its equal groups. */
function groupSize(node: Node): number | undefined {
  const groups = node.fixedShape('weight_scales').at(1) ?? 1;
  return groups > 1 ? Math.ceil(node.fixedShape('weight')[1] / groups) : undefined;
}

export const ADAPTERS: Record<string, Adapter> = {
  clipping,
  poolStrides,
  normalizedAxis: (node) => -known(node.sizes('normalized_shape')).length,
  scalesOther: (node) => node.has('alpha') && node.scalar('alpha') !== 1,
  reducedAxes,
  hasAxes: (node) => node.has('dim'),
  paddedAxes,
  listedIndices,
  groupSize,
  groupedAxis: (node) => (groupSize(node) ? 1 : 0),
};
