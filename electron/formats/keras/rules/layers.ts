// The shapes and MACs of the layers that do more than a shared operator.
import { add, multiply, product, subtract, sum } from '../../../model/sizes/arithmetic';
import type { Size } from '../../../model/sizes/expression';
import { known, showShape } from '../../../semantics/errors';
import { tensor, type Shape, type TensorFact } from '../../../semantics/facts';
import { attentionMacs, noMacs, opaque, resultCount } from '../../../semantics/macs';
import type { Formulas, Rules } from '../../../semantics/mapping';
import type { Node } from '../../../semantics/node';
import { agreed, axisOf, broadcast, likeInput, reshaping } from '../../../semantics/shapes/axes';
import { bySpatialAxis, imagesOf, positions, windowsOf } from '../../../semantics/shapes/windows';
import { channelAxis, hasChannelsFirst, spatialAxes } from '../adapters';

/** `Conv1D Conv2D Conv3D` for `Conv#D`. */
const inEachRank = (names: string): string =>
  [1, 2, 3].map((rank) => names.replaceAll('#', String(rank))).join(' ');

function convTranspose(native: Node): TensorFact {
  const node = known(native.shared);
  const kernel = known(node.ints('kernel'));
  const images = known(imagesOf(node, kernel.length));
  const stated = native.ints('output_padding');
  const extras = stated && bySpatialAxis(node, stated, kernel.length);
  const spatial = windowsOf(node, kernel).map(({ extent, stride, isSame }, axis) => {
    const span = Number(extent);
    const plain = isSame ? stride : Math.max(span, stride);
    const last = extras ? (isSame ? span % 2 : span) + extras[axis] : plain;
    return add(multiply(subtract(images.spatial[axis], 1), stride), last);
  });
  return tensor(native.type(0), images.resized(native.int('filters'), spatial));
}

/** An input of lower rank gets its missing axes after the batch. */
function merge(node: Node): TensorFact {
  const shapes = node.tensors('inputs').map(({ shape }) => shape);
  if (shapes.includes(undefined)) return tensor(node.type(0));
  const rank = shapes.reduce((most, shape) => Math.max(most, known(shape).length), 0);
  const raised = shapes.map((shape): Shape | undefined =>
    shape?.toSpliced(1, 0, ...Array<Size>(rank - shape.length).fill(1)),
  );
  return tensor(
    node.type(0),
    raised.reduce((a, b) => broadcast(a, b)),
  );
}

/** The axis of each input that `Dot` sums over. */
function dottedAxes(node: Node): number[] {
  const axes = known(node.ints('axes'));
  return [0, 1].map((i) => axisOf(axes.at(i) ?? axes[0], known(node.shape(i)).length));
}

function dot(a: Shape, node: Node): Shape {
  const [b, [first, second]] = [known(node.shape(1)), dottedAxes(node)];
  agreed(a[first], b[second], () => `${showShape(a)} and ${showShape(b)} cannot be multiplied`);
  const shape = [...a.toSpliced(first, 1), ...b.toSpliced(second, 1).slice(1)];
  return shape.length > 1 ? shape : [...shape, 1];
}

function batchNorm(shape: Shape, node: Node): Shape {
  const [axes, stored] = [node.ints('axis') ?? [-1], node.stored('moving_mean')?.shape];
  if (axes.length !== 1 || stored?.length !== 1) return shape;
  const axis = axisOf(axes[0], shape.length);
  const subject = (): string => `the channels of ${showShape(shape)} do not fit the weights`;
  return shape.with(axis, agreed(shape[axis], stored[0], subject));
}

function globalPool(shape: Shape, node: Node): Shape {
  const axes = spatialAxes(node);
  if (node.flag('keepdims')) return shape.map((size, axis) => (axes.includes(axis) ? 1 : size));
  return shape.filter((_, axis) => !axes.includes(axis));
}

function withImageSize(shape: Shape, node: Node): Shape {
  const sizes = [node.int('height'), node.int('width')];
  return shape.toSpliced(hasChannelsFirst(node) ? -2 : -3, 2, ...sizes);
}

/** The sizes of one head, and the features that the heads are projected to. */
function attentionSizes(native: Node): { key: number; value: number; outputs: Shape } {
  const key = known(native.shared).int('headSize');
  const outputs = native.ints('output_shape') ?? known(native.shape('query')).slice(-1);
  return { key, value: native.int('value_dim', key), outputs };
}

function multiHeadAttention(native: Node): TensorFact[] {
  const node = known(native.shared);
  const [query, keys] = [known(node.shape('query')), node.shape('key')];
  const scores =
    query.length === 3 ? [query[0], node.int('heads'), query[1], keys?.at(1) ?? null] : undefined;
  const result = [...query.slice(0, -1), ...attentionSizes(native).outputs];
  return [result, scores].map((shape) => tensor(node.type('query'), shape));
}

