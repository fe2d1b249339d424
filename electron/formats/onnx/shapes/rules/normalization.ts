import { agreed, axisOf, broadcast, likeInput } from '../axes';
import { showShape } from '../errors';
import { tensor, type TensorFact } from '../facts';
import type { Node, Rules } from '../node';

/** The scale has one entry a channel. */
function perChannel(node: Node): TensorFact {
  const [shape, scale] = [node.shape(0), node.shape(1)];
  if (!shape || shape.length < 2 || scale?.length !== 1) return likeInput(node);
  const subject = (): string => `the channels of ${showShape(shape)} do not fit the scale`;
  return tensor(node.type(0), shape.with(1, agreed(shape[1], scale[0], subject)));
}

function batchNormalization(node: Node): TensorFact[] {
  const statistic = tensor(node.type(3), node.shape(3));
  return [perChannel(node), statistic, statistic, statistic, statistic];
}

/** A mean or a deviation over the axes from `axis` on. */
function statisticOf(node: Node): TensorFact {
  const shape = node.shape(0);
  const first = shape ? axisOf(node.int('axis', -1), shape.length) : 0;
  return tensor(
    node.codedType('stash_type', 'float32'),
    shape?.map((size, axis) => (axis < first ? size : 1)),
  );
}

/** The scale must fit the last axis, and so may tell its size. */
function overLastAxes(node: Node, type = node.type(0)): TensorFact {
  const [shape, scale] = [node.shape(0), node.shape(1)];
  const isLastOnly = node.int('axis', -1) === -1 && scale?.length === 1 && shape?.length;
  return tensor(type, isLastOnly ? broadcast(shape, scale) : shape);
}

function skipNormalization(node: Node): TensorFact[] {
  broadcast(node.shape(0), node.shape(1));
  return [likeInput(node), statisticOf(node), statisticOf(node), likeInput(node)];
}

function embedNormalization(node: Node, type = node.type(2)): TensorFact[] {
  const [batch, length] = node.ranked(0, 2);
  const embedded = tensor(type, [batch, length, node.ranked(2, 2)[1]]);
  return [embedded, tensor('int32', [batch]), embedded];
}

export const STANDARD: Rules = {
  BatchNormalization: batchNormalization,
  'GroupNormalization LRN LpNormalization MeanVarianceNormalization': likeInput,
  InstanceNormalization: perChannel,
  LayerNormalization: (node) => [overLastAxes(node), statisticOf(node), statisticOf(node)],
  RMSNormalization: (node) => overLastAxes(node, node.type(1)),
  SimplifiedLayerNormalization: (node) => [overLastAxes(node, node.type(1)), statisticOf(node)],
};

export const RUNTIME: Rules = {
  EmbedLayerNormalization: embedNormalization,
  GroupNorm: likeInput,
  QEmbedLayerNormalization: (node) => embedNormalization(node, 'float32'),
  SkipGroupNorm: (node) => [likeInput(node), likeInput(node)],
  'SkipLayerNormalization SkipSimplifiedLayerNormalization': skipNormalization,
};
