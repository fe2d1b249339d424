import rows from '#generated/mappings/espresso.json';
import { known } from '../../../semantics/errors';
import { tensor, type Shape, type TensorFact } from '../../../semantics/facts';
import { noMacs } from '../../../semantics/macs';
import { mappingsOf, viewOf, type Adapter, type Dialect } from '../../../semantics/mapping';
import type { Node } from '../../../semantics/node';
import { sharedResults } from '../../../semantics/shapes/apply';
import { ADAPTERS as OF_NETWORKS } from '../network/adapters';
import { AXES } from './espresso';

/** Fields number the axes from the width outwards. */
const axisFrom = (node: Node, field: string): number => -1 - node.int(field);

const rankOf = (node: Node): number => known(node.shape(0)).length;

/** The two kinds of "same" padding differ in the side that gets the odd one. */
const PADDINGS: Partial<Record<number, string>> = { 0: 'given', 1: 'same', 2: 'given', 4: 'same' };

/** The features are the last axis of a matrix, and all of an image. */
function featureAxis(node: Node): number {
  const shape = known(node.shape(0));
  return shape.length < 4 || (shape.at(-1) === node.int('nB') && shape.at(-1) !== 1) ? -1 : -3;
}

function targetShape(node: Node): Shape {
  const rank = node.int('dst_nd_rank', 0);
  return AXES.map((axis) => node.int(`dst_${axis}`)).slice(rank > 0 ? -rank : 0);
}

function permutation(node: Node): number[] {
  const rank = rankOf(node);
  return AXES.slice(-rank).map((axis) => rank + axisFrom(node, `axis_${axis}`));
}

/** What an elementwise layer's code stands for depends on how many inputs it has. */
function operandKind(node: Node): string {
  const isPlain = node.number('alpha', 1) === 1 && node.number('beta', 0) === 0;
  if (node.inputCount === 1) return isPlain ? 'one' : 'scaled';
  return node.inputCount === 2 && isPlain ? 'two' : 'many';
}

/** The weights of a deconvolution are a flat list, of which only the sizes matter. */
const transposedFilters: Adapter = (node) => {
  const outputs = node.int('C') / (node.int('n_groups', 0) || 1);
  return viewOf(node, 1, [node.int('K'), outputs, node.int('Ny'), node.int('Nx')]);
};

const ADAPTERS: Record<string, Adapter> = {
  fusedActivation: ({ operation }) => operation.badge,
  padding: (node) => known(PADDINGS[node.int('pad_mode', 0)]),
  roundsUp: (node) => node.int('top_shape_style', 0) === 2,
  transposedFilters,
  featureAxis,
  channelScales: (node) => viewOf(node, 1, [node.int('C')]),
  hasOneInput: (node) => node.inputCount === 1,
  operandKind,
  softmaxAxis: (node) => axisFrom(node, 'C'),
  sliceAxis: (node) => axisFrom(node, 'axis'),
  targetShape,
  allInChannels: OF_NETWORKS.allInChannels,
  permutation,
  listedAxes: (node) => node.ints('axes')?.slice(0, node.int('size_of_axes')),
  listedPads: (node) => known(node.ints('pads')).slice(0, 2 * rankOf(node)),
};

function innerProduct(node: Node): TensorFact {
  const { elementType, shape } = known(sharedResults(node)[0]) as TensorFact;
  return tensor(elementType, featureAxis(node) === -1 ? shape : [...known(shape), 1, 1]);
}

/** This mode also moves the elements, so it is no shared reshape. A size of 0 stays as it is. */
function inChannelsLastOrder(node: Node): TensorFact {
  const shape = node.ranked(0, AXES.length);
  const sizes = targetShape(node).map((size, axis) => (size === -1 ? null : size || shape[axis]));
  return tensor(undefined, sizes);
}

/** The layers that no shared operator stands for in all their forms, and that multiply nothing. */
const WITHOUT_MACS = [
  'activation elementwise pool reduce softmax l2_normalize instancenorm_1d upsample',
  'reshape flatten squeeze expand_dims tile space_to_depth general_concat split_nd',
  'slice general_slice crop crop_and_resize tensor_zero_pad gather_nd scatter_nd topk argsort',
].join(' ');

export const ESPRESSO: Dialect = {
  rows,
  adapters: ADAPTERS,
  // How a deconvolution's fields give its size is not known, so the compiler's shape stands.
  rules: {
    inner_product: innerProduct,
    reshape: (node) => (node.shared ? sharedResults(node) : inChannelsLastOrder(node)),
    deconvolution: () => undefined,
  },
  formulas: {
    [WITHOUT_MACS]: noMacs,
    inner_product: (node) => (node.flag('is_lookup') ? 0 : node.count(0) * node.int('nC')),
  },
  resultType: () => 'float32',
};

export const mappingOf = mappingsOf(ESPRESSO);
