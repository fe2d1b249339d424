// The arguments of shared operators that TensorFlow does not state outright.
import { sum } from '../../model/sizes/arithmetic';
import { floorDivide } from '../../model/sizes/division';
import { UNKNOWN_ARGUMENT, known } from '../../semantics/errors';
import { repeated, type Shape } from '../../semantics/facts';
import { inputsFrom, viewOf, type Adapter } from '../../semantics/mapping';
import type { Node } from '../../semantics/node';
import { pairsIn } from '../../semantics/shapes/windows';

const ACTIVATIONS: Partial<Record<string, string>> = {
  Relu: 'relu',
  Relu6: 'relu6',
  Elu: 'elu',
  LeakyRelu: 'leakyRelu',
  Prelu: 'prelu',
  Sigmoid: 'sigmoid',
  Tanh: 'tanh',
  GeluApproximate: 'gelu',
  GeluExact: 'gelu',
};

/** A layout that packs channels into vectors has an axis more, which no shared rule expects. */
function layout(node: Node): string {
  const format = node.text('data_format', 'NHWC');
  if (format.includes('VECT')) throw UNKNOWN_ARGUMENT;
  return format;
}

export const channelAxisOf = (node: Node): number => (layout(node).endsWith('C') ? -1 : 1);

/** An input, followed by as many axes of 1 as align it with this axis of another. */
function alignedWith(node: Node, input: number, other: number, axis: number): ReturnType<Adapter> {
  const [shape, rank] = [node.shape(input), node.shape(other)?.length];
  if (shape && shape.length !== 1) return { arguments: [input] };
  const ones = rank === undefined ? undefined : (repeated(1, rank - axis - 1) ?? []);
  return viewOf(node, input, shape && ones && [...shape, ...ones]);
}

/** A window may also run over the channels, which no shared pooling does. */
const poolingWindow: Adapter = (node) => {
  const sizes = known(node.ints('ksize'));
  if (sizes[0] !== 1 || sizes.at(channelAxisOf(node)) !== 1) throw UNKNOWN_ARGUMENT;
  return sizes;
};

function padded(node: Node, shape: Shape, paddings: number): ReturnType<Adapter> {
  const pairs = pairsIn(node.sizes(paddings) ?? []);
  const sizes = shape.map((size, axis) => sum([size, ...(pairs.at(axis) ?? [null])]));
  return viewOf(node, 0, sizes);
}

const resizedImages: Adapter = (node) =>
  padded(node, node.ranked(0, 4).toSpliced(1, 2, ...(node.sizes(1) ?? [null, null])), 2);

/** The filter has the channels of one group, and the stated sizes may have those of all. */
const transposedGroups: Adapter = (node) => {
  const [sizes, filter] = [node.sizes(0), node.shape(1)];
  if (!sizes || sizes.length !== filter?.length) return undefined;
  const groups = floorDivide(sizes.at(channelAxisOf(node)) ?? null, filter.at(-2) ?? null);
  return typeof groups === 'number' ? groups : undefined;
};

const fusedOperators = (node: Node): string[] => node.items('fused_ops')?.map(String) ?? [];
const addsResidual = (node: Node): boolean => fusedOperators(node).includes('Add');

export const ADAPTERS = {
  layout,
  channelOrder(node) {
    if (node.int('batch_dims', 1) !== 1) throw UNKNOWN_ARGUMENT;
    return node.text('data_format') === 'CHANNELS_FIRST' ? 'NCHW' : 'NHWC';
  },
  poolingWindow,
  images: (node) => viewOf(node, 0, node.ranked(0, 4)),
  paddedImages: (node) => padded(node, node.ranked(0, 4), 1),
  resizedImages,
  transposedGroups,
  /** The bias, or the vectors of a fused batch normalization. */
  fusedBias: (node) => ({ arguments: addsResidual(node) ? node.find(2) : inputsFrom(node, 2) }),
  fusedResidual: (node) => ({ arguments: addsResidual(node) ? node.find(3) : [] }),
  fusedActivation: (node) => ACTIVATIONS[fusedOperators(node).at(-1) ?? ''],
  alignedBias: (node) =>
    channelAxisOf(node) === -1 ? { arguments: [1] } : alignedWith(node, 1, 0, 1),
  /** A condition of one axis picks whole rows. */
  alignedCondition: (node) => alignedWith(node, 0, 1, 0),
  allButLast: (node) => ({ arguments: inputsFrom(node, 0).slice(0, -1) }),
  last: (node) => ({ arguments: node.find(node.inputCount - 1) }),
  branchNames: (node) => node.items('branches')?.map((_, i) => `branches[${i}]`),
} satisfies Record<string, Adapter>;
