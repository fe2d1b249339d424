// Operators that no other format has, or that give more results than their shared one.
import { add, product, subtract } from '../../../model/sizes/arithmetic';
import { floorDivide } from '../../../model/sizes/division';
import { unknown } from '../../../model/sizes/expression';
import { UNKNOWN_ARGUMENT } from '../../../semantics/errors';
import { factOfType, tensor, type Fact, type TensorFact } from '../../../semantics/facts';
import type { Rules } from '../../../semantics/mapping';
import type { Node } from '../../../semantics/node';
import { sharedResults } from '../../../semantics/shapes/apply';
import { axisOf, likeInput, needRank, reshaping } from '../../../semantics/shapes/axes';
import { matrixProduct, swapLast } from '../../../semantics/shapes/rules/matrices';
import { opsetOf } from '../opset';

function batchNormalization(node: Node): Fact[] {
  const statistic = tensor(node.type(3), node.shape(3));
  return [...sharedResults(node), statistic, statistic, statistic, statistic];
}

/** A mean or a deviation over the axes from `axis` on. */
function statisticOf(node: Node): TensorFact {
  const shape = node.shape(0);
  const first = shape ? axisOf(node.int('axis', -1), shape.length) : 0;
  return tensor(
    node.elementType('stash_type') ?? 'float32',
    shape?.map((size, axis) => (axis < first ? size : 1)),
  );
}

/** A normalization also gives its statistics, and the sum that it normalized. */
function withStatistics(node: Node): Fact[] {
  return [...sharedResults(node), statisticOf(node), statisticOf(node), likeInput(node)];
}

function embedNormalization(node: Node, type = node.type(2)): TensorFact[] {
  const [batch, length] = node.ranked(0, 2);
  const embedded = tensor(type, [batch, length, node.ranked(2, 2)[1]]);
  return [embedded, tensor('int32', [batch]), embedded];
}

/** The state is the end of the input, as much as the next call's first window needs. */
function causalConv(node: Node): TensorFact[] {
  const kernel = node.shape(1)?.at(-1) ?? null;
  return [likeInput(node), tensor(node.type(0), node.shape(0)?.with(-1, subtract(kernel, 1)))];
}

function compress(node: Node): TensorFact {
  const count = node.numbers(1)?.filter(Boolean).length ?? null;
  if (!node.has('axis')) return tensor(node.type(0), [count]);
  const shape = node.shape(0);
  return tensor(node.type(0), shape?.with(axisOf(node.int('axis'), shape.length), count));
}

function unique(node: Node): TensorFact[] {
  const shape = node.shape(0);
  const count = unknown();
  const from = node.has('axis') ? shape : [product(shape ?? [null])];
  const axis = from ? axisOf(node.int('axis', 0), from.length) : 0;
  const perValue = tensor('int64', [count]);
  const inverse = tensor('int64', [from?.[axis] ?? null]);
  return [tensor(node.type(0), from?.with(axis, count)), perValue, inverse, perValue];
}

function loss(node: Node): TensorFact {
  const scores = node.shape(0);
  if (scores) needRank(scores, 2);
  const perSample = scores?.toSpliced(1, 1) ?? node.shape(1);
  return tensor(node.type(0), node.text('reduction', 'mean') === 'none' ? perSample : []);
}

function optional(node: Node): Fact {
  if (node.factAt(0)?.kind === 'optional') throw UNKNOWN_ARGUMENT;
  if (node.has(0)) return { kind: 'optional', element: node.input(0) };
  const stated = node.attribute('type');
  const type = typeof stated === 'object' && 'type' in stated ? stated.type : undefined;
  return { kind: 'optional', element: factOfType(type) };
}

export const STANDARD: Rules = {
  BatchNormalization: batchNormalization,
  'LayerNormalization SimplifiedLayerNormalization': withStatistics,
  CausalConvWithState: causalConv,
  Compress: compress,
  Unique: unique,
  Det: reshaping((shape) => {
    needRank(shape, 2);
    return shape.slice(0, -2);
  }),
  Dropout: (node) => [
    likeInput(node),
    tensor(opsetOf(node) < 10 ? node.type(0) : 'bool', node.shape(0)),
  ],
  DynamicQuantizeLinear: (node) => [
    tensor('uint8', node.shape(0)),
    tensor('float32', []),
    tensor('uint8', []),
  ],
  Multinomial: (node) =>
    tensor(node.elementType('dtype'), [node.ranked(0, 2)[0], node.int('sample_size', 1)]),
  NegativeLogLikelihoodLoss: loss,
  SoftmaxCrossEntropyLoss: (node) => [loss(node), likeInput(node)],

  Optional: optional,
  OptionalGetElement(node) {
    const given = node.input(0);
    return given?.kind === 'optional' ? given.element : given;
  },
  OptionalHasElement: (node) => tensor('bool', [], node.has(0) ? undefined : [0]),
};

export const RUNTIME: Rules = {
  EmbedLayerNormalization: embedNormalization,
  QEmbedLayerNormalization: (node) => embedNormalization(node, 'float32'),
  SkipGroupNorm: (node) => [likeInput(node), likeInput(node)],
  'SkipLayerNormalization SkipSimplifiedLayerNormalization': withStatistics,
  CausalConvWithState: causalConv,
  BiasSplitGelu: reshaping((shape) => shape.with(-1, floorDivide(shape.at(-1) ?? null, 2))),
  CDist: (node) =>
    tensor(node.type(0), matrixProduct(node.ranked(0, 2), swapLast(node.ranked(1, 2)))),
  IsAllFinite: () => tensor('bool', []),
  UnfoldTensor: reshaping((shape, node) => {
    const [axis, size] = [axisOf(node.int('dim', -1), shape.length), node.positive('size')];
    const count = add(floorDivide(subtract(shape[axis], size), node.positive('step', 1)), 1);
    return [...shape.with(axis, count), size];
  }),
  Unique(node) {
    const [values, , inverse, counts] = unique(node);
    return [values, inverse, counts];
  },
};
