// The arguments that rows of resources/mappings/mindir.yaml cannot name.
import { UNKNOWN_ARGUMENT, known } from '../../semantics/errors';
import { repeated } from '../../semantics/facts';
import { inputsFrom, viewOf, type Adapter } from '../../semantics/mapping';
import type { Node, Slot } from '../../semantics/node';
import { pairsIn } from '../../semantics/shapes/windows';
import { keyAxisIn } from '../geir/kernels';

type Codes = Partial<Record<number, string>>;

// Recent releases, and MindSpore Lite's converter, give numbers in place of these words.
const LAYOUTS: Codes = { [-1]: 'NCHW', 0: 'NCHW', 1: 'NHWC' };
const PADDINGS: Codes = ['pad', 'same', 'valid'];
const ATTENTION_LAYOUTS: Codes = ['BSH', 'BNSD', 'SBH', 'BSND'];
const ACTIVATIONS: Codes = {
  1: 'relu',
  2: 'sigmoid',
  3: 'relu6',
  4: 'elu',
  5: 'leakyRelu',
  9: 'softplus',
  10: 'tanh',
  11: 'selu',
  12: 'hardSwish',
  13: 'hardSigmoid',
  18: 'silu',
  19: 'gelu',
  22: 'quickGelu',
  23: 'silu',
};

function wordAt(node: Node, slots: readonly Slot[], codes: Codes): string | undefined {
  const slot = slots.find((each) => node.has(each));
  if (slot === undefined) return undefined;
  const value = node.attribute(slot);
  return typeof value === 'string' ? value : known(codes[node.int(slot)]);
}

function layout(node: Node): string {
  const stated = wordAt(node, ['format', 'data_format'], LAYOUTS) ?? 'NCHW';
  return stated.endsWith('C') ? 'NHWC' : 'NCHW';
}

/** The number of spatial axes is in the name, as in `Conv3D`, unless it is 2. */
function spatialRank({ operation }: Node): number {
  return Number(/([123])D/.exec(operation.operator.name)?.[1] ?? 2);
}

/** Whatever the layout is, a list for all axes has the spatial ones last. */
function spatial(...slots: Slot[]): Adapter {
  return (node) => {
    const slot = slots.find((each) => node.has(each));
    return slot === undefined ? undefined : node.ints(slot)?.slice(-spatialRank(node));
  };
}

/** The pads go from the last axis to the first. */
function reversedPads(node: Node): ReturnType<Adapter> {
  return pairsIn(known(node.sizes(1)))
    .toReversed()
    .flat();
}

/** -1 keeps a size. */
function adaptiveSizes(node: Node): ReturnType<Adapter> {
  const sizes = known(node.sizes(node.has('output_size') ? 'output_size' : 1));
  const own = node.shape(0)?.slice(-sizes.length);
  return sizes.map((size, axis) => (size === -1 ? (own?.[axis] ?? null) : size));
}

function channelBias(node: Node): ReturnType<Adapter> {
  const rank = layout(node) === 'NCHW' ? (node.shape(0)?.length ?? 2) : 2;
  return viewOf(node, 1, node.shape(1)?.concat(repeated(1, rank - 2) ?? []));
}

/** They come as one tuple, which an axis may follow, or from Lite's converter one by one. */
function tensors(node: Node): ReturnType<Adapter> {
  const isTuple = node.value(0)?.type?.kind !== 'tensor';
  if (!isTuple && !node.operation.attributes.some(({ name }) => name === 'axis'))
    throw UNKNOWN_ARGUMENT;
  return { arguments: isTuple ? [0] : inputsFrom(node, 0) };
}

export const ADAPTERS: Record<string, Adapter> = {
  layout,
  reversedPads,
  adaptiveSizes,
  channelBias,
  tensors,
  anyBatch: (node) => `...C${'DHW'.slice(-spatialRank(node))}`,
  filterLayout: (node) => (layout(node) === 'NHWC' ? 'OHWI' : 'OIHW'),
  transposedLayout: (node) => (layout(node) === 'NHWC' ? 'IHWO' : 'IOHW'),
  kernel: spatial('kernel_size', 'ksize'),
  strides: spatial('stride', 'strides', 'kernel_size'),
  dilations: spatial('dilation', 'dilations'),
  indexedPads: spatial('pads', 3),
  indexedDilations: spatial('dilation', 4),
  padding: (node) => wordAt(node, ['pad_mode', 'padding'], PADDINGS),
  paddingInput: (node) => wordAt(node, [4], PADDINGS),
  activation: (node) => ACTIVATIONS[node.int('activation_type', 0)],
  hasVectorWeight: (node) => node.shape(1)?.length === 1,
  // With -1, the largest index decides.
  classes: (node) => (node.scalar(1) === -1 ? null : node.scalar(1)),
  directions: (node) => (node.flag('bidirectional') ? 2 : 1),
  normalizedAxis: (node) => -known(node.sizes(1)).length,
  keyAxis: (node) => keyAxisIn(wordAt(node, ['input_layout', 16], ATTENTION_LAYOUTS)),
  steps: (node) => [...known(node.shape(0)), node.scalar(2)],
};
