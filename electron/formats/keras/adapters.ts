// The functions that Keras's rows call.
import { range } from 'd3';
import { plainText } from '../../model/attribute';
import { multiply, subtract } from '../../model/sizes/arithmetic';
import { UNKNOWN_ARGUMENT, known } from '../../semantics/errors';
import type { Shape } from '../../semantics/facts';
import type { Adapter } from '../../semantics/mapping';
import type { Node } from '../../semantics/node';
import { axisOf } from '../../semantics/shapes/axes';
import { pairsIn } from '../../semantics/shapes/windows';
import { NONE_TEXT } from './attributes';

/** Keras 1 named the orders after Theano and TensorFlow. */
export function hasChannelsFirst(node: Node): boolean {
  return ['channels_first', 'th'].includes(node.text('data_format', node.text('dim_ordering', '')));
}

export function spatialRank({ operation }: Node): number {
  return Number(known(/(\d)D/.exec(operation.operator.name)?.[1]));
}

export function spatialAxes(node: Node): number[] {
  const first = hasChannelsFirst(node) ? 2 : 1;
  return range(first, first + spatialRank(node));
}

export const channelAxis = (node: Node): number => (hasChannelsFirst(node) ? 1 : -1);

const channels: Adapter = (node) => node.shape(0)?.at(channelAxis(node)) ?? null;

/** A number for each side of each spatial axis, from one for all, or one for each axis. */
function sides(node: Node, name: string): number[] {
  const [given, rank] = [known(node.ints(name)), spatialRank(node)];
  if (given.length === 2 * rank) return given;
  return range(2 * rank).map((side) => known(given.length === 1 ? given[0] : given.at(side >> 1)));
}

function cropped(node: Node): Shape {
  const [shape, margins] = [node.shape(0), pairsIn(sides(node, 'cropping'))];
  return spatialAxes(node).map((axis, i) => subtract(shape?.at(axis) ?? null, margins[i][1]));
}

const causalPads: Adapter = (node) =>
  node.text('padding', '') === 'causal'
    ? [node.int('dilation_rate', 1) * (node.int('kernel_size') - 1), 0]
    : undefined;

/** The weights whose names within the layer match. */
function weightsNamed(pattern: RegExp): Adapter {
  return ({ operation: { inputNames = [] } }) => ({
    arguments: [...inputNames.keys()].filter((position) => pattern.test(inputNames[position])),
  });
}

function recurrentResults(node: Node): string {
  const sequence = node.flag('time_major') ? 'TNH' : 'NTH';
  const first = node.flag('return_sequences') ? sequence : 'NH';
  return node.text('cell', '') === 'StackedRNNCells' ? first : `${first} NH NH`;
}

/** Those of the layer, of its cell, or of the last of its cells. */
function units(node: Node): number {
  const isSize = ({ name }: { name: string }): boolean => /(^|\.)(units|output_dim)$/.test(name);
  return node.int(known(node.site.attributes.findLast(isSize)).name);
}

function reluKind(node: Node): string {
  const [slope, threshold] = [node.number('negative_slope', 0), node.number('threshold', 0)];
  const limit = node.number('max_value', Infinity);
  if (threshold !== 0 || (slope !== 0 && limit !== Infinity)) return 'other';
  if (slope !== 0) return 'leaky';
  return limit === Infinity ? 'plain' : limit === 6 ? 'six' : 'clipped';
}

/** The items of an index, such as `:`, `1:3`, `0`, `...` and `None`. */
function indexItems(node: Node): string[] {
  const stated = node.site.attributes.find(({ name }) => ['key', 'slice_spec'].includes(name));
  const items = [known(stated).value].flat();
  const texts = items.map((item) => (Array.isArray(item) ? '' : plainText(item)));
  if (texts.every((text) => /^(None|\.\.\.|-?\d+|(-?\d*:){1,2}-?\d*)$/.test(text))) return texts;
  throw UNKNOWN_ARGUMENT;
}

function byIndexItem(read: (bounds: string[]) => number | boolean): Adapter {
  return (node) => indexItems(node).map((item) => Number(read(item.split(':'))));
}

const INDEXING: Record<string, Adapter> = {
  indexStarts: byIndexItem(([start]) => Number(start) || 0),
  indexEnds: byIndexItem((bounds) => Number(bounds.at(1)) || 0),
  indexSteps: byIndexItem((bounds) => Number(bounds.at(2)) || 1),
  isFromStart: byIndexItem(([start]) => start === ''),
  isToEnd: byIndexItem((bounds) => bounds.at(1) === ''),
  isSingle: byIndexItem((bounds) => bounds.length === 1 && /\d/.test(bounds[0])),
  isNewAxis: byIndexItem(([item]) => item === NONE_TEXT),
  isEllipsis: byIndexItem(([item]) => item === '...'),
};

function movedAxes(node: Node): number[] {
  const order = [...known(node.shape(0)).keys()];
  const [from, to] = ['source', 'destination'].map((name) => axisOf(node.int(name), order.length));
  return order.toSpliced(from, 1).toSpliced(to, 0, from);
}

export const ADAPTERS: Record<string, Adapter> = {
  ...INDEXING,
  layout: (node) => (hasChannelsFirst(node) ? 'NCHW' : 'NHWC'),
  spatialAxes,
  channels,
  causalPads,
  depthwiseFilters: (node) =>
    node.has('kernel')
      ? undefined
      : multiply(node.shape(0)?.at(channelAxis(node)) ?? null, node.int('depth_multiplier', 1)),
  padSides: (node) => sides(node, 'padding'),
  cropStarts: (node) => pairsIn(sides(node, 'cropping')).map(([start]) => start),
  cropEnds: cropped,
  normalizedLayout: (node) => (node.ints('axis')?.join() === '1' ? 'NCHW' : 'NHWC'),
  firstAxis: (node) => node.ints('axis')?.at(0),
  reluKind,
  units,
  recurrentResults,
  recurrentLayout: (node) => (node.flag('time_major') ? 'TNC' : 'NTC'),
  // Keras 1 has matrices W and U, and a bias b, for each gate.
  kernels: weightsNamed(/kernel$|(^|_)[WU](_\w)?$/),
  biases: weightsNamed(/bias$|(^|_)b(_\w)?$/),
  laterInputs: (node) => ({ arguments: node.find('inputs').slice(1) }),
  keys: (node) => ({ arguments: node.find('inputs').slice(-1) }),
  movedAxes,
  hasAxis: (node) => node.has('axis'),
};