/** The four projections, and the products between them. */
function multiHeadMacs(native: Node): Size {
  const node = known(native.shared);
  const { key, value, outputs } = attentionSizes(native);
  const [heads, keys] = [node.int('heads'), node.fixedShape('key')];
  const sharedHeads = node.int('keyValueHeads', heads);
  const queries = node.count('query') / known(node.fixedShape('query').at(-1));
  const axes = native.ints('attention_axes');
  const attended = axes?.map((axis) => keys[axisOf(axis, keys.length)]) ?? keys.slice(1, -1);
  return sum([
    node.count('query') * heads * (key + (native.flag('use_gate') ? value : 0)),
    (node.count('key') * key + node.count('value') * value) * sharedHeads,
    attentionMacs(queries * heads * key, queries * heads * value, product(attended)),
    product([queries * heads * value, ...outputs]),
  ]);
}

/** Additive scores take no products, so only the weighted sum of the values is left. */
function attentionLayerMacs(native: Node): Size {
  const node = known(native.shared);
  const isDot =
    native.text('score_mode', 'dot') === 'dot' && !/^Add/.test(node.operation.operator.name);
  return attentionMacs(
    isDot ? node.count('query') : 0,
    resultCount(node),
    known(node.shape('key')?.at(-2)),
  );
}

function separableMacs(node: Node): Size {
  const filters = node.positive('filters');
  const inner = known(node.fixedShape(0).at(channelAxis(node))) * node.int('depth_multiplier', 1);
  return multiply(
    (resultCount(node) / filters) * inner,
    add(product(known(node.ints('kernel_size'))), filters),
  );
}

/** The state of a `ConvLSTM`, whose input has the steps after the batch. */
function convolvedState(node: Node): Shape {
  const kernel = known(node.ints('kernel_size'));
  const [batch, , ...image] = node.ranked(0, kernel.length + 3);
  const [strides, dilations] = ['strides', 'dilation_rate'].map((name) => known(node.ints(name)));
  const [isFirst, isSame] = [hasChannelsFirst(node), node.text('padding') === 'same'];
  const spatial = kernel.map((size, axis) => {
    const extent = (size - 1) * known(dilations.at(axis)) + 1;
    const window = { extent, stride: known(strides.at(axis)), before: 0, after: 0, isSame };
    return positions(image[axis + Number(isFirst)], window);
  });
  const filters = node.positive('filters');
  return isFirst ? [batch, filters, ...spatial] : [batch, ...spatial, filters];
}

function convLstm(node: Node): TensorFact[] {
  const state = convolvedState(node);
  const sequence = state.toSpliced(1, 0, node.shape(0)?.at(1) ?? null);
  const first = node.flag('return_sequences') ? sequence : state;
  return [first, state, state].map((shape) => tensor(node.type(0), shape));
}

/** Each of four gates convolves the input and the state, at every step. */
function convLstmMacs(node: Node): Size {
  const input = node.fixedShape(0);
  const channels = known(input.at(hasChannelsFirst(node) ? 2 : -1)) + node.positive('filters');
  return product([
    4,
    input[1],
    ...convolvedState(node),
    ...known(node.ints('kernel_size')),
    channels,
  ]);
}

export const LAYER_RULES: Rules = {
  [inEachRank('Conv#DTranspose')]: convTranspose,
  [inEachRank('GlobalAveragePooling#D GlobalMaxPooling#D')]: reshaping(globalPool),
  [inEachRank('ConvLSTM#D')]: convLstm,
  'Add Subtract Multiply Average Maximum Minimum': merge,
  Dot: reshaping(dot),
  BatchNormalization: reshaping(batchNorm),
  'LayerNormalization RMSNormalization': likeInput,
  'MultiHeadAttention GroupQueryAttention GroupedQueryAttention': multiHeadAttention,
  'Resizing CenterCrop RandomCrop': reshaping(withImageSize),
  Embedding: reshaping((shape, node) => [...shape, node.positive('output_dim')]),
  Flatten: reshaping((shape) => [...shape.slice(0, 1), product(shape.slice(1))]),
  RepeatVector: reshaping((shape, node) => shape.toSpliced(1, 0, node.positive('n'))),
  // Keras takes the author's word for it too.
  Lambda: (node) =>
    tensor(undefined, [node.shape(0)?.at(0) ?? null, ...known(node.ints('output_shape'))]),
};

export const LAYER_FORMULAS: Formulas = {
  [inEachRank('SeparableConv#D')]: separableMacs,
  [inEachRank('ConvLSTM#D')]: convLstmMacs,
  'MultiHeadAttention GroupQueryAttention GroupedQueryAttention': multiHeadMacs,
  'Attention AdditiveAttention': attentionLayerMacs,
  Dot: (node) => resultCount(node) * node.fixedShape(0)[dottedAxes(node)[0]],
  Embedding: noMacs,
  Lambda: opaque,
};
